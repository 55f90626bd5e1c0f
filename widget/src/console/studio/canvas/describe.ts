/** The cards of a flow that is being edited. */
import type { FlowProblem } from "../../../core/wire";
import { language } from "../../preferences";
import { reasonName, teamName } from "../../text/names";
import { outcomeName, typeName } from "../nodeNames";
import { s } from "../text";
import { type Card, type Port, reachable } from "./cards";
import { inWords, isUnfinished } from "./conditions";
import { isRow, type Row, rowOf, textOf } from "./data";
import { END, exitsOf, FAILURE, isOptional, nodeOf, nodesOf, type Sketch, START, targetsIn } from "./edits";
import { c } from "./text";
import type { Vocabulary } from "./vocabulary";

export interface Fault {
  /** Missing for a fault elsewhere in the flow. */
  node: string | undefined;
  message: string;
}

export function faultsIn(data: Row, problems: FlowProblem[]): Fault[] {
  const checked = problems.map(({ path: [table, name], words, message }) => ({
    node: table === "start" ? START : table === "nodes" && name !== undefined ? String(name) : undefined,
    message: words[language.value] ?? message,
  }));
  const unfinished = Object.keys(nodesOf(data)).flatMap((node) => {
    const { type, cases } = nodeOf(data, node);
    const found = Object.entries(type === "condition" ? rowOf(cases) : {}).filter(([, one]) => isUnfinished(one));
    return found.map(([name]) => ({ node, message: c.unfinished(outcomeName(name, "condition")) }));
  });
  // The check may be of the text before a node was deleted.
  return [...unfinished, ...checked].filter(
    ({ node }) => !node || node === START || Object.hasOwn(nodesOf(data), node),
  );
}

function summaryOf(node: Row, vocabulary: Vocabulary): string {
  if (node.type === "handoff")
    return node.team ? `${reasonName(textOf(node.reason))} · ${teamName(textOf(node.team))}` : "";
  return vocabulary.words(node.say) || textOf(node.tool);
}

/** A node's error outcome is shown when it has an edge, or when the node is selected. */
export function cardsOf(sketch: Sketch, vocabulary: Vocabulary, faults: Fault[], selected?: string): Card[] {
  const cards = [START, ...Object.keys(nodesOf(sketch.data))].map((name): Card => {
    const node = nodeOf(sketch.data, name);
    const type = textOf(node.type);
    const exits = exitsOf(sketch, name).filter(([outcome, to]) => outcome !== FAILURE || to || name === selected);
    const ports = exits.map(([outcome, target]): Port => {
      const unnamed = type === "condition" && /^case_\d+$/.test(outcome);
      const label = unnamed ? inWords(rowOf(node.cases)[outcome], vocabulary.facts) : exitName(name, outcome, type);
      return {
        outcome,
        label,
        targets: targetsIn(target),
        ends: target === END,
        parallel: isRow(target),
        optional: isOptional(sketch, { node: name, outcome }),
      };
    });
    return {
      name,
      type,
      title: name === START ? s.flowStarts : vocabulary.nodeTitle(name),
      subtitle: typeName(type),
      summary: summaryOf(node, vocabulary),
      ports,
      faults: faults.filter((fault) => fault.node === name).map(({ message }) => message),
    };
  });
  const reached = reachable(cards, START);
  return cards.map((card) => ({ ...card, unreachable: !reached.has(card.name) }));
}

export const exitName = (node: string, outcome: string, type: string) =>
  node === START ? s.goesOn : outcomeName(outcome, type);
