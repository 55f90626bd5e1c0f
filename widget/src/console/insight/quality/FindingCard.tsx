import { useId, useState } from "preact/hooks";
import type { Finding, FindingState } from "../../../core/wire";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { dateAndTime } from "../../text/format";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { span } from "../numbers";
import type { Place } from "../Reading";
import { w } from "../text";

export const authorName = (id: string, name?: string) =>
  name ?? (id === "bot" ? t.bot : id === "queue" ? w.theQueue : t.agent);

function charge({ kind, found, amount = 0 }: Finding): string {
  return {
    slow_reply: w.waited(span(amount)),
    forbidden_word: w.usedWords(found),
    unsourced_promise: w.promised(found),
    repeated_answer: w.repeated(amount),
    low_rating: t.stars(amount) + (found && ` · “${found}”`),
    judgement: `${w.judged(amount)} ${found}`,
  }[kind];
}

interface Props {
  finding: Finding;
  onChange: () => void;
  onRead: (place: Place) => void;
}

export function FindingCard({ finding, onChange, onRead }: Props) {
  const { kind, state, note, reviewed_by, reviewed_at } = finding;
  const heading = useId();
  const [noting, setNoting] = useState(false);

  async function review(to: FindingState, words = note) {
    await api.patch(`quality/findings/${finding.id}`, { state: to, note: words });
    onChange();
  }

  return (
    <article class="card finding" aria-labelledby={heading} tabIndex={-1}>
      <div>
        <div class="badges">
          <h2 id={heading}>
            <Badge tone={kind === "forbidden_word" || kind === "unsourced_promise" ? "bad" : "warn"}>
              {w.findingKinds[kind]}
            </Badge>{" "}
            {authorName(finding.author, finding.author_name)}
          </h2>
          <small>{dateAndTime(finding.at)}</small>
          {finding.demo && <Badge>{w.demo}</Badge>}
        </div>
        <p class="clamped">{charge(finding)}</p>
        {finding.excerpt && <blockquote class="text clamped">{finding.excerpt}</blockquote>}
        {note && <p class="notice text">{note}</p>}
        {state !== "open" && reviewed_by && reviewed_at && (
          <small>{w.reviewedBy(reviewed_by, dateAndTime(reviewed_at))}</small>
        )}
      </div>
      <div class="buttons">
        <Button look="quiet" icon={icons.edit} onClick={() => setNoting(true)}>
          {w.note}
        </Button>
        <Button look="quiet" icon={icons.chat} onClick={() => onRead(finding)}>
          {w.read}
        </Button>
        {state === "open" ? (
          <>
            <Button onClick={() => review("dismissed")}>{w.dismiss}</Button>
            <Button icon={icons.check} onClick={() => review("confirmed")}>
              {w.confirm}
            </Button>
          </>
        ) : (
          <Button onClick={() => review("open")}>{w.reviewAgain}</Button>
        )}
      </div>
      {noting && (
        <FormDialog
          title={w.addNote}
          action={t.save}
          onSubmit={(form) => review(state, typed(form, "note"))}
          onClose={() => setNoting(false)}
        >
          <Field label={w.note} hint={w.adminsOnly}>
            <textarea name="note" rows={4} maxLength={2000} defaultValue={note} />
          </Field>
        </FormDialog>
      )}
    </article>
  );
}
