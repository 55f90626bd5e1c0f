import { locale } from "../preferences";
import { t } from "./catalogue";

// Making a formatter costs far more than using one, and a transcript has hundreds of times.
const formatters = new Map<string, Intl.DateTimeFormat>();

function format(at: number, options: Intl.DateTimeFormatOptions): string {
  const key = locale() + JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.DateTimeFormat(locale(), options);
  formatters.set(key, formatter);
  return formatter.format(at * 1000);
}

export const timeOfDay = (at: number) => format(at, { timeStyle: "short" });
export const dateAndTime = (at: number) => format(at, { dateStyle: "medium", timeStyle: "short" });
export const dayAndTime = (at: number) =>
  format(at, { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" });
export const day = (at: number) => format(at, { dateStyle: "full" });

export function sameDay(a: number, b: number): boolean {
  return new Date(a * 1000).toDateString() === new Date(b * 1000).toDateString();
}

/** The time if it was today, else the date. */
export function when(at: number): string {
  return sameDay(at, Date.now() / 1000) ? timeOfDay(at) : format(at, { month: "short", day: "numeric" });
}

export function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 1) return t.underAMinute;
  if (minutes < 60) return t.minutes(minutes);
  return minutes < 48 * 60 ? t.hours(Math.floor(minutes / 60)) : t.days(Math.floor(minutes / 1440));
}
