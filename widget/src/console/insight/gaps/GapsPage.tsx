import { useState } from "preact/hooks";
import type { DraftSummary, Gaps } from "../../../core/wire";
import { api } from "../../http";
import { ProductGapNotice } from "../../products/reports";
import { href } from "../../route";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { Page } from "../../ui/Page";
import { Segments } from "../../ui/Segments";
import { Empty, Loaded } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { More, usePaged } from "../../ui/usePaged";
import { chosen, Filter, given, setFilters } from "../filters";
import { type Place, Reading } from "../Reading";
import { w } from "../text";
import { useKeptFocus } from "../../ui/useKeptFocus";
import { GapCard } from "./GapCard";

const DAYS = { "7": 7, "30": 30, "90": 90, "365": 365 };

export function GapsPage() {
  const state = chosen("state", w.gapStates) ?? "open";
  const kind = chosen("kind", w.gapKinds) ?? "";
  const days = chosen("days", DAYS) ?? "30";
  const gaps = usePaged<Gaps>("gaps", given({ state, kind, days, limit: "20" }));
  const draft = useLoad(() => api.get<DraftSummary>("draft"), [gaps.value]);
  const [reading, setReading] = useState<Place>();
  const focus = useKeptFocus(gaps.value);
  return (
    <Page
      title={w.gaps}
      hint={w.gapsHint}
      actions={<Button icon={icons.refresh} label={w.refresh} onClick={gaps.reload} />}
    >
      {!!draft.value?.entries && (
        <div class="notice with-action pinned" role="status">
          <span>{w.draftWaits}</span>
          <a class="button primary small" href={href("publish")}>
            {w.toPublish}
          </a>
        </div>
      )}
      <ProductGapNotice days={days} />
      <div class="filters">
        <Segments label={w.show} options={w.gapStates} value={state} onChange={(state) => setFilters({ state })} />
        <Filter label={w.gapKind} name="kind" value={kind} options={[["", w.all], ...Object.entries(w.gapKinds)]} />
        <Filter
          label={w.askedWithin}
          name="days"
          value={days}
          options={Object.entries(DAYS).map(([value, count]) => [value, w.lastDays(count)])}
        />
        {!!gaps.value?.total && <small class="total">{w.gapCount(gaps.value.total)}</small>}
      </div>
      <Loaded from={gaps}>
        {({ items }) =>
          items.length ? (
            <div class="stack" {...focus}>
              {items.map((gap) => (
                <GapCard key={gap.id} gap={gap} state={state} days={days} onChange={gaps.reload} onRead={setReading} />
              ))}
              <More of={gaps} />
            </div>
          ) : (
            <Empty icon={icons.check} title={w.noGaps[state]} hint={w.noGapsHint} />
          )
        }
      </Loaded>
      {reading && <Reading place={reading} onClose={() => setReading(undefined)} />}
    </Page>
  );
}
