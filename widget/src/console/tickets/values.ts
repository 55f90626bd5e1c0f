/** A ticket's values as people read and type them. */
import type { TicketView } from "../../core/wire";
import type { Desk } from "../desk/desk";
import { href } from "../route";
import { t } from "../text/catalogue";
import { detailsAndAmount, namedDetails } from "../text/names";
import { w } from "./text";

export const PRIORITIES = { low: 25, normal: 50, high: 75, urgent: 95 };
export type PriorityName = keyof typeof PRIORITIES;

export const ticketHref = (ticketId: string) => href("tickets", ticketId);
export const ticketPath = (ticketId: string) => `tickets/${encodeURIComponent(ticketId)}`;
export const newClientId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export function priorityName(priority: number): PriorityName {
  return priority >= 90 ? "urgent" : priority >= 70 ? "high" : priority > 30 ? "normal" : "low";
}

export function staffName(desk: Desk, id: string | undefined): string {
  return id ? (desk.queues.staff(id)?.display_name ?? t.agent) : w.nobody;
}

export const money = (amount: string) => Number(amount).toFixed(2);

/** Its details, and its amount under the name that fits how far it has come. */
export function ticketFacts({ details, amount, asked_amount, status, result }: TicketView): [string, string][] {
  if (!amount) return namedDetails(details);
  if (status === "review") return detailsAndAmount(details, amount);
  const others = namedDetails(Object.fromEntries(Object.entries(details).filter(([name]) => name !== "amount")));
  const granted = asked_amount || result === "approved" || result === "done";
  return [
    ...others,
    [w.askedAmount, asked_amount ? money(asked_amount) : ""],
    [granted ? w.approvedAmount : w.askedAmount, money(amount)],
  ];
}

export function tagsIn(typed: string): string[] {
  return typed
    .split(/[,，、]/)
    .map((tag) => tag.trim())
    .filter(Boolean);
}

/** For a `datetime-local` input, which knows only the browser's time zone. */
export function asLocalTime(at: number | undefined): string {
  if (at === undefined) return "";
  const offsetS = new Date(at * 1000).getTimezoneOffset() * 60;
  return new Date((at - offsetS) * 1000).toISOString().slice(0, 16);
}

export const fromLocalTime = (typed: string) => (typed ? new Date(typed).getTime() / 1000 : null);
