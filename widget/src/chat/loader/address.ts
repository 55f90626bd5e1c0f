// What `/chat` takes from its address.
import type { Overrides } from "./look";

interface Kept {
  identity: string;
  /** The fragment that stands for it. */
  mark: string;
  /** The latest logout that it knows of. */
  logout: unknown;
}

const KEY = "kefu:identity";

export function readQuery(): Overrides {
  const given: Overrides = Object.fromEntries(new URLSearchParams(location.search));
  // Anybody can write a link, and must not be able to put words in the shop's mouth with it.
  if (!given.preview) delete given.greeting;
  return given;
}

/**
 * Moves an identity out of the address, which gets copied and shared, and leaves a mark that means it in this tab only.
 * The mark outlives even a reload that fails. A tab keeps one identity, so Back never finds an earlier customer.
 */
export function readIdentity(logout: unknown): string | undefined {
  const identity = new URLSearchParams(location.hash.slice(1)).get("identity");
  if (identity) {
    const mark = `#${Math.random().toString(36).slice(2)}`;
    history.replaceState(null, "", mark);
    keepIdentity({ identity, mark, logout });
  }
  let kept = history.state as Kept | null;
  try {
    kept ??= JSON.parse(sessionStorage.getItem(KEY) ?? "null") as Kept | null;
  } catch {
    // Then it is in the history entry, or nowhere.
  }
  if (kept?.mark === location.hash && kept.logout === logout) return kept.identity;
  keepIdentity(null);
}

export function keepIdentity(kept: Kept | null): void {
  try {
    sessionStorage.setItem(KEY, JSON.stringify(kept));
  } catch {
    // Android's web views come with storage turned off.
    history.replaceState(kept, "");
  }
}
