import type { Conversation } from "../../shared/wire";
import { named, t } from "./catalogue";

export function customerName(row: Pick<Conversation, "session_id" | "customer_name">): string {
  return row.customer_name || t.visitor(row.session_id.slice(-4).toUpperCase());
}

export const teamName = (team: string) => named(t.teamNames, team);
export const reasonName = (reason: string) => named(t.reasons, reason);

export function namedDetails(details: Record<string, string>): [string, string][] {
  return Object.entries(details).map(([key, value]) => [named(t.detailNames, key), value]);
}
