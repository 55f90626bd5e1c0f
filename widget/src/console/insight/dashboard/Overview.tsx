import { useState } from "preact/hooks";
import type { Report } from "../../../core/wire";
import { api } from "../../http";
import { language } from "../../preferences";
import { named, t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { icons } from "../../ui/icons";
import { Page } from "../../ui/Page";
import { Segments } from "../../ui/Segments";
import { Empty } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { Filter, type Filters, setFilters } from "../filters";
import { insightIcons } from "../icons";
import { number } from "../numbers";
import { Day, LoadedPeriod } from "../period";
import { w } from "../text";
import { Export } from "./Export";
import { daysName, periodName, periodQuery } from "./figures";
import { Headline } from "./Headline";
import { Sentiments } from "./Sentiments";
import { Agents, Entries, Intents, Labels, Model, Ratings, Reasons, Requests } from "./panels";
import { Hours, Volume } from "./Volume";

const DEMO = "demo";

function Choices({ query, report }: { query: Filters; report: Report | undefined }) {
  const channel = query.channel ?? "";
  const channels = [...new Set([...Object.keys(report?.channels ?? {}), channel])].filter(Boolean).sort();

  function choose(period: string) {
    const custom = period === "custom" && report;
    setFilters({ period, start: custom ? report.start : "", end: custom ? report.end : "" });
  }

  const day = (name: "start" | "end", label: string) => (
    <Day label={label} value={query[name] ?? report?.[name]} onChange={(value) => setFilters({ [name]: value })} />
  );

  return (
    <div class="filters">
      <Segments label={w.period} options={w.periods} value={periodName()} onChange={choose} />
      {periodName() === "custom" && (
        <>
          {day("start", w.from)}
          {day("end", w.to)}
        </>
      )}
      {(channels.length > 1 || channel) && (
        <Filter
          label={t.channel}
          name="channel"
          value={channel}
          options={[["", w.all], ...channels.map((one): [string, string] => [one, named(t.channels, one)])]}
        />
      )}
    </div>
  );
}

function DemoNotice({ count, onRemoved }: { count: number; onRemoved: () => void }) {
  const [asking, setAsking] = useState(false);
  return (
    <div class="notice with-action">
      <span>{w.hasDemo(number(count))}</span>
      <Button small onClick={() => setAsking(true)}>
        {w.removeDemo}
      </Button>
      {asking && (
        <FormDialog
          danger
          title={w.removeDemo}
          action={t.delete}
          onSubmit={() => api.delete("reports/demo").finally(onRemoved)}
          onClose={() => setAsking(false)}
        >
          <p>{w.removeDemoHint}</p>
        </FormDialog>
      )}
    </div>
  );
}

function Figures({ report }: { report: Report }) {
  if (!report.totals.conversations) {
    return <Empty icon={insightIcons.chart} title={w.noConversations} hint={w.noConversationsHint} />;
  }
  return (
    <>
      <Headline report={report} />
      <div class="figure-panels">
        {[Volume, Intents, Requests, Reasons, Labels, Hours, Ratings, Sentiments, Entries, Agents, Model].map(
          (Section, index) => (
            <Section key={index} report={report} />
          ),
        )}
      </div>
    </>
  );
}

export function Overview() {
  const query = periodQuery();
  const path = `reports/overview?${new URLSearchParams({ ...query, language: language.value }).toString()}`;
  const loaded = useLoad(() => api.get<Report>(path), [path]);
  const failed = loaded.error !== undefined;
  // The last period's would otherwise name the page and its export.
  const report = failed ? undefined : loaded.value;
  const demo = (query.channel ?? DEMO) === DEMO && report?.channels[DEMO];
  return (
    <Page
      title={w.dashboard}
      hint={report ? w.periodIn(daysName(report.start, report.end), report.time_zone) : failed ? "" : t.loading}
      actions={
        <>
          <Button icon={icons.refresh} label={w.refresh} onClick={loaded.reload} />
          {report && <Export report="overview" query={query} name={`${report.start}-${report.end}`} />}
        </>
      }
    >
      <Choices query={query} report={loaded.value} />
      {!!demo && <DemoNotice count={demo} onRemoved={loaded.reload} />}
      <LoadedPeriod from={loaded}>{(value) => <Figures report={value} />}</LoadedPeriod>
    </Page>
  );
}
