/** A flow's edges as the canvas sees them, and each edit as a function from one flow to the next. */
import type { PaletteType } from "../../../core/wire";
import {
  freeName,
  isRow,
  listOf,
  renamed,
  type Row,
  rowOf,
  same,
  textOf,
  unlessEmpty,
  type Value,
  withKey,
} from "./data";

export const END = "end";
export const DEFAULT = "default";
export const FAILURE = "on_failure";
/** Stands for the flow's `start`, as if it were a node with one outcome. */
export const START = "^";

/** One way out of a node. */
export interface Exit {
  node: string;
  outcome: string;
}

export interface Sketch {
  data: Row;
  types: PaletteType[];
  /** The server's word on nodes whose parameters decide their outcomes. */
  outcomes: Record<string, string[]>;
}

export const nodesOf = (data: Row) => rowOf(data.nodes);
export const nodeOf = (data: Row, name: string) => rowOf(nodesOf(data)[name]);
export const typeOf = ({ data, types }: Sketch, name: string) =>
  types.find((one) => one.name === nodeOf(data, name).type);
export const withNode = (data: Row, name: string, node: Value): Row => ({
  ...data,
  nodes: withKey(nodesOf(data), name, node),
});

/** The nodes that a target runs next. It is a name, `end`, or a parallel edge. */
export function targetsIn(target: Value): string[] {
  return (isRow(target) ? listOf(target.parallel) : [target]).map(textOf).filter((name) => name && name !== END);
}

/** An outcome that needs no edge, and that the default edge does not stand for. */
export const isOptional = (sketch: Sketch, { node, outcome }: Exit) =>
  outcome === FAILURE || !!typeOf(sketch, node)?.optional_outcomes.includes(outcome);

function written(sketch: Sketch, name: string): Row {
  const next = nodeOf(sketch.data, name).next ?? typeOf(sketch, name)?.next ?? {};
  return isRow(next) && !("parallel" in next) ? next : { [DEFAULT]: next };
}

function declared(sketch: Sketch, name: string): string[] {
  const node = nodeOf(sketch.data, name);
  if (node.type === "condition") return [...Object.keys(rowOf(node.cases)), DEFAULT];
  return (Object.hasOwn(sketch.outcomes, name) ? sketch.outcomes[name] : typeOf(sketch, name)?.outcomes) ?? [];
}

/** Whether the outcome shares the default edge when it has none. A condition's default is drawn as an outcome itself. */
const sharesDefault = (sketch: Sketch, exit: Exit) =>
  nodeOf(sketch.data, exit.node).type !== "condition" && !isOptional(sketch, exit);

/** Where each outcome leads. The error edge comes last. */
export function exitsOf(sketch: Sketch, name: string): [outcome: string, target: Value][] {
  if (name === START) return [[DEFAULT, sketch.data.start || undefined]];
  const [next, outcomes] = [written(sketch, name), declared(sketch, name)];
  const covers = outcomes.some((outcome) => !Object.hasOwn(next, outcome));
  const own = Object.keys(next).filter((key) => key !== DEFAULT || !covers);
  const exits = [...new Set([...outcomes, ...(typeOf(sketch, name)?.optional_outcomes ?? []), ...own])].map(
    (outcome): [string, Value] => {
      if (Object.hasOwn(next, outcome)) return [outcome, next[outcome]];
      return [outcome, sharesDefault(sketch, { node: name, outcome }) ? next[DEFAULT] : undefined];
    },
  );
  return [...exits, [FAILURE, nodeOf(sketch.data, name).on_failure ?? undefined]];
}

export const targetOf = (sketch: Sketch, { node, outcome }: Exit) =>
  exitsOf(sketch, node).find(([one]) => one === outcome)?.[1];

/** Undefined leaves the outcome open. No other outcome changes its way. */
export function connected(sketch: Sketch, exit: Exit, target: Value): Row {
  const [{ data }, { node: name, outcome }] = [sketch, exit];
  if (name === START) return { ...data, start: target ?? "" };
  const node = nodeOf(data, name);
  if (outcome === FAILURE) return withNode(data, name, withKey(node, FAILURE, target));
  let next = written(sketch, name);
  const [outcomes, shared] = [declared(sketch, name), sharesDefault(sketch, exit) ? next[DEFAULT] : undefined];
  const sharing = outcomes.filter((one) => !Object.hasOwn(next, one));
  if (shared !== undefined && target === undefined) {
    next = withKey({ ...next, ...Object.fromEntries(sharing.map((one) => [one, shared])) }, DEFAULT, undefined);
  }
  // The only outcome that is left for the default edge is written as that edge, as in `next: review`.
  const plain = sharesDefault(sketch, exit) && same(sharing, [outcome]) && (DEFAULT in next || outcomes.length === 1);
  next = withKey(next, plain ? DEFAULT : outcome, target);
  const short = same(Object.keys(next), [DEFAULT]) && !(isRow(node.next) && DEFAULT in node.next);
  return withNode(data, name, { ...node, next: short ? next[DEFAULT]! : next });
}

/** Puts `to` in the place of the branch `from`, or of the whole target where it has no branches. */
export function redirected(target: Value, from: string | undefined, to: string | undefined): Value {
  if (!isRow(target) || to === END) return to;
  const branches = targetsIn(target);
  const parallel = [...new Set(from ? branches.map((one) => (one === from ? to : one)) : [...branches, to])];
  const left = parallel.filter((one) => one !== undefined);
  return left.length > 1 || to ? { ...target, parallel: left } : left[0];
}

export const NEW_TEST = { text: { contains: [] } };

/** A new node. At an exit it takes over that exit's line, or the line to one of its branches. */
export function added(sketch: Sketch, type: PaletteType, at?: Exit, branch?: string): [name: string, data: Row] {
  const name = freeName(type.name, nodesOf(sketch.data));
  const before = at && targetOf(sketch, at);
  const onward = isRow(before) && branch ? branch : before;
  const node: Row = { type: type.name };
  if (type.name === "handoff") node.reason = "requested";
  if (type.name === "condition") {
    node.cases = { case_1: NEW_TEST };
    if (onward) node.next = { [DEFAULT]: onward };
  } else if (!unlessEmpty(type.next) && (onward || type.outcomes.length === 1)) node.next = onward ?? END;
  const data = withNode(sketch.data, name, node);
  return [name, at ? connected({ ...sketch, data }, at, branch ? redirected(before, branch, name) : name) : data];
}

/** Lines to the node go on to where it led, if that is one node. */
export function removed(sketch: Sketch, name: string): Row {
  const exits = exitsOf(sketch, name).filter(([outcome, target]) => outcome !== FAILURE && target !== undefined);
  const usual = exits.filter(([outcome]) => outcome === DEFAULT);
  const [first, ...others] = (usual.length ? usual : exits).map(([, target]) => target);
  const onward = others.every((other) => same(other, first)) && first !== END && first !== name ? first : undefined;
  const single = textOf(onward) || undefined;

  function without(target: Value): Value {
    if (!isRow(target)) return target === name ? onward : target;
    const joined = target.join === name ? { ...target, join: single ?? "" } : target;
    if (!targetsIn(joined).includes(name)) return joined;
    return redirected(joined, name, single === joined.join ? undefined : single);
  }

  const { data } = sketch;
  const nodes = Object.entries(withKey(nodesOf(data), name, undefined)).map(([other, node]) => {
    if (!isRow(node)) return [other, node] as const;
    const { next } = node;
    const byOutcome = isRow(next) && !("parallel" in next) ? next : undefined;
    let edges = byOutcome ?? without(next);
    for (const [outcome, target] of Object.entries(byOutcome ?? {}))
      edges = withKey(rowOf(edges), outcome, without(target));
    return [
      other,
      withKey(withKey(node, "next", edges), FAILURE, node[FAILURE] === name ? single : node[FAILURE]),
    ] as const;
  });
  const start = data.start === name ? { start: single ?? "" } : {};
  return labelled({ ...data, ...start, nodes: Object.fromEntries(nodes) }, name, undefined);
}

export function labelled(data: Row, name: string, label: Value): Row {
  return withKey(data, "labels", unlessEmpty(withKey(rowOf(data.labels), name, label)));
}

/** Renames a condition's case and its edge, or with no new name removes both. */
export function withCaseNamed(data: Row, name: string, from: string, to: string | undefined): Row {
  const node = nodeOf(data, name);
  const change = (row: Row) => (to === undefined ? withKey(row, from, undefined) : renamed(row, from, to));
  const next = isRow(node.next) && !("parallel" in node.next) ? change(node.next) : node.next;
  return withNode(data, name, withKey({ ...node, cases: change(rowOf(node.cases)) }, "next", next));
}
