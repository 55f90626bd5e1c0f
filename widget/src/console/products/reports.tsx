/** What customers did with the catalogue, and what they missed in it. */
import type { ComponentChildren } from "preact";
import type { ProductGap, ProductReport, ProductUse } from "../../core/wire";
import { api } from "../http";
import { conversationHref } from "../inbox/places";
import { chosen, setFilters, withFilters } from "../insight/filters";
import { when } from "../text/format";
import { icons } from "../ui/icons";
import { Segments } from "../ui/Segments";
import { Empty, Loaded } from "../ui/States";
import { type Column, Table } from "../ui/Table";
import { useLoad } from "../ui/useLoad";
import { w } from "./words";

const useReport = (days: string) => useLoad(() => api.get<ProductReport>(`reports/products?days=${days}`), [days]);

function OverPeriod({ hint, children }: { hint: string; children: (report: ProductReport) => ComponentChildren }) {
  const periods = Object.fromEntries([7, 30, 90, 365].map((days) => [String(days), w.lastDays(days)]));
  const days = chosen("days", periods) ?? "30";
  const report = useReport(days);
  return (
    <>
      <div class="filters">
        <Segments label={w.period} options={periods} value={days} onChange={(days) => setFilters({ days })} />
        <small>{hint}</small>
      </div>
      <Loaded from={report}>{children}</Loaded>
    </>
  );
}

export function Interest() {
  const kinds = Object.entries(w.kinds);
  const counts = kinds.map(([kind, title]): Column<ProductUse> => ({
    title,
    kind: "number",
    cell: (use) => use.counts[kind] ?? 0,
  }));
  return (
    <OverPeriod hint={w.counted}>
      {({ totals, products }) =>
        products.length ? (
          <>
            <dl class="tallies wrapping product-totals">
              {kinds.map(([kind, title]) => (
                <div key={kind}>
                  <dt>{title}</dt>
                  <dd>{totals[kind] ?? 0}</dd>
                </div>
              ))}
            </dl>
            <Table
              stacked
              label={w.tabs.interest}
              rows={products}
              rowKey={(use) => use.id}
              columns={[{ title: w.columns.name, cell: (use) => <b>{use.name}</b> }, ...counts]}
            />
          </>
        ) : (
          <Empty icon={icons.chat} title={w.noInterest} />
        )
      }
    </OverPeriod>
  );
}

export function Gaps() {
  const columns: Column<ProductGap>[] = [
    { title: w.wanted, cell: (gap) => [gap.name, gap.detail].filter(Boolean).join(" · ") },
    { title: w.conversations, kind: "number", cell: (gap) => gap.conversations },
    {
      title: w.latest,
      kind: "number",
      cell: (gap) => <a href={conversationHref(gap.session_id)}>{when(gap.last_at)}</a>,
    },
  ];
  return (
    <OverPeriod hint={w.gapsHint}>
      {({ gaps }) =>
        gaps.length ? (
          Object.entries(w.gapKinds).map(([kind, title]) => {
            const rows = gaps.filter((gap) => gap.kind === kind);
            return (
              rows.length > 0 && (
                <section key={kind} class="stack">
                  <h2>{title}</h2>
                  <Table
                    label={title}
                    rows={rows}
                    rowKey={(gap) => `${gap.product_id}\n${gap.detail}`}
                    columns={columns}
                  />
                </section>
              )
            );
          })
        ) : (
          <Empty icon={icons.check} title={w.noGaps} />
        )
      }
    </OverPeriod>
  );
}

/** For the page of the knowledge base's gaps, where a lead looks first. */
export function ProductGapNotice({ days }: { days: string }) {
  const count = useReport(days).value?.gaps.filter(({ kind }) => kind !== "out_of_stock").length;
  return count ? (
    <div class="notice with-action">
      <span>{w.gapNotice(count)}</span>
      <a class="button small" href={withFilters(["products", "gaps"], { days })}>
        {w.seeGaps}
      </a>
    </div>
  ) : null;
}
