import { BaseEdge, type Edge, EdgeLabelRenderer, type EdgeProps, getBezierPath } from "@xyflow/react";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";
import type { Exit } from "./edits";
import { c } from "./text";

/** From an outcome to a node, or to one branch of a parallel edge. */
export interface Line extends Exit {
  to: string;
}

interface Actions {
  insert: (line: Line) => void;
  disconnect: (line: Line) => void;
}

export type LineEdge = Edge<{ line: Line; caption?: string | undefined; actions?: Actions | undefined }, "line">;

export function LineView(props: EdgeProps<LineEdge>) {
  const [path, x, y] = getBezierPath(props);
  const { line, caption, actions } = props.data!;
  return (
    <>
      <BaseEdge path={path} markerEnd={props.markerEnd} interactionWidth={18} />
      {caption && (
        <text class="line-caption" x={x + 8} y={y + 3}>
          {caption}
        </text>
      )}
      {actions && (
        <EdgeLabelRenderer>
          <div class="line-tools nodrag nopan" style={{ translate: `calc(${x}px - 50%) calc(${y}px - 50%)` }}>
            <Button small icon={icons.plus} label={c.insertHere} onClick={() => actions.insert(line)} />
            <Button small icon={icons.trash} label={c.disconnect} onClick={() => actions.disconnect(line)} />
          </div>
        </EdgeLabelRenderer>
      )}
    </>
  );
}
