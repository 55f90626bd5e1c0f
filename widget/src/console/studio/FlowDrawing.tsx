import { useId, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { FlowGraph, FlowNode } from "../../shared/wire";
import { language } from "../preferences";
import { named } from "../text/catalogue";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Segments } from "../ui/Segments";
import { studioIcons } from "./icons";
import { type Box, LABEL_HEIGHT, laidOut } from "./layout";
import "./styles/drawing.css";
import { s } from "./text";

const ZOOMS = [0.3, 0.45, 0.6, 0.8, 1, 1.25];
const FIRST_ZOOM = 3;

interface Props {
  graph: FlowGraph;
  /** The names of the nodes that ran, in order. Names that are not in the flow are ignored. */
  path?: string[] | undefined;
  selected?: string | undefined;
  /** Makes each node a button. */
  onSelect?: (node: FlowNode) => void;
}

export const typeName = (type: string) => named(s.nodeTypes, type);

function Step({ box, start, selected, onSelect }: { box: Box; start: string } & Pick<Props, "selected" | "onSelect">) {
  const { node, x, y, width, height } = box;
  if (!node) {
    return (
      <circle class="drawn-end" cx={x} cy={y} r={width / 2 - 1}>
        <title>{s.flowEnds}</title>
      </circle>
    );
  }
  const button = onSelect && {
    role: "button" as const,
    tabindex: 0,
    "aria-pressed": node.name === selected,
    onClick: () => onSelect(node),
    onKeyDown: (event: KeyboardEvent) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onSelect(node);
    },
  };
  return (
    <g
      class="drawn-node"
      transform={`translate(${x} ${y})`}
      data-node={node.name}
      data-type={node.type}
      data-taken={box.taken || undefined}
      data-start={node.name === start || undefined}
      {...button}
    >
      <rect x={-width / 2} y={-height / 2} width={width} height={height} rx={node.pauses ? height / 2 : 7} />
      <text y={-3}>{node.name}</text>
      <text y={13} class="drawn-type">
        {typeName(node.type)}
      </text>
    </g>
  );
}

/** A flow's graph, in a frame that scrolls, drags and zooms. CSS sets its height through `--drawing-height`. */
export function FlowDrawing({ graph, path = [], selected, onSelect }: Props) {
  const taken = path.filter((name) => graph.nodes.some((node) => node.name === name));
  const [view, setView] = useState<"near" | "whole">("near");
  const [step, setStep] = useState(FIRST_ZOOM);
  const near = taken.length > 0 && view === "near";
  const drawn = useMemo(
    () => laidOut(graph, taken, near, typeName),
    [JSON.stringify([graph.nodes.map(({ name, type }) => [name, type]), graph.edges, taken]), near, language.value],
  );
  const zoom = ZOOMS[step] ?? 1;
  const frame = useRef<HTMLDivElement>(null);
  const marker = useId();

  const first = selected ?? taken[0] ?? graph.start;
  useLayoutEffect(() => {
    const [element, box] = [frame.current, drawn.boxes.find(({ node }) => node?.name === first)];
    if (!element || !box) return;
    element.scrollTo(box.x * zoom - element.clientWidth / 2, box.y * zoom - element.clientHeight / 2);
  }, [first, near, zoom]);

  function drag(event: PointerEvent) {
    if (event.pointerType === "mouse" && event.buttons === 1) {
      frame.current?.scrollBy(-event.movementX, -event.movementY);
    }
  }

  const label = taken.length ? s.pathTaken(taken.join(" → ")) : s.drawingOf(graph.name);
  return (
    <div class="drawing" data-path={taken.length > 0 || undefined}>
      <div class="drawing-tools">
        {taken.length > 0 && <Segments label={s.drawingShows} options={s.drawings} value={view} onChange={setView} />}
        <span class="grow" />
        <Button small icon={studioIcons.minus} label={s.zoomOut} onClick={() => setStep(Math.max(0, step - 1))} />
        <Button
          small
          icon={icons.plus}
          label={s.zoomIn}
          onClick={() => setStep(Math.min(ZOOMS.length - 1, step + 1))}
        />
      </div>
      <div class="drawing-frame" ref={frame} role="group" aria-label={s.drawing} tabIndex={0} onPointerMove={drag}>
        <svg
          role={onSelect ? "group" : "img"}
          aria-label={label}
          viewBox={`0 0 ${drawn.width} ${drawn.height}`}
          width={drawn.width * zoom}
          height={drawn.height * zoom}
        >
          {[false, true].map((lit) => (
            <marker
              key={String(lit)}
              id={`${marker}-${lit}`}
              data-taken={lit || undefined}
              viewBox="0 0 8 8"
              refX={7}
              refY={4}
              markerWidth={8}
              markerHeight={8}
              markerUnits="userSpaceOnUse"
              orient="auto"
            >
              <path d="M0 .5 8 4 0 7.5z" />
            </marker>
          ))}
          <g aria-hidden="true">
            {drawn.arrows.map(({ id, kind, curve, taken }) => (
              <path
                key={id}
                class={`drawn-arrow ${kind}`}
                data-taken={taken || undefined}
                d={curve}
                marker-end={`url(#${marker}-${taken})`}
              />
            ))}
            {drawn.arrows.flatMap(({ id, labels, at, taken }) =>
              labels.map((text, line) => (
                <text
                  key={id + text}
                  class="drawn-label"
                  data-taken={taken || undefined}
                  x={at.x}
                  y={at.y + (line - labels.length / 2 + 0.8) * LABEL_HEIGHT}
                >
                  {text}
                </text>
              )),
            )}
          </g>
          {drawn.boxes.map((box) => (
            <Step key={box.id} box={box} start={graph.start} selected={selected} onSelect={onSelect} />
          ))}
        </svg>
      </div>
    </div>
  );
}
