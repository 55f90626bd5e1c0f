/** The way to the canvas's script and styles, which are fetched only when a page shows a flow. */
import type { FlowGraph, FlowNode, TraceStep } from "../../core/wire";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";

export interface DrawingProps {
  graph: FlowGraph;
  /** Lights up their path. Those that are no nodes of the flow are ignored. */
  steps?: TraceStep[] | undefined;
  selected?: string | undefined;
  onSelect?: (node: FlowNode) => void;
}

let styles: Promise<unknown> | undefined;

function loadStyles(): Promise<unknown> {
  const link = document.createElement("link");
  return new Promise((resolve, reject) => {
    link.onload = resolve;
    link.onerror = () => {
      link.remove();
      styles = undefined;
      reject(new Error("The canvas's styles did not load."));
    };
    document.head.append(Object.assign(link, { rel: "stylesheet", href: "static/console-canvas.css" }));
  });
}

async function loadCanvas() {
  const [canvas] = await Promise.all([import("./canvas/canvas"), (styles ??= loadStyles())]);
  return canvas;
}

/** A flow to look at. CSS sets its height through `--drawing-height`. */
export function FlowDrawing(props: DrawingProps) {
  return <Loaded from={useLoad(loadCanvas, [])}>{({ Drawing }) => <Drawing {...props} />}</Loaded>;
}

export function CanvasTab() {
  return <Loaded from={useLoad(loadCanvas, [])}>{({ CanvasEditor }) => <CanvasEditor />}</Loaded>;
}
