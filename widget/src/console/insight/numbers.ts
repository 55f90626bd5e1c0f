/** Figures as people read them. One that is missing is a dash. */
import { locale } from "../preferences";
import { w } from "./text";

const MISSING = "–";
export const SHORTEST_S = 0.1;

export function number(value: number | undefined, decimals = 0, notation: "standard" | "compact" = "standard"): string {
  return value?.toLocaleString(locale(), { maximumFractionDigits: decimals, notation }) ?? MISSING;
}

export const mean = (score: number | undefined) => score?.toFixed(1) ?? MISSING;

export function percent(share: number | undefined): string {
  return share?.toLocaleString(locale(), { style: "percent" }) ?? MISSING;
}

export function span(seconds: number | undefined): string {
  if (seconds === undefined) return MISSING;
  if (seconds < SHORTEST_S) return w.seconds(`<${number(SHORTEST_S, 1)}`);
  if (seconds < 90) return w.seconds(number(seconds, seconds < 10 ? 1 : 0));
  return seconds < 5400 ? w.minutes(number(seconds / 60, seconds < 600 ? 1 : 0)) : w.hours(number(seconds / 3600, 1));
}
