import type { Report, Sentiment } from "../../../core/wire";
import { t } from "../../text/catalogue";
import { w } from "../text";
import { behind } from "./figures";
import { Bars, Panel } from "./pieces";

const ORDER: Sentiment[] = ["positive", "neutral", "negative", "angry"];

export function Sentiments({ report: { sentiments } }: { report: Report }) {
  const bars = ORDER.map((one) => ({
    name: t.sentiments[one],
    value: sentiments[one] ?? 0,
    href: behind(`sentiment:${one}`),
  }));
  return (
    <Panel wide title={w.sentiment} definition={w.defined.sentiment}>
      <Bars of={bars} />
    </Panel>
  );
}
