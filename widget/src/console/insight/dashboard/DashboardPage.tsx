/** The overview, and the two lists that its figures open. */
import { useState } from "preact/hooks";
import type { ReportEntries, ReportVisit, ReportVisits } from "../../../core/wire";
import { language, locale } from "../../preferences";
import { href, type Route } from "../../route";
import { Badge } from "../../ui/Badge";
import { Icon } from "../../ui/Icon";
import { icons } from "../../ui/icons";
import { Page } from "../../ui/Page";
import { Empty } from "../../ui/States";
import { type Column, Table } from "../../ui/Table";
import { More, usePaged } from "../../ui/usePaged";
import { chosen } from "../filters";
import { number, span } from "../numbers";
import { LoadedPeriod } from "../period";
import { Reading } from "../Reading";
import { w } from "../text";
import { Export } from "./Export";
import { behind, daysName, figureName, intentName, periodName, periodQuery, reasonName, within } from "./figures";
import { Overview } from "./Overview";

function Back() {
  return (
    <a class="button" href={within([])}>
      <Icon path={icons.back} />
      {w.backToDashboard}
    </a>
  );
}

function shownPeriod(): string {
  const { start, end } = periodQuery();
  return start && end ? daysName(start, end) : w.periods[periodName()];
}

function Ending({ visit: { outcome, reason } }: { visit: ReportVisit }) {
  return (
    <span class="ending">
      <i class={`part ${outcome}`} />
      <span>
        {w.outcomes[outcome]} {reason && <small>{reasonName(reason)}</small>}
      </span>
    </span>
  );
}

function Conversations({ route }: { route: Route }) {
  const figure = route.query.get("figure") ?? "";
  const query = { ...periodQuery(), figure };
  const visits = usePaged<ReportVisits>("reports/conversations", { ...query, language: language.value });
  const timeZone = visits.value?.time_zone ?? "UTC";
  const moments = new Intl.DateTimeFormat(locale(), { dateStyle: "medium", timeStyle: "short", timeZone });
  const [reading, setReading] = useState<ReportVisit>();
  const title = [figureName(figure), route.query.get("name")].filter(Boolean).join(" · ");
  const opening = (visit: ReportVisit) => (
    <>
      <button class="opens" onClick={() => setReading(visit)}>
        {visit.opening || w.noText}
      </button>{" "}
      {visit.channel === "demo" && <Badge>{w.demo}</Badge>}
    </>
  );
  const measured: Record<string, Column<ReportVisit>> = {
    first_response: { title: w.firstResponse, kind: "number", cell: (visit) => span(visit.first_response_s) },
    wait: { title: w.wait, kind: "number", cell: (visit) => span(visit.wait_s) },
  };
  return (
    <Page
      title={title}
      hint={shownPeriod()}
      actions={
        <>
          <Back />
          {visits.error === undefined && <Export report="conversations" query={query} name="conversations" />}
        </>
      }
    >
      <LoadedPeriod from={visits}>
        {({ items }) =>
          items.length ? (
            <Table
              label={title}
              rows={items}
              rowKey={(visit) => `${visit.session_id} ${visit.first_position}`}
              columns={[
                { title: w.firstRequest, cell: opening },
                { title: w.began, kind: "minor", cell: (visit) => moments.format(visit.started_at * 1000) },
                {
                  title: w.intent,
                  kind: "minor",
                  cell: ({ intent, requests }) => requests.join(" / ") || (intent && intentName(intent)),
                },
                { title: w.outcome, cell: (visit) => <Ending visit={visit} /> },
                Object.hasOwn(measured, figure)
                  ? measured[figure]!
                  : { title: w.rating, kind: "number", cell: (visit) => number(visit.rating) },
              ]}
            />
          ) : (
            <Empty icon={icons.chat} title={w.noConversations} />
          )
        }
      </LoadedPeriod>
      <More of={visits} />
      {reading && <Reading place={reading} onClose={() => setReading(undefined)} />}
    </Page>
  );
}

function Entries() {
  const use = chosen("use", w.entryUses) ?? "most";
  const entries = usePaged<ReportEntries>("reports/entries", { ...periodQuery(), use, language: language.value });
  return (
    <Page title={w.entryUses[use]} hint={`${shownPeriod()} · ${w.defined[use]}`} actions={<Back />}>
      <LoadedPeriod from={entries}>
        {({ items }) => (
          <Table
            label={w.entryUses[use]}
            rows={items}
            rowKey={({ id }) => id}
            columns={[
              {
                title: w.entry,
                cell: ({ id, question, removed_question }) =>
                  question ? (
                    <a href={href("knowledge", "entries", id)}>{question}</a>
                  ) : (
                    w.removedEntry(removed_question)
                  ),
              },
              {
                title: w.uses,
                kind: "number",
                cell: ({ id, removed_question, question = w.removedEntry(removed_question), uses }) =>
                  uses ? <a href={behind(`entry:${id}`, { name: question })}>{number(uses)}</a> : "0",
              },
              { title: w.notHelpful, kind: "number", cell: (entry) => number(entry.unhelpful) },
            ]}
          />
        )}
      </LoadedPeriod>
      <More of={entries} />
    </Page>
  );
}

export function DashboardPage({ route }: { route: Route }) {
  const [part] = route.parts;
  return part === "conversations" ? <Conversations route={route} /> : part === "entries" ? <Entries /> : <Overview />;
}
