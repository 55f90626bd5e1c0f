/** The cards of a flow that is being edited. */
import { reasonName, teamName } from "../../text/names";
import { outcomeName, typeName } from "../nodeNames";
import { s } from "../text";
import { type Card, type Port, reachable } from "./cards";
import { inWords } from "./conditions";
import { isRow, type Row, rowOf, textOf } from "./data";
import { END, exitsOf, FAILURE, isOptional, nodeOf, nodesOf, type Sketch, START, targetsIn } from "./edits";
import type { Fault } from "./faults";
import type { Vocabulary } from "./vocabulary";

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
