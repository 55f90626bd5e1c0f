import { useId, useState } from "preact/hooks";
import { RichText } from "../../../core/RichText";
import type { EntryFields, EntryView } from "../../../core/wire";
import { api } from "../../http";
import { checkUnmasked } from "../../insight/gaps/dialogs";
import { t } from "../../text/catalogue";
import { dateAndTime } from "../../text/format";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { Facts } from "../../ui/Facts";
import { Field, typed } from "../../ui/Form";
import { Failed } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { linesOf, wordsOf } from "../lines";
import { RulesField, rulesIn } from "../places/rules";
import { s } from "../text";
import { Theirs } from "../Theirs";
import { titleOf } from "../topics";
import { SharedAsTyped, warnOfShared } from "./SharedPhrasings";
import { TopicField } from "./TopicField";
import { useItem } from "./useItem";

interface Props {
  entry?: EntryView;
  /** What a new entry begins with. */
  start?: Partial<EntryFields>;
  categories: string[];
  onSaved: () => void;
  onClose: () => void;
}

const FIELDS = [
  "question",
  "similar",
  "answer",
  "answer_en",
  "category",
  "keywords",
  "needs_person",
  "valid_from",
  "valid_until",
  "topics",
  "where",
] as const;

function fieldsIn(form: FormData): EntryFields {
  return {
    question: typed(form, "question"),
    similar: linesOf(typed(form, "similar")),
    answer: typed(form, "answer"),
    answer_en: typed(form, "answer_en"),
    category: typed(form, "category"),
    keywords: wordsOf(typed(form, "keywords")),
    needs_person: form.has("needs_person"),
    valid_from: typed(form, "valid_from") || undefined,
    valid_until: typed(form, "valid_until") || undefined,
    where: rulesIn(form),
  };
}

function shown(entry: EntryView, name: (typeof FIELDS)[number]): string {
  const value = name === "topics" ? (entry.topics?.map(titleOf) ?? s.linkModes.automatic) : entry[name];
  return (Array.isArray(value) ? value.join("\n") : value === true ? "✓" : value) || "—";
}

export function EntryDialog({ entry, start, categories, onSaved, onClose }: Props) {
  const { save, action, theirs } = useItem("entries", entry, onSaved);
  const first = entry ?? start;
  const [topics, setTopics] = useState(first?.topics);
  const [answer, setAnswer] = useState(first?.answer ?? "");
  const [person, setPerson] = useState(entry?.needs_person ?? false);
  const [english, setEnglish] = useState(entry?.answer_en ?? "");
  const englishLags = english && english === entry?.answer_en && answer !== entry.answer;
  const known = useId();

  async function submit(fields: EntryFields) {
    checkUnmasked(start?.answer, answer);
    // Left out, the topics would stay as they are.
    warnOfShared(await save({ ...fields, topics: topics ?? null }));
  }

  return (
    <FormDialog
      wide
      title={entry ? s.editEntry : s.newEntry}
      action={action}
      onSubmit={(form) => submit(fieldsIn(form))}
      onClose={onClose}
    >
      {entry?.stale && <p class="notice warn">{s.staleHint}</p>}
      <div class="halves">
        <div class="stack">
          <Field label={s.fields.question}>
            <input name="question" required autocomplete="off" defaultValue={first?.question} />
          </Field>
          <Field label={s.fields.similar} hint={s.similarHint}>
            <textarea name="similar" rows={10} defaultValue={first?.similar?.join("\n")} />
          </Field>
          <SharedAsTyped id={entry?.id} />
        </div>
        <div class="stack">
          <Field label={s.fields.answer} hint={s.answerHint}>
            <textarea
              name="answer"
              rows={4}
              required={!person}
              value={answer}
              onInput={(event) => setAnswer(event.currentTarget.value)}
            />
          </Field>
          {answer.trim() && (
            <div class="talk" role="group" aria-label={s.customerSees}>
              <small>{s.customerSees}</small>
              <div class="talk-bot">
                <RichText text={answer} />
              </div>
            </div>
          )}
          <Field label={s.fields.answer_en} hint={englishLags ? s.englishToo : undefined}>
            <textarea
              name="answer_en"
              rows={2}
              lang="en"
              value={english}
              onInput={(event) => setEnglish(event.currentTarget.value)}
            />
          </Field>
          {!entry?.passage && <TopicField entry={entry} topics={topics} onChange={setTopics} />}
        </div>
      </div>
      <div class="fields entry-facts">
        <Field label={s.fields.category}>
          <input name="category" list={known} maxLength={200} autocomplete="off" defaultValue={entry?.category} />
        </Field>
        <Field label={s.fields.keywords}>
          <input name="keywords" autocomplete="off" defaultValue={entry?.keywords.join(t.comma)} />
        </Field>
        <Field label={s.fields.valid_from}>
          <input name="valid_from" type="date" defaultValue={entry?.valid_from} />
        </Field>
        <Field label={s.fields.valid_until}>
          <input name="valid_until" type="date" defaultValue={entry?.valid_until} />
        </Field>
      </div>
      <RulesField label={s.fields.where} rules={first?.where} />
      <div class="halves">
        {" "}
        <label class="check">
          <input name="needs_person" type="checkbox" checked={person} onChange={() => setPerson(!person)} />
          {s.fields.needs_person}
        </label>
        <Facts
          of={[
            [s.fields.source, entry?.source],
            [s.fields.updated_at, entry?.updated_at && dateAndTime(entry.updated_at)],
          ]}
        />
      </div>
      <datalist id={known}>
        {categories.map((name) => (
          <option key={name} value={name} />
        ))}
      </datalist>
      {entry && theirs && (
        <Theirs>
          <Facts
            of={FIELDS.filter((name) => shown(theirs, name) !== shown(entry, name)).map((name) => [
              s.fields[name],
              <span class="text">{shown(theirs, name)}</span>,
            ])}
          />
        </Theirs>
      )}
    </FormDialog>
  );
}

export function OpenEntry({ id, ...props }: Props & { id: string }) {
  const { value, error, reload } = useLoad(() => api.get<EntryView>(`entries/${encodeURIComponent(id)}`), [id]);
  if (value) return <EntryDialog entry={value} {...props} />;
  return error === undefined ? null : (
    <Dialog title={s.editEntry} onClose={props.onClose}>
      <Failed error={error} retry={reload} />
    </Dialog>
  );
}
