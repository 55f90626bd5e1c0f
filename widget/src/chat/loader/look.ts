import type * as wire from "../../core/wire";
import type { Look } from "../host";

export type Overrides = Record<string, string | undefined>;

/** The tag's attributes win over the server's settings. */
export function chooseLook(given: Overrides, pageLanguage: string, config?: wire.WidgetConfig): Look {
  const language = /^zh/i.test(given.locale || pageLanguage || navigator.language) ? "zh" : "en";
  const suggestions = given.suggestions?.split("|") ?? config?.suggestions[language] ?? [];
  return {
    language,
    theme: given.theme || "auto",
    position: given.position || config?.position || "right",
    color: given.color || config?.color || "",
    title: given.title || config?.title[language],
    avatar: given.avatar || config?.avatar,
    greeting: given.greeting ?? config?.greeting[language],
    suggestions: suggestions.map((text) => text.trim()).filter(Boolean),
  };
}

export async function fetchConfig(base: URL, page: string): Promise<wire.WidgetConfig | undefined> {
  try {
    // Every page view asks, so the query and the fragment, which may hold secrets, stay behind.
    const query = new URLSearchParams({ page: page.replace(/[?#].*/, "").slice(0, 2000) });
    const response = await fetch(new URL(`api/v1/widget?${query.toString()}`, base));
    if (response.ok) return (await response.json()) as wire.WidgetConfig;
  } catch {
    console.warn(`Kefu: cannot reach ${base.href}. Is ${location.origin} in allowed_origins?`);
  }
}
