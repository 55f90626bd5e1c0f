/** How a customer sounds. */
import type { Sentiment } from "../../core/wire";
import { Badge, type Tone } from "../ui/Badge";
import { t } from "./catalogue";

const TONES: Record<Sentiment, Tone> = { positive: "good", neutral: "neutral", negative: "warn", angry: "bad" };

export function SentimentBadge({ of }: { of: Sentiment | undefined }) {
  return of && of !== "neutral" ? <Badge tone={TONES[of]}>{t.sounds(t.sentiments[of])}</Badge> : null;
}
