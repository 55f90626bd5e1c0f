/** The six figures at the top, and their definitions. */
import type { Durations, Report } from "../../../core/wire";
import { Facts } from "../../ui/Facts";
import { mean, number, percent, SHORTEST_S, span } from "../numbers";
import { w } from "../text";
import { behind, OUTCOMES } from "./figures";
import { Tile } from "./pieces";

const FIGURES = ["conversations", "resolution", "handoffRate", "firstResponse", "wait", "rating"] as const;

// With fewer conversations than this, a change in a rate is mostly chance.
const COMPARABLE = 20;

interface ChangeProps {
  now: number | undefined;
  before: number | undefined;
  /** Whether a rise is good news. */
  rise: "good" | "bad";
}

function Change({ now, before, rise }: ChangeProps) {
  const points = now === undefined || before === undefined ? 0 : Math.round(100 * (now - before));
  if (!points) return null;
  return (
    <small class={`change ${points > 0 === (rise === "good") ? "good" : "bad"}`} title={w.againstBefore}>
      {w.points(`${points > 0 ? "+" : "−"}${Math.abs(points)}`)}
      <span class="unseen"> {w.againstBefore}</span>
    </small>
  );
}

export function Slowest({ of }: { of: Durations }) {
  return of.count ? <small>{w.mostWithin(span(Math.max(of.p90 ?? 0, SHORTEST_S)))}</small> : null;
}

export function Headline({ report }: { report: Report }) {
  const { totals, previous, first_response, wait, ratings } = report;
  const comparable = Math.min(totals.conversations, previous.conversations) >= COMPARABLE;
  const about = (figure: (typeof FIGURES)[number]) => ({ title: w[figure], definition: w.defined[figure] });
  return (
    <div class="headline">
      <div class="tiles">
        <Tile {...about("conversations")} value={number(totals.conversations)} href={behind("")}>
          <small>{w.countBefore(number(previous.conversations))}</small>
          {report.still_open > 0 && <small>{w.stillOpenCount(number(report.still_open))}</small>}
        </Tile>
        <Tile {...about("resolution")} value={percent(totals.resolution_rate)} href={behind("resolved")}>
          <small>{w.confirmedShare(percent(totals.confirmed_rate))}</small>
          <small>{w.assumedShare(percent(totals.assumed_rate))}</small>
          {comparable && <Change now={totals.resolution_rate} before={previous.resolution_rate} rise="good" />}
        </Tile>
        <Tile {...about("handoffRate")} value={percent(totals.handoff_rate)} href={behind("outcome:handed_off")}>
          <small>{w.countOf(number(totals.handed_off))}</small>
          {comparable && <Change now={totals.handoff_rate} before={previous.handoff_rate} rise="bad" />}
        </Tile>
        <Tile {...about("firstResponse")} value={span(first_response.median)} href={behind("first_response")}>
          <Slowest of={first_response} />
        </Tile>
        <Tile {...about("wait")} value={span(wait.median)} href={behind("wait")}>
          <Slowest of={wait} />
        </Tile>
        <Tile {...about("rating")} value={mean(ratings.mean)} href={behind("rating")}>
          <small>{w.ratingCount(number(ratings.count))}</small>
        </Tile>
      </div>
      <details class="definitions">
        <summary>{w.definitions}</summary>
        <div class="card">
          <Facts of={FIGURES.map((figure) => [w[figure], w.defined[figure]])} />
          <Facts of={OUTCOMES.map((outcome) => [w.outcomes[outcome], w.outcomeHints[outcome]])} />
        </div>
      </details>
    </div>
  );
}
