import type { ComponentChildren } from "preact";
import type { AgentFigures, DeadlineCounts, DeadlineTarget, StaffReport, TeamFigures } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { Export } from "../insight/dashboard/Export";
import { chosen, given, setFilters } from "../insight/filters";
import { mean, number, percent, span } from "../insight/numbers";
import { Day, LoadedPeriod } from "../insight/period";
import { language } from "../preferences";
import { route } from "../route";
import { t } from "../text/catalogue";
import { teamName } from "../text/names";
import { Page } from "../ui/Page";
import { Segments } from "../ui/Segments";
import { type Column, Table } from "../ui/Table";
import { useLoad } from "../ui/useLoad";
import { DeadlineList } from "./deadlines";
import { w } from "./text";

const TARGETS: DeadlineTarget[] = ["first_reply", "resolution", "ticket"];

function inTime(counts: DeadlineCounts | undefined) {
  if (!counts) return "–";
  const all = counts.met + counts.missed;
  return (
    <>
      {percent(counts.met / all)} <small>{`${counts.met}/${all}`}</small>
    </>
  );
}

/** A target that nobody has had gets no column. */
function outcomes<T extends AgentFigures | TeamFigures>(rows: T[]): Column<T>[] {
  const rating = (row: T) => (
    <>
      {mean(row.mean_rating)} {row.ratings > 0 && <small>({row.ratings})</small>}
    </>
  );
  return [
    { title: w.ticketsClosed, kind: "number", cell: (row) => number(row.tickets_closed) },
    { title: t.rating, kind: "number", cell: rating },
    ...TARGETS.filter((target) => rows.some((row) => row.deadlines[target])).map((target): Column<T> => ({
      title: w.inTime(w.targets[target]),
      kind: "number",
      cell: (row) => inTime(row.deadlines[target]),
    })),
  ];
}

const agentColumns = (rows: AgentFigures[]): Column<AgentFigures>[] => [
  { title: t.conversations, kind: "number", cell: (row) => number(row.conversations) },
  { title: w.messages, kind: "number", cell: (row) => number(row.messages) },
  { title: w.meanReply, kind: "number", cell: (row) => span(row.mean_reply_s) },
  { title: w.decisions, kind: "number", cell: (row) => number(row.decisions) },
  ...outcomes(rows),
];

function Report({ children }: { children: (report: StaffReport) => ComponentChildren }) {
  const { query } = route.value;
  const dates = given({ start: query.get("start") ?? "", end: query.get("end") ?? "" });
  const days = chosen<string>("days", w.periods) ?? "7";
  const search = new URLSearchParams({ days, ...dates, language: language.value }).toString();
  const report = useLoad(() => api.get<StaffReport>(`reports/staff?${search}`), [search]);
  const shown = { start: report.value?.start ?? "", end: report.value?.end ?? "", ...dates };
  const day = (name: "start" | "end", label: string) => (
    <Day label={label} value={shown[name]} onChange={(value) => setFilters({ ...shown, [name]: value })} />
  );
  return (
    <>
      <div class="filters">
        <Segments<string>
          label={w.period}
          options={w.periods}
          value={dates.start ? "" : days}
          onChange={(value) => setFilters({ days: value, start: "", end: "" })}
        />
        {day("start", w.from)}
        {day("end", w.to)}
        {report.error === undefined && <Export report="staff" query={{ days, ...dates }} name="staff" />}
      </div>
      <LoadedPeriod from={report}>{children}</LoadedPeriod>
    </>
  );
}

export function TeamReport() {
  return (
    <Report>
      {({ teams, agents, missed }) => (
        <>
          <Table
            stacked
            label={t.teams}
            rows={teams}
            rowKey={(row) => row.team}
            columns={[
              { title: t.team, cell: (row) => <b>{teamName(row.team)}</b> },
              { title: t.conversations, kind: "number", cell: (row) => number(row.conversations) },
              { title: w.medianWait, kind: "number", cell: (row) => span(row.wait.median) },
              { title: w.unanswered, kind: "number", cell: (row) => number(row.unanswered) },
              ...outcomes(teams),
            ]}
          />
          <Table
            stacked
            label={w.agents}
            rows={agents}
            rowKey={(row) => row.id}
            columns={[{ title: w.agents, cell: (row) => <b>{row.name}</b> }, ...agentColumns(agents)]}
          />
          <DeadlineList title={w.missedLately} items={missed} />
        </>
      )}
    </Report>
  );
}

export function OwnReportPage() {
  const { me } = useDesk();
  const figures = (own: AgentFigures) =>
    agentColumns([own]).map(({ title, cell }) => (
      <div key={title} class="card">
        <dt>{title}</dt>
        <dd>{cell(own)}</dd>
      </div>
    ));
  return (
    <Page title={t.ownFigures} hint={w.figuresHint}>
      <Report>
        {({ agents, missed }) => (
          <>
            <dl class="own-figures">{agents.filter((row) => row.id === me.id).map(figures)}</dl>
            <DeadlineList title={w.missedLately} items={missed.filter((one) => one.agent_id === me.id)} />
          </>
        )}
      </Report>
    </Page>
  );
}
