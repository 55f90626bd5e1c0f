/** A condition as rows of fact, operator and value: all the rows of one alternative must hold. */
import type { JsonValue } from "../../../core/wire";
import { named } from "../../text/catalogue";
import { isRow, listOf, type Row, rowOf, textOf, type Value } from "./data";
import { c } from "./text";
import type { Fact } from "./vocabulary";

export interface Test {
  fact: string;
  operator: string;
  value: JsonValue;
}

export const OPERATORS: Record<Fact["kind"], string[]> = {
  text: ["contains", "is", "not", "present", "at_least", "below"],
  family: ["is", "not", "contains", "present", "at_least", "below"],
  number: ["at_least", "below", "is", "not", "present"],
  choice: ["is", "not", "present"],
  flag: ["is"],
};

export function testsIn(condition: Value): Test[][] {
  return listOf(condition).map((tests) =>
    Object.entries(rowOf(tests)).flatMap(([fact, test]) =>
      Object.entries(isRow(test) ? test : { is: test }).map(([operator, value]) => ({ fact, operator, value })),
    ),
  );
}

/** In the short form that a person would write. */
export function conditionOf(alternatives: Test[][]): JsonValue {
  const written = alternatives.map((tests): Row => {
    const facts = [...new Set(tests.map(({ fact }) => fact))].map((fact) => {
      const own = tests.filter((test) => test.fact === fact).map(({ operator, value }) => [operator, value] as const);
      return [fact, own.length === 1 && own[0]![0] === "is" ? own[0]![1] : Object.fromEntries(own)] as const;
    });
    return Object.fromEntries(facts);
  });
  return written.length === 1 ? written[0]! : written;
}

/** The server only warns of a test with no values, since older flows may have one. */
export const isUnfinished = (condition: Value) =>
  testsIn(condition).some((tests) => tests.some(({ value }) => Array.isArray(value) && !value.length));

/** The fact, or the family that it belongs to. */
export function factFor(name: string, facts: Fact[]): Fact {
  const family = (fact: Fact) => fact.kind === "family" && name.startsWith(`${fact.name}.`);
  return facts.find((fact) => fact.name === name || family(fact)) ?? { name, kind: "text", title: name, values: [] };
}

export function inWords(condition: Value, facts: Fact[]): string {
  function worded({ fact: name, operator, value }: Test) {
    const { title, kind, values } = factFor(name, facts);
    const said = listOf(value).map((one) =>
      typeof one === "boolean" ? (one ? c.yes : c.no) : named(Object.fromEntries(values), textOf(one)),
    );
    const test = kind === "flag" ? ":" : ` ${named(c.operators, operator)}`;
    return `${kind === "family" ? name : title}${test} ${said.join(", ") || "…"}`;
  }
  const joined = (parts: string[], word: string) => parts.join(` ${word.toLowerCase()} `);
  return joined(
    testsIn(condition).map((tests) => joined(tests.map(worded), c.and)),
    c.or,
  );
}
