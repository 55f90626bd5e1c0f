/** The period that the address names, and the way from a figure to its conversations. */
import type { Outcome } from "../../../core/wire";
import { locale } from "../../preferences";
import { route } from "../../route";
import { named, t } from "../../text/catalogue";
import { chosen, type Filters, given, withFilters } from "../filters";
import { w } from "../text";

const DAYS = { today: "1", week: "7", month: "30", quarter: "90", custom: "7" };

export const periodName = () => chosen("period", w.periods) ?? "week";

function kept(...names: string[]): Filters {
  return given(Object.fromEntries(names.map((name) => [name, route.value.query.get(name) ?? ""])));
}

/** As the API takes it. A bar of a chart narrows it with `on` and `until`. */
export function periodQuery(): Filters {
  const { on, until } = kept("on", "until");
  const days = periodName() === "custom" ? kept("start", "end") : {};
  return { days: DAYS[periodName()], ...kept("channel"), ...(on && until ? { start: on, end: until } : days) };
}

/** A part of the dashboard, for the same period. */
export function within(parts: string[], more: Filters = {}): string {
  return withFilters(["dashboard", ...parts], { ...kept("period", "start", "end", "channel"), ...more });
}

export const behind = (figure: string, more: Filters = {}) => within(["conversations"], { figure, ...more });

export const intentName = (intent: string) => named(w.intentNames, intent);
export const reasonName = (reason: string) => named({ ...t.reasons, ...w.reasonNames }, reason);

export function figureName(figure: string): string {
  const [name = "", key = ""] = figure.split(/:(.*)/);
  const names: Record<string, string> = {
    outcome: named(w.outcomes, key),
    resolved: w.resolution,
    open: w.stillOpen,
    hour: w.hourRange(Number(key)),
    intent: intentName(key),
    request: w.request,
    reason: reasonName(key),
    tag: `${w.labels.tag} · ${key}`,
    wrap_up: `${w.labels.wrap_up} · ${key}`,
    first_response: w.firstResponse,
    wait: w.wait,
    unanswered: w.unanswered,
    rating: key ? w.starCount(Number(key)) : w.rating,
    entry: w.entry,
    sentiment: key ? `${w.sentiment} · ${named(t.sentiments, key)}` : w.sentiment,
    agent: w.agent,
    agent_decision: w.decisions,
    model: w.modelTurns,
    model_failed: w.modelFailed,
    guard_blocked: w.guardBlocked,
  };
  return Object.hasOwn(names, name) ? named(names, name) : w.conversations;
}

/** From the bottom of a bar to its top. */
export const OUTCOMES: Outcome[] = ["confirmed", "left", "reviewed", "handed_off", "unresolved", "no_question"];

// A day of the shop's calendar is the same wherever the browser is.
const calendar = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(locale(), { ...options, timeZone: "UTC" });

export const dayName = (day: string) => calendar({ month: "numeric", day: "numeric" }).format(new Date(day));

export function daysName(start: string, end: string): string {
  const [first, last] = [new Date(start), new Date(end)];
  return first <= last ? calendar({ dateStyle: "medium" }).formatRange(first, last) : "";
}
