/** A customer's values as people read and type them. */
import type { CustomerIdentity, CustomerSummary } from "../../core/wire";
import { href } from "../route";
import { named, t } from "../text/catalogue";
import { customerName } from "../text/names";

export const SEARCH_DELAY_MS = 250;

export const customerHref = (id: string) => href("customers", id);
export const customerPath = (id: string) => `customers/${encodeURIComponent(id)}`;

export function identityName({ id, name, handle }: CustomerIdentity): string {
  return customerName({ session_id: id, customer_name: name ?? handle });
}

export const recordName = ({ name, identities }: CustomerSummary) => name ?? identityName(identities[0]!);

export const allContacts = ({ contacts, given_contacts }: CustomerSummary) => [
  ...new Set([...contacts, ...given_contacts]),
];

export function channelsOf({ identities }: CustomerSummary): string {
  return [...new Set(identities.map(({ channel }) => named(t.channels, channel)))].join(t.comma);
}

export function linesIn(typed: string): string[] {
  return typed
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}
