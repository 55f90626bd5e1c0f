/** A flow's nodes, outcomes and facts in the reader's language. */
import type { FlowGraph, JsonValue, TraceStep } from "../../core/wire";
import { w } from "../insight/text";
import { language } from "../preferences";
import { named, t } from "../text/catalogue";
import { s } from "./text";

export const typeName = (type: string) => named(s.nodeTypes, type);
export const factName = (fact: string) => named(s.factNames, fact);

/** One of the fixed values of a fact or a parameter. Any other is left as it is. */
export function valueName(of: string, value: string): string {
  const tables = new Map<string, Record<string, string>>([
    ["intent", w.intentNames],
    ["sentiment", t.sentiments],
    ["tier", t.tiers],
    ["order.state", t.orderStatuses],
    ["ticket.status", t.ticketStatuses],
  ]);
  return s.valueNames[`${of}.${value}`] ?? named(tables.get(of) ?? {}, value);
}

/** The lead's own label, else a shipped node's name. The canvas calls new nodes `reply_1`, `reply_2` and so on. */
export function nodeName(name: string, type: string, label?: Record<string, string>): string {
  const own = label && (label[language.value] || Object.values(label).find(Boolean));
  if (own) return own;
  const number = name.startsWith(`${type}_`) && /^\d+$/.exec(name.slice(type.length + 1));
  return number ? `${typeName(type)} ${number[0]}` : named(s.nodeNames, name);
}

export function outcomeName(outcome: string, type: string): string {
  if (type !== "condition" || outcome === "default" || outcome === "on_failure") return named(s.outcomeNames, outcome);
  const number = /^case_(\d+)$/.exec(outcome)?.[1];
  return number ? s.numberedCase(number) : named(s.caseNames, outcome);
}

/** Empty for a step that is no node of the flow, such as reading the message. */
export function stepName({ node, type, ticket_id }: TraceStep, graph: FlowGraph | undefined): string {
  const drawn = graph?.nodes.find((one) => one.name === node && one.type === type);
  return drawn || (ticket_id && Object.hasOwn(s.nodeNames, node)) || node !== type
    ? nodeName(node, type, drawn?.label)
    : "";
}

/** A step's `decided` is an outcome, or a word such as `failed` and then its cause. */
export function stepOutcome({ type, decided = "", awaits }: TraceStep): string {
  if (awaits) return named(s.waitNames, awaits);
  if (type === "understand") return named(w.intentNames, decided);
  if (type === "interpret") return decided.replace(/\w+/g, (command) => named(w.commands, command));
  const [outcome = "", ...cause] = decided.split(": ");
  return [outcomeName(outcome, cause.length ? "" : type), ...cause].join(": ");
}

/** What a step read, with its facts named. */
export function stepFacts(read: Record<string, JsonValue>): Record<string, JsonValue> {
  function worded(name: string, value: JsonValue) {
    if (name === "text" || (typeof value !== "string" && typeof value !== "boolean")) return value;
    return named(s.truths, valueName(name, String(value)));
  }
  return Object.fromEntries(Object.entries(read).map(([name, value]) => [factName(name), worded(name, value)]));
}
