/**
 * Where a flow's nodes, arrows and labels go. The main line runs straight down and other branches leave it to the
 * right, so no arrows cross and the drawing fits a narrow pane. A node is drawn in full once, on its shortest route
 * from the start; other arrows to it end at a signpost.
 */
import type { FlowEdge, FlowGraph, FlowNode } from "../../core/wire";

export interface Box {
  /** `others` stands for several branches that were not taken. */
  shape: "node" | "signpost" | "end" | "others";
  node?: FlowNode | undefined;
  /** The run always ends after it. */
  last?: boolean;
  text: string;
  x: number;
  y: number;
  width: number;
  taken: boolean;
}

export interface Arrow {
  kind: FlowEdge["kind"];
  line: string;
  label: string;
  x: number;
  y: number;
  taken: boolean;
}

export interface Layout {
  width: number;
  height: number;
  boxes: Box[];
  arrows: Arrow[];
}

interface Names {
  type: (type: string) => string;
  end: string;
  others: (count: number) => string;
}

interface Tree extends Omit<Box, "x" | "y" | "width"> {
  branches: (Pick<Arrow, "kind" | "label" | "taken"> & { to: Tree })[];
}

export const BOX_HEIGHT = 26;
const ROW = 33;
const MAIN_ARROW = 20;
const TRUNK = 16;
const MARGIN = 14;
const MOST_NOT_TAKEN = 4;
const END = "end";

/** A fair guess, in ems: a Chinese character is a square. */
const ems = (text: string) => [...text].reduce((sum, sign) => sum + (sign > "\u2e7f" ? 1 : 0.6), 0);
const size = (tree: Tree): number => tree.branches.reduce((sum, { to }) => sum + size(to), 1);

/** With `near`, only the path's nodes are followed further. */
function trees(flow: FlowGraph, path: string[], near: boolean, names: Names): Tree[] {
  const nodes = new Map(flow.nodes.map((node) => [node.name, node]));
  const from = (name: string) => flow.edges.filter(({ source }) => source === name);
  const isLast = (name: string) => from(name).every(({ target }) => target === END);
  const wasTaken = ({ source, target, kind }: FlowEdge) =>
    path.some((name, at) => name === source && (kind === "parallel" ? path.includes(target) : path[at + 1] === target));
  const grown = new Set<string>();
  const growing: Tree[] = [];

  function tree(name: string, reached: boolean): Tree {
    const node = nodes.get(name);
    const leaf: Tree = { shape: "node", node, text: name, last: isLast(name), taken: reached, branches: [] };
    if (!node) return { ...leaf, shape: "end", text: names.end, last: false };
    if (near && !reached) return leaf;
    if (!leaf.last && grown.has(name)) return { ...leaf, shape: "signpost", text: `↪ ${name}` };
    grown.add(name);
    if (!leaf.last) growing.push(Object.assign(leaf, { taken: path.includes(name) }));
    return leaf;
  }

  function grow(parent: Tree) {
    const edges = from(parent.text);
    const all = [...new Set(edges.map(({ target }) => target))].map((target) => {
      const same = edges.filter((edge) => edge.target === target);
      const [label, taken] = [
        same
          .map((edge) => edge.label)
          .filter(Boolean)
          .join(", "),
        same.some(wasTaken),
      ];
      return { kind: same[0]!.kind, label, taken, to: tree(target, taken) };
    });
    const taken = all.filter((branch) => branch.taken);
    const others: Tree = { shape: "others", text: names.others(all.length - taken.length), taken: false, branches: [] };
    const folded = near && all.length - taken.length > MOST_NOT_TAKEN;
    parent.branches = folded ? [{ kind: "next", label: "", taken: false, to: others }, ...taken] : all;
  }

  const roots: Tree[] = [];
  for (const name of near ? path : [flow.start, ...nodes.keys()]) {
    if (grown.has(name)) continue;
    roots.push(tree(name, path.includes(name)));
    for (let next = growing.shift(); next; next = growing.shift()) grow(next);
  }
  return roots;
}

export function laidOut(flow: FlowGraph, path: string[], near: boolean, names: Names): Layout {
  const boxes: Box[] = [];
  const arrows: Arrow[] = [];
  let y = MARGIN;

  function place({ branches, ...box }: Tree, x: number) {
    const type = box.shape === "node" && box.node ? ems(names.type(box.node.type)) * 11 + 8 : 0;
    boxes.push({ ...box, x, y, width: ems(box.text) * (type ? 13 : 11) + type + 22 });
    const [trunk, top] = [x + TRUNK, y + BOX_HEIGHT];
    y += ROW;

    const weight = (branch: Tree["branches"][number]) => size(branch.to) + Number(near && branch.taken);
    const heaviest = Math.max(...branches.map(weight));
    const main =
      heaviest > 1 || branches.length === 1 ? branches.findLast((one) => weight(one) === heaviest) : undefined;
    const sides = branches.filter((branch) => branch !== main);
    const reach = trunk + Math.max(0, ...sides.map(({ label }) => ems(label))) * 11 + 26;
    for (const { to, ...arrow } of sides) {
      const level = y + BOX_HEIGHT / 2;
      arrows.push({ ...arrow, line: `M${trunk} ${top}V${level - 7}q0 7 7 7H${reach}`, x: trunk + 10, y: level - 4 });
      place(to, reach);
    }
    if (!main) return;
    y += MAIN_ARROW;
    const { to, ...arrow } = main;
    arrows.push({ ...arrow, line: `M${trunk} ${top}V${y}`, x: trunk + 10, y: y - 9 });
    place(to, x);
  }

  for (const root of trees(flow, path, near, names)) {
    place(root, MARGIN);
    y += MARGIN;
  }
  const rights = [...boxes.map(({ x, width }) => x + width), ...arrows.map(({ x, label }) => x + ems(label) * 11)];
  // What was taken is drawn last, on top of the trunk that it shares.
  arrows.sort((a, b) => Number(a.taken) - Number(b.taken));
  return { width: Math.max(0, ...rights) + MARGIN, height: y, boxes, arrows };
}
