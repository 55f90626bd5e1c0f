/** Routes live in the hash, `#/page/part/part?key=value`, so the console works under any path prefix. */
import { signal } from "@preact/signals";

export interface Route {
  page: string;
  parts: string[];
  query: URLSearchParams;
}

function read(): Route {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  try {
    const [page = "", ...parts] = path.split("/").filter(Boolean).map(decodeURIComponent);
    return { page, parts, query: new URLSearchParams(query) };
  } catch {
    return { page: path, parts: [], query: new URLSearchParams() };
  }
}

export const route = signal(read());

interface Guard {
  holds: () => boolean;
  ask: () => void;
}

const guards = new Set<Guard>();
const objector = () => [...guards].findLast(({ holds }) => holds());

/** While it holds, Back and a reload do not leave the page unasked. Gives the function that removes it. */
export function guardLeaving(guard: Guard): () => void {
  guards.add(guard);
  return () => void guards.delete(guard);
}

addEventListener("beforeunload", (event) => objector() && event.preventDefault());
addEventListener("hashchange", ({ oldURL }) => {
  const guard = objector();
  if (!guard) return void (route.value = read());
  history.pushState(null, "", oldURL);
  guard.ask();
});

export function href(...parts: string[]): string {
  return `#/${parts.map(encodeURIComponent).join("/")}`;
}

/** With `replace`, the Back button skips the place that is left. */
export function go(address: string, { replace = false } = {}): void {
  if (replace) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  route.value = read();
}

/** Leads on from a page, unless the user has just left it: `route` hears of that a moment later. */
export function redirect(from: string, address: string): void {
  if (read().page === from) go(address, { replace: true });
}
