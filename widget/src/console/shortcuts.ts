import { useLayoutEffect, useRef } from "preact/hooks";
import { isComposing } from "../core/enter";
import { singleKeys } from "./preferences";

/**
 * Each works with Alt held, also while typing. Those that change nothing also have a key of their own,
 * since a stray letter must never close a conversation.
 */
export const SHORTCUTS = {
  next: { code: "KeyJ", alone: "j" },
  previous: { code: "KeyK", alone: "k" },
  takeNext: { code: "KeyG" },
  claim: { code: "KeyC" },
  reply: { code: "KeyR", alone: "r" },
  note: { code: "KeyP", alone: "p" },
  transfer: { code: "KeyT" },
  release: { code: "KeyB" },
  close: { code: "KeyX" },
  details: { code: "KeyO", alone: "o" },
  search: { code: "KeyS", alone: "/" },
  away: { code: "KeyA" },
  help: { code: "Slash", alone: "?" },
} as const;

export type Shortcut = keyof typeof SHORTCUTS;

const ALT = /Mac|iPad/.test(navigator.userAgent) ? "⌥" : "Alt+";

export function keysFor(name: Shortcut): string {
  return ALT + SHORTCUTS[name].code.replace("Key", "").replace("Slash", "/");
}

function pressed(event: KeyboardEvent, keys: { code: string; alone?: string }): boolean {
  if (event.ctrlKey || event.metaKey || isComposing(event)) return false;
  // Holding a key may walk the list, but must not close one conversation after another.
  if (event.repeat && !keys.alone) return false;
  // By `code`, because on a Mac Alt changes the character.
  if (event.altKey) return event.code === keys.code && !event.shiftKey;
  const typing = event.target instanceof Element && event.target.matches("input, textarea, select");
  return singleKeys.value && !typing && event.key === keys.alone;
}

/** In force while the component is drawn, `action` is given, and no dialog is open. */
export function useShortcut(name: Shortcut | undefined, action: (() => unknown) | false | undefined): void {
  const latest = useRef(action);
  latest.current = action;
  useLayoutEffect(() => {
    if (!name) return;
    const keys = SHORTCUTS[name];
    function onKey(event: KeyboardEvent) {
      if (!latest.current || !pressed(event, keys) || document.querySelector("dialog[open]")) return;
      event.preventDefault();
      latest.current();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [name]);
}
