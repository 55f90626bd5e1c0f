/** A move in a trial, and what came of it. */
import { RichText } from "../../../core/RichText";
import type { TrialMove, TrialOutcome, TrialReply } from "../../../core/wire";
import { href } from "../../route";
import { named, t } from "../../text/catalogue";
import { reasonName, teamName } from "../../text/names";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { s } from "../text";

export function eventName(move: TrialMove): string {
  if (move.decide) return s.agentDoes(t.verdicts[move.decide]);
  if (move.write) return s.writes[move.write];
  if (move.release) return s.releases[move.release];
  return move.button ? s.pressesButton : s.hoursPass(Math.round(move.wait_hours ?? 0));
}

export function Move({ move }: { move: TrialMove }) {
  if (!move.say?.length) return <p class="talk-event">{eventName(move)}</p>;
  return <p class="talk-customer text">{move.say.join("\n")}</p>;
}

interface RepliesProps {
  replies: TrialReply[];
  /** Makes the choices buttons. */
  onPick?: ((text: string) => unknown) | undefined;
}

export function Replies({ replies, onPick }: RepliesProps) {
  return (
    <>
      {replies.map(({ kind, text, choices, entry_id }, index) => (
        <div key={index} class="talk-bot" data-kind={kind}>
          <RichText text={text} />
          {choices.length > 0 && (
            <div class="studio-row">
              {choices.map((choice) =>
                onPick ? (
                  <Button key={choice} small onClick={() => onPick(choice)}>
                    {choice}
                  </Button>
                ) : (
                  <span key={choice} class="talk-choice">
                    {choice}
                  </span>
                ),
              )}
            </div>
          )}
          {entry_id && <a href={href("knowledge", "entries", entry_id)}>{s.openEntry}</a>}
        </div>
      ))}
    </>
  );
}

export function Outcome({ outcome, onPick }: { outcome: TrialOutcome } & Pick<RepliesProps, "onPick">) {
  const { replies, tickets, writes, handoff } = outcome;
  return (
    <>
      <Replies replies={replies} onPick={onPick} />
      {!replies.length && <p class="muted">{s.noReply}</p>}
      {tickets.map(({ title, status, team }, index) => (
        <p key={index} class="talk-effect">
          <Badge tone="accent">{s.ticket}</Badge>
          {[title, named(t.ticketStatuses, status), teamName(team)].filter(Boolean).join(" · ")}
        </p>
      ))}
      {handoff && (
        <p class="talk-effect">
          <Badge tone="warn">{s.goesToPerson}</Badge>
          {reasonName(handoff.reason)} · {teamName(handoff.team)}
        </p>
      )}
      {writes.map((write, index) => (
        <details key={index} class="talk-effect">
          <summary>{s.wouldWrite(write.tool)}</summary>
          <pre>{write.arguments}</pre>
        </details>
      ))}
    </>
  );
}
