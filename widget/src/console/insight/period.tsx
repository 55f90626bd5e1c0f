/** What every report over a run of days shares: its two dates, and what is shown when they are wrong. */
import type { ComponentChildren } from "preact";
import { Failure, hasCode } from "../failure";
import { Loaded } from "../ui/States";
import type { Loadable } from "../ui/useLoad";
import { w } from "./text";

interface DayProps {
  label: string;
  value: string | undefined;
  onChange: (day: string) => void;
}

/** A date out of range is passed on too, or the last period's figures would stay under it. */
export function Day({ label, value = "", onChange }: DayProps) {
  return (
    <label class="filter">
      <span>{label}</span>
      <input
        type="date"
        min="2000-01-01"
        max="2999-12-31"
        value={value}
        onChange={({ currentTarget: input }) => input.value && onChange(input.value)}
      />
    </label>
  );
}

function isBadPeriod(error: unknown): boolean {
  const ofADate = error instanceof Failure && error.fields.some(({ field }) => /^(start|end)\b/.test(field));
  return ofADate || hasCode(error, "bad_period");
}

/** Trying a wrong period again would not help, so it gets no button for that. */
export function LoadedPeriod<T>({ from, children }: { from: Loadable<T>; children: (value: T) => ComponentChildren }) {
  return isBadPeriod(from.error) ? (
    <p class="notice bad" role="alert">
      {w.badPeriod}
    </p>
  ) : (
    <Loaded from={from}>{children}</Loaded>
  );
}
