/** A flow's faults by node, in the names that the canvas shows. */
import type { FlowView } from "../../../core/wire";
import { language } from "../../preferences";
import { named } from "../../text/catalogue";
import { outcomeName } from "../nodeNames";
import { isUnfinished } from "./conditions";
import { type Row, rowOf, textOf } from "./data";
import { DEFAULT, exitsOf, isOptional, nodeOf, nodesOf, type Sketch, START, targetOf, typeOf } from "./edits";
import { c } from "./text";
import type { Vocabulary } from "./vocabulary";

export interface Fault {
  /** Missing for a fault elsewhere in the flow. */
  node: string | undefined;
  message: string;
  /** The flow can be saved with it. */
  warning?: boolean;
}

/** Cases that the server would take, though they were never filled in. */
export function unfinishedIn(data: Row): Fault[] {
  return Object.keys(nodesOf(data)).flatMap((node) => {
    const { type, cases } = nodeOf(data, node);
    const found = Object.entries(type === "condition" ? rowOf(cases) : {}).filter(([, one]) => isUnfinished(one));
    return found.map(([name]) => ({ node, message: c.unfinished(outcomeName(name, "condition")) }));
  });
}

/** The server looks at edges only once every node's parameters are sound, and says how to mend them in the text. */
function openIn(sketch: Sketch): Fault[] {
  return Object.keys(nodesOf(sketch.data)).flatMap((node) => {
    if (targetOf(sketch, { node, outcome: DEFAULT })) return [];
    const open = exitsOf(sketch, node).filter(([outcome, to]) => !to && !isOptional(sketch, { node, outcome }));
    const names = open.map(([outcome]) => outcomeName(outcome, textOf(nodeOf(sketch.data, node).type)));
    return names.length ? [{ node, message: c.openOutcomes(names) }] : [];
  });
}

/** The check quotes nodes by their keys, and parameters by paths such as `nodes.reply_1.say`. */
function reworded(message: string, node: string, sketch: Sketch, vocabulary: Vocabulary): string {
  const [inside, type] = [`nodes.${node}.`, typeOf(sketch, node)];
  function part(key: string, index: number, path: string[]) {
    if (index === 1 && (path[0] === "next" || path[0] === "cases")) return outcomeName(key, type?.name ?? "");
    if (/^\d+$/.test(key)) return String(Number(key) + 1);
    if (key === "next") return c.outcomes;
    return type?.built_in || path[0] === "next" ? named(c.parameters, key) : key;
  }
  return message.replace(/`([^`]+)`/g, (whole, code: string) => {
    if (code.startsWith(inside)) return c.quoted(code.slice(inside.length).split(".").map(part).join(" · "));
    if (code === "max_visits") return c.quoted(named(c.parameters, code));
    return code === node ? c.quoted(vocabulary.nodeTitle(node)) : whole;
  });
}

export function faultsIn(sketch: Sketch, vocabulary: Vocabulary, view: FlowView): Fault[] {
  const { problems, warnings = [] } = view;
  const unfinished = unfinishedIn(sketch.data);
  const doubts = warnings.filter(({ path }) => path[0] === "nodes" && !unfinished.some(({ node }) => node === path[1]));
  const open = problems.length ? openIn(sketch) : [];
  const checked = [...problems, ...doubts].flatMap(({ path, words, message: english }): Fault[] => {
    const [[table, name, field = "next"], message] = [path, words[language.value] ?? english];
    if (table !== "nodes" || name === undefined) return [{ node: table === "start" ? START : undefined, message }];
    const node = String(name);
    const said = path.length <= 3 && field === "next" && open.some((fault) => fault.node === node);
    // The check may be of the text before a node was deleted.
    if (said || !Object.hasOwn(nodesOf(sketch.data), node)) return [];
    return [{ node, message: reworded(message, node, sketch, vocabulary), warning: !problems.length }];
  });
  return [...unfinished, ...checked, ...open];
}
