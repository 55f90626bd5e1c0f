import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FlowGraph, FlowNode } from "../../core/wire";
import { named } from "../text/catalogue";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Segments } from "../ui/Segments";
import { studioIcons } from "./icons";
import { type Box, BOX_HEIGHT, laidOut } from "./layout";
import "./styles/drawing.css";
import { s } from "./text";

const ZOOMS = [0.4, 0.6, 0.8, 1, 1.25];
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

function Step({ box, selected, onSelect }: { box: Box } & Pick<Props, "selected" | "onSelect">) {
  const { shape, node, text, x, y, width } = box;
  const whole = shape === "node" ? node : undefined;
  const button = onSelect &&
    node && {
      role: "button" as const,
      tabindex: whole ? 0 : -1,
      "aria-pressed": whole && whole.name === selected,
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
      data-shape={shape}
      data-node={whole?.name}
      data-type={whole?.type}
      data-taken={box.taken || undefined}
      {...button}
    >
      <rect width={width} height={BOX_HEIGHT} rx={whole && !whole.pauses ? 6 : BOX_HEIGHT / 2} />
      <text x={width / 2} y={BOX_HEIGHT / 2 + 4.5}>
        {text}
        {whole && <tspan dx={4}> {typeName(whole.type)}</tspan>}
      </text>
      {box.last && <circle cx={width} cy={BOX_HEIGHT / 2} r={3} />}
    </g>
  );
}

/** A flow's graph, in a frame that scrolls, drags and zooms. CSS sets its greatest height through `--drawing-height`. */
export function FlowDrawing({ graph, path = [], selected, onSelect }: Props) {
  const taken = path.filter((name) => graph.nodes.some((node) => node.name === name));
  const [view, setView] = useState<"near" | "whole">("near");
  const [step, setStep] = useState(FIRST_ZOOM);
  const near = taken.length > 0 && view === "near";
  const drawn = laidOut(graph, taken, near, { type: typeName, end: s.flowEnds, others: s.otherBranches });
  const zoom = ZOOMS[step] ?? 1;
  const frame = useRef<HTMLDivElement>(null);
  const marker = useId();

  const first = selected ?? taken[0] ?? graph.start;
  useLayoutEffect(() => {
    const element = frame.current;
    const boxes = drawn.boxes.filter(({ shape, node }) => shape === "node" && node?.name === first);
    const tops = boxes.map(({ y }) => y * zoom);
    if (
      !element ||
      tops.some((top) => top >= element.scrollTop && top + BOX_HEIGHT <= element.scrollTop + element.clientHeight)
    )
      return;
    element.scrollTop = (tops[0] ?? 0) - element.clientHeight / 4;
  }, [first, near, zoom, near && taken.join()]);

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
            {drawn.arrows.map(({ kind, line, label, x, y, taken }) => (
              <g key={line} class="drawn-arrow" data-kind={kind} data-taken={taken || undefined}>
                <path d={line} marker-end={`url(#${marker}-${taken})`} />
                <text x={x} y={y}>
                  {label}
                </text>
              </g>
            ))}
          </g>
          {drawn.boxes.map((box) => (
            <Step key={box.y} box={box} selected={selected} onSelect={onSelect} />
          ))}
        </svg>
      </div>
    </div>
  );
}
