import { signal } from "@preact/signals";
import type { Conversation, TicketForms } from "../../core/wire";
import { language } from "../preferences";
import { named, t } from "./catalogue";

export function customerName(row: Pick<Conversation, "session_id" | "customer_name">): string {
  return row.customer_name || t.visitor(row.session_id.slice(-4).toUpperCase());
}

export const teamName = (team: string) => named(t.teamNames, team);
export const reasonName = (reason: string) => named(t.reasons, reason);

/** The live flow's words for its details. */
export const flowLabels = signal<TicketForms["labels"]>({});

const missed = new Set<string>();
/** `reload` is called once for each detail with no label, which may have been published since they were loaded. */
export const labelSource: { reload?: () => void } = {};

export function detailName(key: string): string {
  if (!flowLabels.value[key] && !(key in t.detailNames) && !missed.has(key)) {
    missed.add(key);
    labelSource.reload?.();
  }
  // In a summary, `amount` may be the order's price and not what was asked for.
  return (key !== "amount" && flowLabels.value[key]?.[language.value]) || named(t.detailNames, key);
}

export function namedDetails(details: Record<string, string>): [string, string][] {
  return Object.entries(details).map(([key, value]) => [detailName(key), value]);
}

/** A ticket's details and the sum at stake, which is left out where the details already state it. */
export function detailsAndAmount(details: Record<string, string>, amount: string | undefined): [string, string][] {
  const stated = amount === undefined || Number(details.amount?.replace(/[^\d.]/g, "")) === Number(amount);
  return stated ? namedDetails(details) : [...namedDetails(details), [t.amountAtStake, amount]];
}
