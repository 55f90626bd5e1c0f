import type * as wire from "../../core/wire";
import type { Visitor } from "../host";
import type { SavedSession, Shelf } from "../shelf";

/** The `sub` only picks a shelf. The server checks the signature. */
export function visitorOf(jwt: string, inherits: boolean): Visitor | undefined {
  try {
    const claims = atob(jwt.split(".")[1]!.replace(/-/g, "+").replace(/_/g, "/"));
    const { sub } = JSON.parse(claims) as { sub?: string | number };
    return sub ? { user: `${sub}`, jwt, inherits } : undefined;
  } catch {
    return undefined;
  }
}

/** Clears everyone's shelf. Tokens wait under `revoke/` until the server has been told, even across a page load. */
export function forgetEveryone(shelf: Shelf): void {
  // First, so that other tabs drop their identity before they miss their session.
  shelf.set("logout", Math.random());
  for (const key of shelf.keys().filter((name) => name.startsWith("user:"))) {
    const session = key.endsWith("/session") && shelf.get<SavedSession>(key);
    if (session) shelf.set(`revoke/${session.id}`, session.token);
    shelf.set(key, undefined);
  }
}

/** Whether the app has work to do behind a closed panel: replies to count, messages to send, tokens to revoke. */
export function hasBusiness(shelf: Shelf, visitor: Visitor): boolean {
  return hasSpoken(shelf.of(visitor.user)) || shelf.within("revoke").keys().length > 0;
}

/** A device that the customer has not chatted on asks whether replies await them, which needs no session. */
export async function hasUnread(base: URL, jwt: string): Promise<boolean> {
  try {
    const request = { method: "POST", body: JSON.stringify({ identity: jwt }) };
    const response = await fetch(new URL("api/v1/widget/unread", base), request);
    return ((await response.json()) as wire.Unread).count > 0;
  } catch {
    return false;
  }
}

export function hasSpoken(own: Shelf): boolean {
  return !!own.get("spoke");
}
