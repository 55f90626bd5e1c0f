/** The charts over time. */
import type { Report, ReportDay } from "../../../core/wire";
import { t } from "../../text/catalogue";
import { number, percent } from "../numbers";
import { w } from "../text";
import { type Column, Columns } from "./Columns";
import { behind, dayName, daysName, OUTCOMES } from "./figures";
import { Panel } from "./pieces";

const MOST_DAYS = 45;

const byWeek = (days: ReportDay[]) => days.length > MOST_DAYS;

/** A column a day, or in a long period a column a week. `parts` gives each tone's name and its value in one day. */
export function overTime(days: ReportDay[], figure: string, parts: [string, string, (day: ReportDay) => number][]) {
  const size = byWeek(days) ? 7 : 1;
  const columns: Column[] = [];
  // From the end, so that it is the oldest week that may be short.
  for (let end = days.length; end > 0; end -= size) {
    const some = days.slice(Math.max(end - size, 0), end);
    const [on, until] = [some[0]!.day, some.at(-1)!.day];
    const sums = parts.map(([tone, name, of]) => ({ tone, name, value: some.reduce((sum, day) => sum + of(day), 0) }));
    const said = sums.filter(({ value }) => value).map(({ name, value }) => `${name} ${number(value)}`);
    columns.unshift({
      tick: dayName(on),
      description: `${daysName(on, until)}: ${said.join(t.comma) || 0}`,
      href: behind(figure, { on, until }),
      parts: sums,
    });
  }
  return columns;
}

export function Hours({ report: { hours } }: { report: Report }) {
  const columns = hours.map((value, hour) => ({
    tick: String(hour),
    description: `${w.hourRange(hour)}: ${number(value)}`,
    href: behind(`hour:${hour}`),
    parts: [{ tone: "plain", value }],
  }));
  return (
    <Panel title={w.byHour} definition={w.defined.byHour}>
      <Columns label={w.byHour} columns={columns} />
    </Panel>
  );
}

/** A single day has a column for each outcome. */
export function Volume({ report: { days, totals } }: { report: Report }) {
  const oneDay = days.length === 1;
  const title = oneDay ? w.outcome : byWeek(days) ? w.volumeByWeek : w.volume;
  const columns = oneDay
    ? OUTCOMES.map((outcome) => ({
        tick: "",
        description: `${w.outcomes[outcome]}: ${number(totals[outcome])}`,
        href: behind(`outcome:${outcome}`),
        parts: [{ tone: outcome, value: totals[outcome] }],
      }))
    : overTime(
        days,
        "",
        OUTCOMES.map((outcome) => [outcome, w.outcomes[outcome], (day) => day[outcome]]),
      );
  const asked = totals.conversations - totals.no_question;
  return (
    <Panel wide title={title} definition={w.defined.volume}>
      <div class="volume">
        <Columns label={title} columns={columns} />
        <ul class="outcomes" aria-label={w.outcome}>
          {OUTCOMES.map((outcome) => (
            <li key={outcome}>
              <a href={behind(`outcome:${outcome}`)} title={w.outcomeHints[outcome]}>
                <i class={`part ${outcome}`} />
                <span>{w.outcomes[outcome]}</span>
                <b>{number(totals[outcome])}</b>
                <small>{asked > 0 && outcome !== "no_question" && percent(totals[outcome] / asked)}</small>
              </a>
            </li>
          ))}
        </ul>
      </div>
    </Panel>
  );
}
