import { effect, signal, type Signal } from "@preact/signals";
import { recall, remember } from "./storage";

export type Language = "zh" | "en";
export type Theme = "system" | "light" | "dark";

function preference<T>(key: string, fallback: T, allowed: readonly T[]): Signal<T> {
  const stored = recall(key);
  const chosen = signal(allowed.find((value) => value === stored) ?? fallback);
  effect(() => {
    remember(key, chosen.value === fallback ? undefined : chosen.value);
  });
  return chosen;
}

export const language = preference<Language>("language", navigator.language.startsWith("zh") ? "zh" : "en", [
  "zh",
  "en",
]);
export const theme = preference<Theme>("theme", "system", ["system", "light", "dark"]);
export const sound = preference("sound", true, [true, false]);
export const desktopNotices = preference("notices", false, [true, false]);
export const singleKeys = preference("single-keys", true, [true, false]);

/** The tag for `Intl`, which keeps the browser's region when it fits the chosen language. */
export function locale(): string {
  if (language.value === "zh") return "zh-CN";
  return /^en(-[A-Z]{2})?$/.test(navigator.language) ? navigator.language : "en";
}

const DARK = matchMedia("(prefers-color-scheme: dark)");
const systemIsDark = signal(DARK.matches);
DARK.addEventListener("change", () => (systemIsDark.value = DARK.matches));

effect(() => {
  document.documentElement.lang = locale();
  document.documentElement.dataset.theme =
    theme.value !== "system" ? theme.value : systemIsDark.value ? "dark" : "light";
});
