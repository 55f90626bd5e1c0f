import { type Language, language } from "../preferences";
import { en } from "./en";
import { zh } from "./zh";

/** Words in the chosen language. A component that reads one is drawn again when the language changes. */
export function catalogue<T extends object>(words: Record<Language, T>): T {
  return new Proxy(words.en, { get: (_, key) => words[language.value][key as keyof T] });
}

export const t = catalogue({ en, zh });

/** The name for a code, or the code itself where a shop has made up its own. */
export function named(names: Record<string, string>, code: string): string {
  return (Object.hasOwn(names, code) && names[code]) || code;
}
