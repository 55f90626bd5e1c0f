import { signal } from "@preact/signals";
import { recall, remember, whenAnotherTabChanges } from "./storage";

function stored(): string | undefined {
  const value = recall("token");
  return typeof value === "string" ? value : undefined;
}

export const token = signal(stored());
/** Whether the server, and not the user, ended the last sign-in. */
export const expired = signal(false);

whenAnotherTabChanges("token", () => (token.value = stored()));

export function setToken(value: string | undefined): void {
  remember("token", value);
  expired.value = false;
  token.value = value;
}

/** A late refusal of an earlier token must not end the present sign-in. */
export function tokenRefused(refused: string | undefined): void {
  if (refused === undefined || refused !== token.peek()) return;
  setToken(undefined);
  expired.value = true;
}
