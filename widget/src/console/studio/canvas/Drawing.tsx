/** A stored flow to look at, with a turn's path lit. */
import { ReactFlowProvider } from "@xyflow/react";
import { useMemo, useState } from "preact/hooks";
import type { FlowGraph } from "../../../core/wire";
import { language } from "../../preferences";
import { Segments } from "../../ui/Segments";
import type { DrawingProps } from "../FlowDrawing";
import { nodeName, outcomeName, typeName } from "../nodeNames";
import { s } from "../text";
import { Board } from "./Board";
import { type Card, withPath } from "./cards";
import { DEFAULT, END } from "./edits";
import { laidOut } from "./layout";

function cardsOf({ nodes, edges, start }: FlowGraph): Card[] {
  const cards = nodes.map(({ name, type, label }): Card => {
    const own = edges.filter(({ source }) => source === name);
    const ports = [...new Set(own.map((edge) => edge.label))].map((outcome) => {
      const targets = own.filter((edge) => edge.label === outcome).map(({ target }) => target);
      return {
        outcome: outcome || DEFAULT,
        label: outcome ? outcomeName(outcome, type) : s.goesOn,
        targets: targets.filter((target) => target !== END),
        ends: targets.includes(END),
        parallel: targets.length > 1,
      };
    });
    return { name, type, title: nodeName(name, type, label), subtitle: typeName(type), ports };
  });
  return cards.toSorted((a, b) => Number(b.name === start) - Number(a.name === start));
}

export function Drawing({ graph, steps = [], selected, onSelect }: DrawingProps) {
  const [view, setView] = useState<"near" | "whole">("near");
  const [walked, setWalked] = useState<string>();
  const path = JSON.stringify(steps.map(({ node, decided }) => [node, decided]));
  const { cards, places, taken, near } = useMemo(() => {
    const all = withPath(cardsOf(graph), steps);
    const turn = (card: Card) => steps.findIndex(({ node }) => node === card.name);
    const taken = all.filter((card) => card.taken).toSorted((a, b) => turn(a) - turn(b));
    const near = taken.length > 0 && view === "near";
    const cards = near ? taken.map((card) => ({ ...card, ports: card.ports.filter((port) => port.taken) })) : all;
    return { cards, places: laidOut(cards, near), taken, near };
  }, [graph, path, view, language.value]);

  function select(name: string | undefined) {
    const node = graph.nodes.find((one) => one.name === name);
    if (onSelect && node) onSelect(node);
    else setWalked(name);
  }

  return (
    <div class="drawing" style={{ "--rows": near ? taken.length : 0 }}>
      {taken.length > 0 && <Segments label={s.drawingShows} options={s.drawings} value={view} onChange={setView} />}
      <ReactFlowProvider key={near}>
        <Board
          label={taken.length ? s.pathTaken(taken.map(({ title }) => title).join(" → ")) : s.drawingOf(graph.name)}
          cards={cards}
          places={places}
          slim={near}
          selected={onSelect ? selected : walked}
          onSelect={select}
          scene={path}
        />
      </ReactFlowProvider>
    </div>
  );
}
