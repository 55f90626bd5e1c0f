/** The playground's conversation. It is kept while the lead goes away to edit something. */
import { effect, signal } from "@preact/signals";
import type { TrialCustomer, TrialMove, TrialStarted, TrialTurn } from "../../../core/wire";
import { api } from "../../http";
import { language } from "../../preferences";
import { token } from "../../session";
import { reworded } from "../draft";

interface Rehearsal {
  target: "draft" | "live";
  customer: TrialCustomer;
  id?: string;
  played: { move: TrialMove; turn: TrialTurn }[];
  /** A move whose outcome has not come yet. */
  pending?: TrialMove;
}

const FIRST: Rehearsal = { target: "draft", customer: {}, played: [] };
export const rehearsal = signal(FIRST);

// It may show a real customer's orders, so it ends with the sign-in.
effect(() => {
  if (!token.value) rehearsal.value = FIRST;
});

export function startOver(changes: Partial<Pick<Rehearsal, "target" | "customer">> = {}): void {
  const { target, customer } = rehearsal.peek();
  rehearsal.value = { target, customer, played: [], ...changes };
}

/** Puts the customer on a channel or a page. If they are there already, their conversation goes on. */
export function goTo({ channel = "web", page = "" }: Pick<TrialCustomer, "channel" | "page">): void {
  const { customer } = rehearsal.peek();
  if (channel !== (customer.channel ?? "web") || page !== (customer.page ?? ""))
    startOver({ customer: { ...customer, channel, page } });
}

/** A page that the server cannot read is refused now, while it can still be corrected. */
export async function playAs(customer: TrialCustomer): Promise<void> {
  if (customer.page) await api.post("playgrounds", { customer });
  startOver({ customer });
}

export async function make(move: TrialMove): Promise<void> {
  const before = rehearsal.peek();
  if (before.pending) return;
  const waiting = (rehearsal.value = { ...before, pending: move });
  let after = before;
  try {
    const start = { target: before.target, customer: { ...before.customer, locale: language.peek() } };
    const id = before.id ?? (await api.post<TrialStarted>("playgrounds", start)).id;
    const turn = await api.post<TrialTurn>(`playgrounds/${id}/moves`, move).catch(reworded);
    after = { ...before, id, played: [...before.played, { move, turn }] };
  } finally {
    // Unless it was started over meanwhile.
    if (rehearsal.peek() === waiting) rehearsal.value = after;
  }
}
