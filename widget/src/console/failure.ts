import type { Ack } from "../core/calls";
import { t } from "./text/catalogue";

/** A refusal by the server, or `offline` or `timeout` when no answer came. */
export class Failure extends Error {
  constructor(
    readonly code: string,
    message = code,
  ) {
    super(message);
  }
}

export function hasCode(error: unknown, ...codes: string[]): boolean {
  return error instanceof Failure && codes.includes(error.code);
}

/** Our own words for a known code, else the server's. */
export function explain(error: unknown): string {
  return error instanceof Failure ? (t.errors[error.code] ?? error.message) : t.unexpected;
}

export function accepted<T>(ack: Ack<T>): T {
  if (!ack.ok) throw new Failure(ack.error.code, ack.error.message);
  return ack;
}
