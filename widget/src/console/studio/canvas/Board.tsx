/** Cards and their lines, to pan, zoom and walk by keyboard. With `editing`, they can be moved and connected. */
import { Background, MarkerType, MiniMap, ReactFlow, useReactFlow } from "@xyflow/react";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import { studioIcons } from "../icons";
import { s } from "../text";
import type { Card } from "./cards";
import { type CardNode, CardView, idOf } from "./CardView";
import { type Exit, FAILURE } from "./edits";
import { heightOf, isFar, neighbour, type Place, type Places, SLIM, WIDTH } from "./layout";
import { type Line, type LineEdge, LineView } from "./LineView";
import { canvasIcons } from "./looks";
import { c } from "./text";
import { useSteady } from "./useSteady";
import { LEAST_ZOOM, OVERVIEW, useViewport } from "./viewport";

export const DRAGGED_TYPE = "application/x-kefu-node";
const [NODE_VIEWS, EDGE_VIEWS] = [{ card: CardView }, { line: LineView }];
const ARROWS: Record<string, Place> = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const NUDGE = 20;

export interface Editing {
  move: (name: string, to: Place) => void;
  remove: (name: string) => void;
  /** `from` is the node that a line led to before it was dragged. */
  connect: (exit: Exit, to: string, from?: string) => void;
  disconnect: (line: Line) => void;
  /** Asks which node to put at the exit, or into the line. */
  insert: (at: Exit | Line, place?: Place) => void;
  drop: (type: string, place: Place, at?: Exit | Line) => void;
}

interface Props {
  label: string;
  cards: Card[];
  places: Places;
  slim?: boolean;
  selected: string | undefined;
  /** `open` is set by Enter and by a click, and not by the arrow keys. */
  onSelect: (name: string | undefined, open?: "key" | "pointer") => void;
  /** The view is fitted anew when this changes: to the path if one is lit, and else from the start. */
  scene: unknown;
  editing?: Editing;
}

export function focusCard(within: Element | null, name: string): void {
  within?.querySelector<HTMLElement>(`[data-node="${CSS.escape(name)}"]`)?.focus({ preventScroll: true });
}

export function Board({ label, cards, places, slim = false, selected, onSelect, scene, editing }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [flow, view, hint] = [useReactFlow(), useViewport(frame, places, slim), useId()];
  const [ready, setReady] = useState(false);
  const [overview, setOverview] = useState(false);
  const [dragged, setDragged] = useState<{ id: string; position: { x: number; y: number } }>();
  const [chosenLine, setChosenLine] = useState<string>();
  const redrawn = useRef<Line | undefined>(undefined);
  const cardNamed = (name: string | undefined) => cards.find((card) => card.name === name);
  const [current, lit] = [cardNamed(selected), cards.filter(({ taken }) => taken)];

  useEffect(() => {
    if (!ready) return;
    if (lit.length) view.fit(lit, LEAST_ZOOM);
    else view.begin(cards[0]!);
  }, [ready, scene]);
  useEffect(() => void (ready && current && !dragged && view.reveal(current)), [ready, current?.name]);
  useEffect(() => setChosenLine(undefined), [selected]);
  // The library hands over what it was given at the start of a drag, so handlers read the newest from here.
  const latest = useRef(editing);
  latest.current = editing;

  const standing = useSteady(
    () =>
      cards.map((card): CardNode => {
        const [x, y] = places[card.name]!;
        const size = { width: WIDTH, height: slim ? SLIM : heightOf(card) };
        const far = card.ports.map(
          ({ targets }) => targets.map(cardNamed).find((to) => to && isFar([x, y], places[to.name]!))?.title,
        );
        const data = { card, far, slim, hint, chosen: card === current, tabStop: card === (current ?? cards[0]) };
        const domAttributes = { "aria-roledescription": undefined };
        return {
          id: idOf(card.name),
          type: "card",
          position: { x, y },
          ...size,
          measured: size,
          data,
          domAttributes,
          zIndex: card === current ? 2 : 1,
        };
      }),
    [cards, places, current, slim],
  );
  const nodes = dragged ? standing.map((node) => (node.id === dragged.id ? { ...node, ...dragged } : node)) : standing;

  const edges = useSteady(() => {
    const actions = {
      insert: (line: Line) => latest.current?.insert(line),
      disconnect: (line: Line) => latest.current?.disconnect(line),
    };
    return cards.flatMap(({ name, ports }) =>
      ports.flatMap(({ outcome, label, targets, parallel, taken }) =>
        targets.filter(cardNamed).map((to): LineEdge => {
          const id = [name, outcome, to].map(idOf).join(" ");
          const [chosen, near] = [id === chosenLine, name === selected || to === selected];
          const far = !slim && isFar(places[name]!, places[to]!);
          const looks = { taken, near: near || chosen, far, parallel, failure: outcome === FAILURE };
          return {
            id,
            type: "line",
            // Behind a card, a lit line would seem to pass through it.
            zIndex: taken && !slim ? 3 : 0,
            source: idOf(name),
            sourceHandle: idOf(outcome),
            target: idOf(to),
            className: Object.entries(looks)
              .flatMap(([look, on]) => (on ? look : []))
              .join(" "),
            markerEnd: {
              type: MarkerType.ArrowClosed,
              width: 16,
              height: 16,
              markerUnits: "userSpaceOnUse",
              color: taken || looks.near ? "var(--accent)" : "var(--wire)",
            },
            reconnectable: !!editing && chosen && "target",
            domAttributes: { "aria-hidden": true },
            data: {
              line: { node: name, outcome, to },
              caption: slim ? label : undefined,
              actions: chosen ? actions : undefined,
            },
          };
        }),
      ),
    );
  }, [cards, places, selected, chosenLine, slim]);

  function under({ clientX: x, clientY: y }: { clientX: number; clientY: number }) {
    const element = document.elementFromPoint(x, y);
    const read = (name: string) => element?.closest(`[${name}]`)?.getAttribute(name) ?? undefined;
    const point = flow.screenToFlowPosition({ x, y });
    return {
      inside: !!element?.closest(".react-flow__pane"),
      place: [Math.round(point.x), Math.round(point.y - SLIM / 2)] as Place,
      node: read("data-node"),
      outcome: read("data-outcome"),
      line: edges.find(({ id }) => id === read("data-id"))?.data?.line,
    };
  }

  function onKeyDown(event: KeyboardEvent) {
    const card = cardNamed((event.target as HTMLElement).dataset.node);
    const arrow = ARROWS[event.key];
    const line = edges.find(({ id }) => id === chosenLine)?.data?.line;
    const deletes = editing && (event.key === "Delete" || event.key === "Backspace");
    if (deletes && line) editing.disconnect(line);
    else if (!card || event.altKey || event.ctrlKey || event.metaKey) return;
    else if (deletes) editing.remove(card.name);
    else if (event.key === "Enter" || event.key === " ") onSelect(card.name, "key");
    else if (!arrow) return;
    else if (editing && event.shiftKey) {
      const [x, y] = places[card.name]!;
      editing.move(card.name, [x + arrow[0] * NUDGE, y + arrow[1] * NUDGE]);
    } else {
      const next = neighbour(cards, places, card, slim ? [0, arrow[0] + arrow[1]] : arrow) ?? card.name;
      onSelect(next);
      focusCard(frame.current, next);
    }
    event.preventDefault();
  }

  function onDrop(event: DragEvent) {
    const type = event.dataTransfer?.getData(DRAGGED_TYPE);
    if (!type) return;
    event.preventDefault();
    const { place, node, outcome, line } = under(event);
    editing?.drop(type, [place[0] - WIDTH / 2, place[1]], node && outcome ? { node, outcome } : line);
  }

  return (
    <div
      class="canvas-board"
      ref={frame}
      role="group"
      aria-label={label}
      tabIndex={-1}
      data-path={lit.length > 0 || undefined}
      data-overview={(overview && !slim) || undefined}
      data-editing={editing && true}
      onKeyDown={onKeyDown}
      onFocusIn={({ target }) => {
        const card =
          (target as HTMLElement).matches(":focus-visible") && cardNamed((target as HTMLElement).dataset.node);
        if (card) view.reveal(card);
      }}
      onDragOver={(event) => editing && event.dataTransfer?.types.includes(DRAGGED_TYPE) && event.preventDefault()}
      onDrop={onDrop}
    >
      <ReactFlow<CardNode, LineEdge>
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_VIEWS}
        edgeTypes={EDGE_VIEWS}
        minZoom={LEAST_ZOOM}
        maxZoom={1.5}
        nodesDraggable={!!editing}
        nodesConnectable={!!editing}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        panActivationKeyCode={null}
        connectOnClick={false}
        zoomOnDoubleClick={false}
        // A drawing in a page that scrolls leaves the wheel to the page.
        preventScrolling={!!editing}
        nodeDragThreshold={4}
        ariaLabelConfig={{ "minimap.ariaLabel": c.minimap }}
        onMove={(_, { zoom }) => setOverview(zoom < OVERVIEW)}
        onInit={() => setReady(true)}
        onNodeClick={(_, { data }) => (setChosenLine(undefined), onSelect(data.card.name, "pointer"))}
        onPaneClick={() => (setChosenLine(undefined), editing && onSelect(undefined))}
        onEdgeClick={editing && ((_, { id }) => setChosenLine(id))}
        onNodeDrag={(_, { id, position }) => setDragged({ id, position })}
        onNodeDragStop={(_, { data, position }) => {
          latest.current?.move(data.card.name, [Math.round(position.x), Math.round(position.y)]);
          setDragged(undefined);
        }}
        onReconnect={() => undefined}
        onReconnectStart={(_, { data }) => (redrawn.current = data?.line)}
        // A line may be let go anywhere on a card, or on the empty canvas to add a node there.
        onConnectEnd={(event, { fromHandle, toNode }) => {
          const from = redrawn.current?.to;
          redrawn.current = undefined;
          if (!fromHandle?.id) return;
          const exit = { node: decodeURIComponent(fromHandle.nodeId), outcome: decodeURIComponent(fromHandle.id) };
          const found = under("changedTouches" in event ? event.changedTouches[0]! : event);
          const to = found.node ?? (toNode && decodeURIComponent(toNode.id));
          if (to && to !== exit.node) latest.current?.connect(exit, to, from);
          else if (!to && found.inside) latest.current?.insert(from ? { ...exit, to: from } : exit, found.place);
        }}
      >
        {!slim && <Background gap={20} />}
        {editing && !overview && <MiniMap pannable zoomable style={{ width: 168, height: 84 }} />}
      </ReactFlow>
      <div class="board-tools">
        <Button small icon={studioIcons.minus} label={s.zoomOut} onClick={() => void flow.zoomOut()} />
        <Button small icon={icons.plus} label={s.zoomIn} onClick={() => void flow.zoomIn()} />
        <Button small icon={canvasIcons.fit} label={s.fitView} onClick={() => view.fit(cards)} />
      </div>
      <p id={hint} class="board-keys" hidden={!editing}>
        {editing && c.keys}
      </p>
    </div>
  );
}
