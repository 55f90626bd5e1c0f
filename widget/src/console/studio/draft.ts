/** What the studio's pages share: the draft's summary, and calls whose refusals have the studio's own words. */
import { signal } from "@preact/signals";
import type { DraftSummary } from "../../core/wire";
import { Failure } from "../failure";
import { api } from "../http";
import { s } from "./text";

export const draft = signal<DraftSummary | undefined>(undefined);
let asked = 0;

export async function refreshDraft(): Promise<DraftSummary> {
  const mine = ++asked;
  const summary = await api.get<DraftSummary>("draft");
  if (mine === asked) draft.value = summary;
  return summary;
}

export const changeCount = ({ entries, words, flow, side_flows }: DraftSummary) =>
  entries + words + Number(flow) + side_flows;

/** A refusal that keeps its code for `refusedAs`, under words that `explain` leaves alone. */
class Reworded extends Failure {
  constructor(
    readonly original: string,
    words: string,
  ) {
    super("reworded", words);
  }
}

export function refusedAs(error: unknown, ...codes: string[]): boolean {
  return error instanceof Failure && codes.includes(error instanceof Reworded ? error.original : error.code);
}

export function reworded(error: unknown): never {
  if (!(error instanceof Failure) || error.words) throw error;
  const words = s.refusals[error.code];
  // The server puts the names that it speaks of in quotes.
  const names = [...error.message.matchAll(/"([^]*?)"/g)].map((found) => found[1] ?? "");
  throw words ? new Reworded(error.code, words(...names)) : error;
}

/** Any call that may change the draft or what is live. The summary follows, whatever the outcome. */
export function changing<T>(call: Promise<T>): Promise<T> {
  return call.catch(reworded).finally(() => refreshDraft().catch(() => undefined));
}
