/** The two ways to teach the bot a gap's questions. Both write to the draft. */
import { useState } from "preact/hooks";
import type { EntryFields, EntryList } from "../../../core/wire";
import { Failure } from "../../failure";
import { SharedAsTyped, WouldShare } from "../../studio/knowledge/SharedPhrasings";
import { t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { Dialog, FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { More, usePaged } from "../../ui/usePaged";
import { useSettled } from "../../ui/useSettled";
import { w } from "../text";

const MASK = "***";
export const TYPING_MS = 200;

interface Props {
  phrasings: string[];
  onClose: () => void;
}

/** An agent's answer that an entry starts from must not reach customers with its blanks. */
export function checkUnmasked(start: string | undefined, answer: string): void {
  if (start?.includes(MASK) && answer.includes(MASK)) throw new Failure("masked", w.stillMasked);
}

interface ChooserProps extends Props {
  title?: string;
  onChoose: (id: string) => Promise<void>;
}

export function EntryChooser({ title = w.chooseEntry, phrasings, onChoose, onClose }: ChooserProps) {
  const [words, setWords] = useState("");
  const entries = usePaged<EntryList>("entries", { q: useSettled(words, TYPING_MS), limit: "20" });
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="stack">
        <p class="muted clamped">{phrasings.join(" / ")}</p>
        <WouldShare phrasings={phrasings} />
        <Field label={w.findEntry}>
          <input type="search" maxLength={200} onInput={(event) => setWords(event.currentTarget.value)} />
        </Field>
        <div class="entry-choices">
          <Loaded from={entries}>
            {({ items }) =>
              items.length ? (
                <ul>
                  {items.map(({ id, question, answer }) => (
                    <li key={id}>
                      <div>
                        <b>{question}</b>
                        <p class="muted clamped">{answer}</p>
                      </div>
                      <Button small label={w.addToNamed(question)} onClick={() => onChoose(id).then(onClose)}>
                        {w.add}
                      </Button>
                    </li>
                  ))}
                </ul>
              ) : (
                <Empty icon={icons.search} title={w.noEntries} />
              )
            }
          </Loaded>
          <More of={entries} />
        </div>
      </div>
    </Dialog>
  );
}

interface NewProps extends Props {
  /** An agent's, to start from. */
  answer: string | undefined;
  onSave: (fields: EntryFields) => Promise<void>;
}

export function NewEntry({ phrasings: [question, ...similar], answer, onSave, onClose }: NewProps) {
  async function save(form: FormData) {
    checkUnmasked(answer, typed(form, "answer"));
    const lines = typed(form, "similar").split("\n");
    await onSave({
      question: typed(form, "question"),
      similar: lines.filter((line) => line.trim()),
      answer: typed(form, "answer"),
    });
  }
  return (
    <FormDialog title={w.newEntryTitle} action={w.addToDraft} onSubmit={save} onClose={onClose}>
      <Field label={w.question}>
        <input name="question" required autocomplete="off" defaultValue={question} />
      </Field>
      <Field label={w.similar} hint={t.onePerLine}>
        <textarea name="similar" rows={4} defaultValue={similar.join("\n")} />
      </Field>
      <SharedAsTyped />
      <Field label={w.answer} hint={answer ? w.agentAnswerHint : w.answerHint}>
        <textarea name="answer" required rows={5} defaultValue={answer} />
      </Field>
    </FormDialog>
  );
}
