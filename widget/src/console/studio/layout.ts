/** Where a flow's nodes, arrows and labels go. */
import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { FlowEdge, FlowGraph, FlowNode } from "../../shared/wire";

export interface Box extends Point {
  id: string;
  width: number;
  height: number;
  /** Missing for an end. */
  node?: FlowNode | undefined;
  taken: boolean;
}

export interface Arrow {
  id: string;
  kind: FlowEdge["kind"];
  curve: string;
  labels: string[];
  at: Point;
  taken: boolean;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

const END = "end";
export const LABEL_HEIGHT = 13;

/** A fair guess, in ems: a Chinese character is a square. */
const ems = (text: string) => [...text].reduce((sum, sign) => sum + (sign > "\u2e7f" ? 1 : 0.6), 0);

/** Through the first and last points, and rounded at those between. */
function curve(points: Point[]): string {
  const at = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;
  const between = (a: Point, b: Point) => at({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  return points
    .map((point, index) => {
      const [before, after] = [points[index - 1], points[index + 1]];
      if (!before || !after) return (before ? "L" : "M") + at(point);
      return `L${between(before, point)}Q${at(point)} ${between(point, after)}`;
    })
    .join("");
}

/** With `near`, only the path's nodes and where they could have gone. */
export function laidOut(flow: FlowGraph, path: string[], near: boolean, typeName: (type: string) => string): Layout {
  const edges = flow.edges.filter((edge) => !near || path.includes(edge.source));
  const nodes = flow.nodes.filter(
    ({ name }) => !near || path.includes(name) || edges.some((edge) => edge.target === name),
  );
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ nodesep: 16, edgesep: 10, ranksep: 26, marginx: 16, marginy: 16 });
  // Ids are numbered, because a node may be called anything, even `constructor`.
  const ids = new Map(nodes.map(({ name }, index) => [name, `n${index}`]));
  for (const { name, type } of nodes) {
    const width = Math.max(ems(name) * 13, ems(typeName(type)) * 11, 40) + 24;
    graph.setNode(ids.get(name)!, { width, height: 42 });
  }

  // Each node has an end of its own. A shared one would draw lines across the whole flow.
  const joined = new Map<string, { from: string; to: string; edges: FlowEdge[] }>();
  for (const edge of edges) {
    const from = ids.get(edge.source)!;
    const to = edge.target === END ? `${from}-end` : ids.get(edge.target)!;
    if (edge.target === END) graph.setNode(to, { width: 14, height: 14 });
    joined.set(`${from} ${to}`, { from, to, edges: [...(joined.get(`${from} ${to}`)?.edges ?? []), edge] });
  }
  const lines = [...joined].map(([id, { from, to, edges }]) => {
    const { source, target, kind } = edges[0]!;
    const labels = edges.map(({ label }) => label).filter(Boolean);
    const taken = path.some(
      (name, index) => name === source && (kind === "parallel" ? path.includes(target) : path[index + 1] === target),
    );
    const size = { width: Math.max(0, ...labels.map(ems)) * 10.5, height: labels.length * LABEL_HEIGHT };
    graph.setEdge(from, to, { ...size, labelpos: "c", weight: taken ? 8 : 1 });
    return { id, from, to, kind, labels, taken };
  });
  layout(graph);

  const byId = new Map(nodes.map((node) => [ids.get(node.name), node]));
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    boxes: graph.nodes().map((id) => {
      const { x = 0, y = 0, width, height } = graph.node(id);
      const node = byId.get(id);
      return { id, x, y, width, height, node, taken: !!node && path.includes(node.name) };
    }),
    arrows: lines.map(({ from, to, ...line }) => {
      const { points = [], x = 0, y = 0 } = graph.edge(from, to);
      return { ...line, curve: curve(points), at: { x, y } };
    }),
  };
}
