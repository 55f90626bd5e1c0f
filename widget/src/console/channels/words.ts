import { type Language, language } from "../preferences";
import { catalogue } from "../text/catalogue";
import { en } from "./en";
import { zh } from "./zh";

export const w = catalogue({ en, zh });

/** Of words that the server gives in each language. */
export function worded(wording: Partial<Record<Language, string>> | undefined): string {
  return wording?.[language.value] ?? "";
}
