/** The playground's conversation, beside the canvas that shows its path. */
import { useLayoutEffect, useRef } from "preact/hooks";
import type { TrialMove } from "../../../core/wire";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { locationOn } from "../places/rules";
import { picked, sideFlows } from "../places/sideFlows";
import { s } from "../text";
import { eventName, Move, Outcome } from "../trials/Exchange";
import { AWAITED, Composer } from "../trials/Playground";
import { goTo, make, rehearsal, startOver } from "../trials/rehearsal";
import { c } from "./text";

export function Trial({ save }: { save: () => Promise<void> }) {
  const { id, played, pending } = rehearsal.value;
  const last = played.at(-1)?.turn;
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => log.current?.scrollTo(0, log.current.scrollHeight), [played, pending]);

  useLayoutEffect(() => {
    if (rehearsal.peek().target !== "draft") startOver({ target: "draft" });
    const side = sideFlows.peek().find(({ name }) => name === picked.peek());
    if (sideFlows.peek().length) goTo(side ? locationOn(side) : {});
  }, []);

  async function play(move: TrialMove) {
    await save();
    await make(move);
  }

  return (
    <>
      <div class="talk" role="log" aria-label={s.publishTabs.playground} tabIndex={0} ref={log}>
        {!last && !pending && <p class="muted">{c.saveAndTry}</p>}
        {played.map(({ move, turn }, index) => (
          <div key={index} class="talk">
            <Move move={move} />
            <Outcome outcome={turn} onPick={turn === last ? (text) => play({ say: [text] }) : undefined} />
          </div>
        ))}
        {pending && <Move move={pending} />}
      </div>
      <div class="studio-row">
        {last?.awaits
          .flatMap((awaited) => AWAITED[awaited])
          .map((move) => (
            <Button key={eventName(move)} small onClick={() => play(move)}>
              {eventName(move)}
            </Button>
          ))}
        <Button small icon={icons.refresh} disabled={!id} onClick={() => startOver()}>
          {s.startOver}
        </Button>
      </div>
      <Composer closed={!!last?.awaits.includes("release")} play={play} />
    </>
  );
}
