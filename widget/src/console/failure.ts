import type { Ack } from "../core/calls";
import type { ErrorField } from "../core/wire";
import { language } from "./preferences";
import { t } from "./text/catalogue";
import { describeProblem } from "./text/problems";

/** A refusal by the server, or `offline` or `timeout` when no answer came. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message = code,
    readonly fields: ErrorField[] = [],
    readonly words?: Record<string, string>,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Failure && codes.includes(error.code);
}

/** The label of the input that has the last name in a path such as `policies.0.name`. */
function labelOf(path: string, form: HTMLFormElement | undefined): string | undefined {
  const input = form?.elements.namedItem(path.split(".").findLast((part) => !/^\d+$/.test(part)) ?? "");
  return input && "labels" in input ? (input as HTMLInputElement).labels?.[0]?.textContent : undefined;
}

/** Our own words for a known code, else the server's. Given the form, they name its wrong fields. */
export function explain(error: unknown, form?: HTMLFormElement): string {
  if (!(error instanceof Failure)) return t.unexpected;
  // A list that loses its one bad item is then reported as too short as well.
  const causes = error.fields.filter(({ field }) => !error.fields.some((other) => other.field.startsWith(`${field}.`)));
  const problems = causes.map(({ field, problem, limit }) => describeProblem(problem, limit, labelOf(field, form)));
  return [...new Set(problems)].join(" ") || (error.words?.[language.value] ?? t.errors[error.code] ?? error.message);
}

/** What the server has worded in every language, such as a flow's fault, in the reader's. */
export function inWords({ message, words }: { message: string; words: Record<string, string> }): string {
  return words[language.value] ?? message;
}

export function accepted<T>(ack: Ack<T>): T {
  if (!ack.ok) throw new Failure(ack.error.code, ack.error.message, ack.error.fields, ack.error.words);
  return ack;
}
