import { useId, useState } from "preact/hooks";
import type { EntryFields, EntryView, Gap, GapEntry, GapKind, GapState } from "../../../core/wire";
import { Failure } from "../../failure";
import { api } from "../../http";
import { href } from "../../route";
import { warnOfShared } from "../../studio/knowledge/SharedPhrasings";
import { when } from "../../text/format";
import { Badge, type Tone } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { toast } from "../../ui/Toasts";
import { number } from "../numbers";
import type { Place } from "../Reading";
import { w } from "../text";
import { EntryChooser, NewEntry } from "./dialogs";
import { Merged, MergeDialog } from "./merging";

const TONES: Record<GapKind, Tone> = {
  miss: "bad",
  unhelpful: "bad",
  handoff: "warn",
  unsure: "neutral",
  picked: "accent",
};

interface Props {
  gap: Gap;
  state: GapState;
  days: string;
  onChange: () => void;
  onRead: (place: Place) => void;
}

function about({ picked, unhelpful }: GapEntry): string {
  if (unhelpful > picked) return w.entryUnhelpful(unhelpful);
  return picked ? w.entryPicked(picked) : w.closestEntry;
}

export function GapCard({ gap, state, days, onChange, onRead }: Props) {
  const { entry, phrasings } = gap;
  const heading = useId();
  const [unticked, setUnticked] = useState<string[]>([]);
  const [dialog, setDialog] = useState<"new" | "choose" | "merge">();
  const ticked = phrasings.filter(({ text, drafted }) => !drafted && !unticked.includes(text)).map(({ text }) => text);
  const open = state === "open";
  const [answer] = gap.agent_answers;
  // More phrasings would only send more customers to an answer that fails them.
  const failing = entry && entry.unhelpful > entry.picked;

  async function mark(state: GapState) {
    await api.patch(`gaps/${gap.id}`, { state });
    if (state === "ignored") toast(w.ignored);
    onChange();
  }

  async function teach(path: string, body: object) {
    const { question, shared } = await api.post<EntryView>(path, body);
    warnOfShared({ shared });
    toast(w.addedTo(question));
    onChange();
  }

  async function addTo(id: string) {
    if (!ticked.length) throw new Failure("nothing_ticked", w.tickOne);
    await teach(`entries/${encodeURIComponent(id)}/phrasings`, { phrasings: ticked });
  }

  return (
    <article class="card gap" aria-labelledby={heading} tabIndex={-1}>
      <header>
        <p class="gap-count">
          <b>{number(gap.count)}</b> <small>{w.timesAsked(gap.count)}</small>
        </p>
        <div>
          <h2 id={heading} class="clamped">
            {phrasings[0]?.text}
          </h2>
          <p class="badges">
            {(Object.keys(TONES) as GapKind[]).map(
              (kind) =>
                gap.kinds[kind] && (
                  <Badge key={kind} tone={TONES[kind]}>
                    {w.gapKinds[kind]} {number(gap.kinds[kind])}
                  </Badge>
                ),
            )}
            {open && phrasings.some(({ drafted }) => drafted) && <Badge tone="accent">{w.waitsForPublish}</Badge>}
            {state === "fixed" && gap.still_open > 0 && (
              <Badge tone="warn">{w.stillToFix(number(gap.still_open))}</Badge>
            )}
            {gap.demo && <Badge>{w.demo}</Badge>}
            <small>{w.lastAsked(when(gap.last_asked_at))}</small>
          </p>
        </div>
      </header>
      <div>
        <h3>{w.phrasings}</h3>
        <ul class="phrasings">
          {phrasings.map((phrasing) => {
            const { text, count, drafted } = phrasing;
            const toggle = () =>
              setUnticked(ticked.includes(text) ? [...unticked, text] : unticked.filter((one) => one !== text));
            return (
              <li key={text}>
                <label class="check">
                  <input
                    type="checkbox"
                    disabled={!open || drafted}
                    checked={drafted || ticked.includes(text)}
                    onChange={toggle}
                  />
                  {text}
                </label>
                {drafted && <small>{w.inDraft}</small>}
                {count > 1 && <small>×{number(count)}</small>}
                <Button
                  small
                  look="quiet"
                  icon={icons.chat}
                  label={w.readWhere(text)}
                  onClick={() => onRead(phrasing)}
                />
              </li>
            );
          })}
        </ul>
        <Merged gap={gap} onChange={onChange} />
      </div>
      <div class="remedies">
        {answer && (
          <div class="remedy">
            <h3>{w.agentAnswered}</h3>
            <p class="text clamped">{answer}</p>
          </div>
        )}
        {entry && (
          <div class="remedy">
            <h3>{about(entry)}</h3>
            <b>{entry.question}</b>
            <p class="clamped muted">{entry.answer}</p>
            {open && failing && (
              <a class="button primary small" href={href("knowledge", "entries", entry.id)}>
                {w.editAnswer}
              </a>
            )}
            {open && !failing && (
              <Button small look={entry.picked ? "primary" : "plain"} icon={icons.plus} onClick={() => addTo(entry.id)}>
                {w.addToThis}
              </Button>
            )}
          </div>
        )}
        {!entry && !answer && <p class="remedy muted">{w.nothingNear}</p>}
      </div>
      <footer class="buttons">
        {open ? (
          <>
            <Button look="quiet" onClick={() => mark("ignored")}>
              {w.ignore}
            </Button>
            {gap.answered && (
              <Button look="quiet" onClick={() => mark("fixed")}>
                {w.markFixed}
              </Button>
            )}
            <Button look="quiet" onClick={() => setDialog("merge")}>
              {w.merge}
            </Button>
            <Button onClick={() => setDialog("choose")}>{w.addToOther}</Button>
            <Button look={entry?.picked || failing ? "plain" : "primary"} onClick={() => setDialog("new")}>
              {w.newEntry}
            </Button>
          </>
        ) : (
          <Button onClick={() => mark("open")}>{w.reopen}</Button>
        )}
      </footer>
      {dialog === "choose" && <EntryChooser phrasings={ticked} onChoose={addTo} onClose={() => setDialog(undefined)} />}
      {dialog === "merge" && (
        <MergeDialog gap={gap} days={days} onMerged={onChange} onClose={() => setDialog(undefined)} />
      )}
      {dialog === "new" && (
        <NewEntry
          phrasings={ticked}
          answer={answer}
          onSave={(fields: EntryFields) => teach("entries", fields)}
          onClose={() => setDialog(undefined)}
        />
      )}
    </article>
  );
}
