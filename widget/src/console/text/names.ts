import type { Conversation } from "../../core/wire";
import { named, t } from "./catalogue";

export function customerName(row: Pick<Conversation, "session_id" | "customer_name">): string {
  return row.customer_name || t.visitor(row.session_id.slice(-4).toUpperCase());
}

export const teamName = (team: string) => named(t.teamNames, team);
export const reasonName = (reason: string) => named(t.reasons, reason);

export function namedDetails(details: Record<string, string>): [string, string][] {
  return Object.entries(details).map(([key, value]) => [named(t.detailNames, key), value]);
}

/** A ticket's details and the sum at stake, which is left out where the details already state it. */
export function detailsAndAmount(details: Record<string, string>, amount: string | undefined): [string, string][] {
  const stated = amount === undefined || Number(details.amount?.replace(/[^\d.]/g, "")) === Number(amount);
  return stated ? namedDetails(details) : [...namedDetails(details), [t.amountAtStake, amount]];
}
