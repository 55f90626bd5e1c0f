/** The sections under the main chart. */
import type { OutcomeCounts, Report, ReportAgent } from "../../../core/wire";
import { href } from "../../route";
import { Badge } from "../../ui/Badge";
import { Table } from "../../ui/Table";
import { mean, number, percent, span } from "../numbers";
import { w } from "../text";
import { Columns } from "./Columns";
import { behind, intentName, reasonName, within } from "./figures";
import { Slowest } from "./Headline";
import { Bars, Nothing, Panel, Tile } from "./pieces";
import { overTime } from "./Volume";

const LABELS_SHOWN = 15;

interface Props {
  report: Report;
}

function Resolved({ row }: { row: OutcomeCounts }) {
  const [confirmed, resolved] = [row.confirmed_rate ?? 0, row.resolution_rate ?? 0];
  return (
    <span
      class="meter"
      title={`${w.confirmedShare(percent(confirmed))} · ${w.assumedShare(percent(row.assumed_rate ?? 0))}`}
    >
      <svg aria-hidden="true">
        <rect class="part left" height="100%" width={`${100 * resolved}%`} />
        <rect class="part confirmed" height="100%" width={`${100 * confirmed}%`} />
      </svg>
      <span>{percent(resolved)}</span>
    </span>
  );
}

export function Intents({ report: { intents } }: Props) {
  return (
    <Panel title={w.intents} definition={w.defined.intents}>
      {intents.length ? (
        <Table
          label={w.intents}
          rows={intents}
          rowKey={({ intent }) => intent}
          columns={[
            { title: w.intent, cell: ({ intent }) => <a href={behind(`intent:${intent}`)}>{intentName(intent)}</a> },
            { title: w.conversations, kind: "number", cell: (row) => number(row.conversations) },
            { title: w.resolvedShort, kind: "number", cell: (row) => <Resolved row={row} /> },
          ]}
        />
      ) : (
        <Nothing />
      )}
    </Panel>
  );
}

export function Requests({ report: { requests } }: Props) {
  return (
    <Panel title={w.requests} definition={w.defined.requests}>
      {requests.length ? (
        <Table
          label={w.requests}
          rows={requests}
          rowKey={({ request }) => request}
          columns={[
            {
              title: w.request,
              cell: ({ request, title }) => <a href={behind(`request:${request}`, { name: title })}>{title}</a>,
            },
            { title: w.conversations, kind: "number", cell: (row) => number(row.conversations) },
            { title: w.resolvedShort, kind: "number", cell: (row) => <Resolved row={row} /> },
          ]}
        />
      ) : (
        <Nothing />
      )}
    </Panel>
  );
}

export function Reasons({ report: { reasons, unanswered } }: Props) {
  const bars = reasons.map(({ reason, conversations }) => ({
    name: reasonName(reason),
    value: conversations,
    href: behind(`reason:${reason}`),
  }));
  return (
    <Panel title={w.reasons} definition={w.defined.reasons}>
      <Bars of={bars} />
      {unanswered > 0 && (
        <a class="notice warn unanswered" href={behind("unanswered")}>
          {w.unanswered} <b>{number(unanswered)}</b>
        </a>
      )}
    </Panel>
  );
}

/** A desk that gives none has no such panel. */
export function Labels({ report }: Props) {
  const panel = (figure: "wrap_up" | "tag", counts: Report["tags"]) =>
    counts.length > 0 && (
      <Panel title={w.labels[figure]} definition={w.defined[figure]}>
        <Bars
          of={counts
            .slice(0, LABELS_SHOWN)
            .map(({ name, conversations }) => ({ name, value: conversations, href: behind(`${figure}:${name}`) }))}
        />
      </Panel>
    );
  return (
    <>
      {panel("wrap_up", report.wrap_ups)}
      {panel("tag", report.tags)}
    </>
  );
}

export function Ratings({ report: { ratings } }: Props) {
  const bars = ratings.scores.map((value, at) => ({
    name: w.starCount(at + 1),
    value,
    href: behind(`rating:${at + 1}`),
  }));
  return (
    <Panel title={w.ratings} definition={w.defined.ratings}>
      <Bars of={bars.reverse()} />
    </Panel>
  );
}

function SeeAll({ use, of }: { use: string; of: Report["most_used"] }) {
  return of.next ? <a href={within(["entries"], { use })}>{w.seeAll(number(of.total))}</a> : null;
}

export function Entries({ report: { most_used, never_used } }: Props) {
  const bars = most_used.items.map(
    ({ id, removed_question, question = w.removedEntry(removed_question), uses, unhelpful }) => ({
      name: question,
      value: uses,
      href: behind(`entry:${id}`, { name: question }),
      remark: unhelpful > 0 && <Badge tone="bad">{`${w.notHelpful} ${number(unhelpful)}`}</Badge>,
    }),
  );
  return (
    <>
      <Panel title={w.entryUses.most} definition={w.defined.most} aside={<SeeAll use="most" of={most_used} />}>
        <Bars of={bars} />
      </Panel>
      <Panel title={w.entryUses.never} definition={w.defined.never} aside={<SeeAll use="never" of={never_used} />}>
        {never_used.total ? (
          <ul class="unused">
            {never_used.items.map(({ id, question }) => (
              <li key={id}>
                <a href={href("knowledge", "entries", id)}>{question}</a>
              </li>
            ))}
          </ul>
        ) : (
          <Nothing text={most_used.total ? w.allUsed : w.nothingYet} />
        )}
      </Panel>
    </>
  );
}

export function Agents({ report: { agents } }: Props) {
  const counted = (figure: string, count: number, { id, name }: ReportAgent) =>
    count ? <a href={behind(`${figure}:${id}`, { name })}>{number(count)}</a> : "0";
  const rated = ({ mean_rating, ratings }: ReportAgent) => (
    <>
      {mean(mean_rating)} {ratings > 0 && <small>({number(ratings)})</small>}
    </>
  );
  return (
    <Panel wide title={w.agents} definition={w.defined.agents}>
      {agents.length ? (
        <Table
          label={w.agents}
          rows={agents}
          rowKey={({ id }) => id}
          columns={[
            { title: w.agent, cell: ({ name }) => name },
            { title: w.conversations, kind: "number", cell: (row) => counted("agent", row.conversations, row) },
            { title: w.messages, kind: "number", cell: (row) => number(row.messages) },
            { title: w.decisions, kind: "number", cell: (row) => counted("agent_decision", row.decisions, row) },
            { title: w.timeHeld, kind: "number", cell: (row) => span(row.conversations ? row.held_s : undefined) },
            { title: w.meanReply, kind: "number", cell: (row) => span(row.mean_reply_s) },
            { title: w.rating, kind: "number", cell: rated },
          ]}
        />
      ) : (
        <Nothing />
      )}
    </Panel>
  );
}

export function Model({ report: { model, days } }: Props) {
  return (
    <Panel wide title={w.model} definition={w.defined.model}>
      {model.latency.count ? (
        <>
          <div class="tiles">
            <Tile title={w.tokens} value={number(model.tokens)} href={behind("model")}>
              <small>{w.inTurns(number(model.latency.count))}</small>
            </Tile>
            <Tile title={w.modelTime} value={span(model.latency.median)} href={behind("model")}>
              <Slowest of={model.latency} />
            </Tile>
            <Tile title={w.modelFailed} value={number(model.failures)} href={behind("model_failed")} />
            <Tile title={w.guardBlocked} value={number(model.blocked)} href={behind("guard_blocked")} />
          </div>
          {days.length > 1 && (
            <Columns label={w.tokens} columns={overTime(days, "model", [["plain", w.tokens, (day) => day.tokens]])} />
          )}
        </>
      ) : (
        <Nothing text={w.noModel} />
      )}
    </Panel>
  );
}
