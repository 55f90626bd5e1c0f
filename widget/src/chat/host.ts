// What the small loader, which every page view pays for, shares with the app that it fetches on demand.
import type * as wire from "../core/wire";
import type { Shelf } from "./shelf";

export type Language = "zh" | "en";

export interface Look {
  language: Language;
  theme: string;
  position: string;
  color: string;
  title?: string;
  avatar?: string;
  greeting?: string;
  suggestions: string[];
}

/** A new object means another person, or the same guest starting afresh. */
export interface Visitor {
  /** The identity's `sub`; empty for a guest. */
  user: string;
  jwt?: string;
  /** Whether a conversation begun as a guest becomes this user's. */
  inherits?: boolean;
}

export interface PublicEvents {
  open: undefined;
  close: undefined;
  message: Pick<wire.Message, "seq" | "role" | "kind" | "text">;
  unread: { count: number };
  status: wire.Status;
  error: wire.Error;
}

export interface Host {
  readonly base: URL;
  readonly shelf: Shelf;
  /** Where the app draws. */
  readonly stage: HTMLElement;
  /** The chat is the whole page, not a panel on someone else's. */
  readonly page: boolean;
  /** Shows the look, and opens no session. */
  readonly preview: boolean;
  look: Look;
  open: boolean;
  /** False when the panel is open only because it was before a reload. */
  takeFocus: boolean;
  visitor: Visitor;
  context: Record<string, unknown>;
  /** What `Kefu.ask()` was given, until the app sends it. */
  question?: string;
  addStyle(css: string): void;
  setOpen(open: boolean, byCustomer?: boolean): void;
  setUnread(count: number): void;
  become(visitor: Visitor): void;
  emit<Name extends keyof PublicEvents>(name: Name, payload: PublicEvents[Name]): void;
}

export interface App {
  /** Something in the host, or in storage, has changed. */
  update(): void;
  destroy(): void;
}

/** The app hands itself to the loader on its own script element, which needs no second global. */
export type AppScript = HTMLScriptElement & { mount?: (host: Host) => App };

/** Where the panel fills the screen. The stylesheets repeat it. */
export const SMALL_SCREEN = "(max-width: 480px), (max-height: 480px)";
