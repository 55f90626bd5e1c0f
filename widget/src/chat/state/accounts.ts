import { caller, connectErrorCode, openSocket } from "../../core/calls";
import type * as wire from "../../core/wire";
import type { Host } from "../host";
import { hasSpoken } from "../loader/visitors";

/** Someone who signs in halfway through a conversation keeps it. A guest who said nothing brings only a draft. */
export function inheritFromGuest({ shelf, visitor }: Host): void {
  const guest = shelf.of("");
  // It counted another session's messages.
  if (hasSpoken(guest)) shelf.of(visitor.user).set("seen", undefined);
  for (const key of hasSpoken(guest) ? guest.keys() : guest.keys().filter((name) => name === "draft")) {
    shelf.of(visitor.user).set(key, guest.get(key));
    guest.set(key, undefined);
  }
}

/** A link's identity inherits nothing until the customer says that the guest was them. */
export function mayInherit({ shelf, visitor }: Host): boolean {
  return !!visitor.user && !visitor.inherits && hasSpoken(shelf.of(""));
}

/** Tells the server of the tokens that `Kefu.logout()` set aside. One that cannot be told now is tried on a later page. */
export function revokeTokens(host: Host, tried: Set<string>): void {
  const shelf = host.shelf.within("revoke");
  for (const key of shelf.keys()) {
    const token = shelf.get<string>(key);
    if (!token || tried.has(token)) continue;
    tried.add(token);
    const socket = openSocket(host.base, "/chat", (): wire.ChatAuth => ({ token, tail: 1 }));
    const finish = (revoked: boolean) => {
      if (revoked) shelf.set(key, undefined);
      socket.disconnect();
    };
    socket.on("connect_error", (error) => finish(connectErrorCode(error) === "bad_token"));
    socket.on("session", async () => finish((await caller<wire.ChatCalls>(socket)("logout", {})).ok));
  }
}
