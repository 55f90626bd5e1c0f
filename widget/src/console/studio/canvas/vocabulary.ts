/** What a flow's forms can choose from, in the reader's language. */
import type { Palette, PaletteFact } from "../../../core/wire";
import { language } from "../../preferences";
import { t } from "../../text/catalogue";
import { teamName } from "../../text/names";
import { titleOf } from "../flow/useFlow";
import { factName, nodeName, valueName } from "../nodeNames";
import { isRow, listOf, type Row, rowOf, textOf, type Value } from "./data";
import { nodeOf, nodesOf } from "./edits";

export type Choices = [value: string, name: string][];
export type Fact = Pick<PaletteFact, "name" | "kind"> & { title: string; values: Choices };

export const LANGUAGES = ["zh", "en"] as const;

export class Vocabulary {
  readonly facts: Fact[];

  constructor(
    readonly palette: Palette,
    private readonly data: Row,
  ) {
    const details = this.choices("details").map(([name, title]): Fact => {
      return { name: `details.${name}`, kind: "text", title: `${factName("details")}: ${title}`, values: [] };
    });
    const listed = palette.facts.filter(({ name }) => name !== "details");
    this.facts = [
      ...listed.map((fact) => ({ ...fact, title: factName(fact.name), values: this.values(fact) })),
      ...details,
    ];
  }

  /** A text's words by language, if it is the key of some. */
  shared(text: Value): Record<string, string> | undefined {
    if (typeof text !== "string") return undefined;
    const found = LANGUAGES.map(
      (one) => [one, textOf(rowOf(rowOf(this.data.texts)[one])[text] ?? this.palette.texts[one]?.[text])] as const,
    );
    return found.some(([, words]) => words) && text.includes(".") ? Object.fromEntries(found) : undefined;
  }

  byLanguage(text: Value): Record<string, string> {
    if (isRow(text)) return Object.fromEntries(Object.entries(text).map(([one, words]) => [one, textOf(words)]));
    const words = textOf(text);
    return this.shared(text) ?? (words ? { [/\p{Script=Han}/u.test(words) ? "zh" : "en"]: words } : {});
  }

  words(text: Value): string {
    const all = this.byLanguage(text);
    return all[language.value] || (Object.values(all).find(Boolean) ?? "");
  }

  nodeTitle(name: string): string {
    return nodeName(name, textOf(nodeOf(this.data, name).type), this.byLanguage(rowOf(this.data.labels)[name]));
  }

  choices(list: string): Choices {
    const usual = this.palette.choices[list] ?? [];
    switch (list) {
      case "nodes":
        return Object.keys(nodesOf(this.data))
          .map((name): Choices[number] => [name, this.nodeTitle(name)])
          .toSorted((a, b) => a[1].localeCompare(b[1], language.value));
      case "details":
        return this.titled("details", "label");
      case "teams":
        return listOf(this.data.teams ?? usual).map((team) => [textOf(team), teamName(textOf(team))]);
      case "reasons":
        return Object.entries(t.reasons);
      default:
        return usual.map((name) => [name, name]);
    }
  }

  private titled(table: string, field: string): Choices {
    return Object.entries(rowOf(this.data[table])).map(([name, row]) => {
      const words = this.words(rowOf(row)[field]);
      return [name, titleOf({ name, title: words ? { [language.value]: words } : {} })];
    });
  }

  private values({ name, values = [] }: PaletteFact): Choices {
    if (name === "request") return this.titled("requests", "title");
    const own = name === "intent" ? this.titled("intents", "title").filter(([one]) => !values.includes(one)) : [];
    return [...values.map((one): Choices[number] => [one, valueName(name, one)]), ...own];
  }
}
