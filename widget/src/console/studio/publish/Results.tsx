/** How an experiment's two sides compare. */
import { useEffect } from "preact/hooks";
import type {
  DiffItem,
  ExperimentEstimate,
  ExperimentMeasure,
  ExperimentResults,
  ExperimentView,
} from "../../../core/wire";
import { api } from "../../http";
import { dateAndTime } from "../../text/format";
import { Badge } from "../../ui/Badge";
import { Loaded } from "../../ui/States";
import { useLoad } from "../../ui/useLoad";
import { Difference, Fold } from "../Difference";
import { s } from "../text";

const REFRESH_MS = 10_000;
const SIDES = ["control", "variant"] as const;
const TONES = {
  too_early: "neutral",
  no_clear_difference: "accent",
  variant_better: "good",
  variant_worse: "bad",
} as const;

/** An estimate and its interval, on a line that spans every possible value. */
function Range({ estimate, least, most }: { estimate: ExperimentEstimate | undefined; least: number; most: number }) {
  const place = (value: number) => `${Math.min(100, Math.max(0, ((value - least) / (most - least)) * 100))}%`;
  const style = estimate && {
    "--low": place(estimate.low),
    "--high": place(estimate.high),
    "--at": place(estimate.value),
  };
  return <span class="range">{style && <span style={style} />}</span>;
}

function Measure({
  measure,
  sides,
}: {
  measure: ExperimentMeasure;
  sides: Pick<ExperimentResults, "control" | "variant">;
}) {
  const { name, difference, finding } = measure;
  const [least, most] = name === "rating" ? [1, 5] : [0, 1];
  const figure = (value: number) => (name === "rating" ? value.toFixed(2) : (value * 100).toFixed(1));
  const possible = (value: number) => figure(Math.min(most, Math.max(least, value))) + (name === "rating" ? "" : "%");
  const signed = (value: number) => (value > 0 ? "+" : "") + figure(value).replace("-", "−");
  return (
    <div class="inset measure" role="group" aria-label={s.measures[name]}>
      <div class="card-head">
        <b>{s.measures[name]}</b>
        <Badge tone={TONES[finding]}>{s.findings[finding]}</Badge>
      </div>
      <small>{s.measureHints[name]}</small>
      {SIDES.map((side) => {
        const { estimate, count, of } = measure[side];
        const counted = count === undefined ? s.ratings(of) : `${count} / ${of}`;
        return (
          <div key={side} class="measure-side" data-side={side}>
            <span>{s.sides[side]}</span>
            <b>{estimate ? possible(estimate.value) : "—"}</b>
            <Range estimate={estimate} least={least} most={most} />
            <small>
              {counted}
              {estimate && ` · ${s.interval(possible(estimate.low), possible(estimate.high))}`}
              {name === "resolved" && <div>{s.resolvedParts(sides[side].confirmed, sides[side].assumed)}</div>}
            </small>
          </div>
        );
      })}
      {difference && (
        <p>
          {s.differenceOf(signed(difference.value), name !== "rating")}{" "}
          <small>{s.interval(signed(difference.low), signed(difference.high))}</small>
        </p>
      )}
    </div>
  );
}

function Variant({ id }: { id: string }) {
  const difference = useLoad(() => api.get<DiffItem>(`experiments/${id}/difference`), [id]);
  return <Loaded from={difference}>{(item) => <Difference item={item} />}</Loaded>;
}

export function Results({ experiment }: { experiment: ExperimentView }) {
  const { id, status, sample, share, author, started_at } = experiment;
  const results = useLoad(() => api.get<ExperimentResults>(`experiments/${id}`), [id]);
  useEffect(() => {
    const timer = status === "running" ? setInterval(results.reload, REFRESH_MS) : undefined;
    return () => clearInterval(timer);
  }, [status]);
  return (
    <Loaded from={results}>
      {({ control, variant, measures }) => (
        <>
          <p class="muted">{s.experimentFacts(share, author, dateAndTime(started_at))}</p>
          {Math.min(control.counted, variant.counted) < sample && (
            <p class="notice warn">{s.tooEarly(control.counted, variant.counted, sample)}</p>
          )}
          <div class="measures">
            {measures.map((measure) => (
              <Measure key={measure.name} measure={measure} sides={{ control, variant }} />
            ))}
          </div>
          <small>{s.intervalsHint}</small>
          <div class="folds">
            <Fold head={s.whatDiffers}>
              <Variant id={id} />
            </Fold>
          </div>
        </>
      )}
    </Loaded>
  );
}
