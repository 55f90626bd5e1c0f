import type { ComponentChildren } from "preact";
import type { ReplayStep } from "../../../core/wire";
import { conversationHref } from "../../inbox/places";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { Fold } from "../Difference";
import { draft } from "../draft";
import { s } from "../text";
import { Move, Outcome, Replies } from "./Exchange";
import type { Replay, Replayed } from "./useReplay";

const OPEN_AT_FIRST = 3;

export const conversationLink = (id: string) => <a href={conversationHref(id, "bot")}>{s.openConversation}</a>;

function Side({ name, title, children }: { name: string; title: string; children: ComponentChildren }) {
  return (
    <div class="talk" data-side={name}>
      <small>{title}</small>
      {children}
    </div>
  );
}

function Step({ step: { move, live, draft, changed, expected } }: { step: ReplayStep }) {
  return (
    <div class="talk replayed">
      <Move move={move} />
      {changed || expected ? (
        <div class="sides">
          {expected && (
            <Side name="expected" title={s.caseExpects}>
              <Replies replies={expected} />
            </Side>
          )}
          {changed && JSON.stringify(live.replies) !== JSON.stringify(expected) && (
            <Side name="live" title={s.targets.live}>
              <Outcome outcome={live} />
            </Side>
          )}
          <Side name="draft" title={s.targets.draft}>
            <Outcome outcome={draft} />
          </Side>
        </div>
      ) : (
        <small>{s.sameReply}</small>
      )}
    </div>
  );
}

function Result({ result, open, accept }: { result: Replayed; open: boolean; accept: () => Promise<void> }) {
  const head = (
    <>
      {result.failed ? <Badge tone="bad">{s.caseFails}</Badge> : <Badge tone="accent">{s.wouldChange}</Badge>}
      <b class="grow">{result.name}</b>
      <small>{s.replayed[result.of]}</small>
    </>
  );
  return (
    <Fold open={open} head={head}>
      {result.steps.map((step, index) => (
        <Step key={index} step={step} />
      ))}
      {result.of === "conversations" && <div class="buttons">{conversationLink(result.id)}</div>}
      {result.failed && (
        <div class="buttons">
          <Button small onClick={accept}>
            {s.acceptReplies}
          </Button>
        </div>
      )}
    </Fold>
  );
}

export function ReplayResults({ replay, onAccepted }: { replay: Replay; onAccepted?: () => void }) {
  if (!replay.progress) return null;
  const { state, results, revisions } = replay.progress;
  const count = (wanted: (result: Replayed) => boolean) => results.filter(wanted).length;
  const [cases, failed, changed] = [count((r) => r.of === "cases"), count((r) => r.failed), count((r) => r.changed)];
  const notable = results.filter((one) => one.changed || one.failed).sort((a, b) => +b.failed - +a.failed);
  const outdated = state !== "running" && revisions.some((revision) => revision !== draft.value?.revision);
  const sentences = [
    state === "running" ? s.replaying : state === "stopped" && s.replayStopped,
    results.length ? s.replayCounts(results.length - cases, cases, changed) : state === "finished" && s.nothingToReplay,
    cases > 0 && s.casesFailing(failed),
    outdated && s.replayOutdated,
  ];
  const tone = failed ? "bad" : outdated || state === "stopped" ? "warn" : state === "finished" && !changed && "good";
  return (
    <div class="stack">
      <div class={`notice studio-bar ${tone || ""}`}>
        <p role="status">{sentences.filter(Boolean).join(s.sentenceGap)}</p>
        {state === "running" && (
          <Button small onClick={replay.stop}>
            {s.stop}
          </Button>
        )}
      </div>
      {notable.length > 0 && (
        <div class="folds">
          {notable.map((result, index) => (
            <Result
              key={result.of + result.id}
              result={result}
              open={index < OPEN_AT_FIRST}
              accept={() => replay.accept(result).then(onAccepted)}
            />
          ))}
        </div>
      )}
    </div>
  );
}
