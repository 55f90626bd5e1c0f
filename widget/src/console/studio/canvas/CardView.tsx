import { Handle, type Node, type NodeProps, Position, useUpdateNodeInternals } from "@xyflow/react";
import { useEffect, useRef } from "preact/hooks";
import { Icon } from "../../ui/Icon";
import { s } from "../text";
import type { Card } from "./cards";
import { START } from "./edits";
import { lookOf } from "./looks";
import { c } from "./text";

/** `far` has, for each port whose line is hard to follow, the title of the card at its end. */
export type CardNode = Node<
  { card: Card; far: (string | undefined)[]; slim: boolean; chosen: boolean; tabStop: boolean; hint: string },
  "card"
>;

/** The library puts ids into selectors unescaped, and a node or a case may have any name. */
export const idOf = encodeURIComponent;

export function CardView({ id, data: { card, far, slim, chosen, tabStop, hint }, isConnectable }: NodeProps<CardNode>) {
  const { name, type, title, subtitle, summary, ports, faults = [] } = card;
  const { group, icon } = lookOf(type);
  const measure = useUpdateNodeInternals();
  const shape = JSON.stringify([slim, !summary, ports.map(({ outcome }) => outcome)]);
  const measured = useRef(shape);
  // The library measures a card by itself only when its size changes.
  useEffect(() => {
    if (measured.current !== shape) measure(id);
    measured.current = shape;
  }, [shape]);
  const note = faults[0] ?? (card.unreachable ? c.unreachable : undefined);
  return (
    <div
      class="canvas-card"
      role="button"
      tabIndex={tabStop ? 0 : -1}
      aria-pressed={chosen}
      aria-describedby={hint}
      data-node={name}
      data-type={type}
      data-group={group}
      data-slim={slim || undefined}
      data-taken={card.taken || undefined}
      data-faulty={faults.length > 0 || undefined}
    >
      {name !== START && (
        <Handle
          type="target"
          position={slim ? Position.Top : Position.Left}
          isConnectable={isConnectable}
          isConnectableStart={false}
        />
      )}
      <div class="node-head">
        <span class="type-icon">
          <Icon path={icon} />
        </span>
        <span>
          <b title={title}>{title}</b>
          {!slim && <small>{subtitle}</small>}
        </span>
      </div>
      {summary && <p class="node-summary">{summary}</p>}
      {ports.map(({ outcome, label, targets, ends, optional, parallel, taken }, index) => (
        <div
          key={outcome}
          class="node-port"
          data-outcome={outcome}
          data-taken={taken || undefined}
          data-open={(!ends && !targets.length && !optional) || undefined}
        >
          {!slim && <span title={label}>{label}</span>}
          {!slim && (ends || parallel || far[index]) && (
            <i>{ends ? s.flowEnds : parallel ? s.inParallel : `→ ${far[index]}`}</i>
          )}
          <Handle
            type="source"
            id={idOf(outcome)}
            position={slim ? Position.Bottom : Position.Right}
            isConnectable={isConnectable}
          />
        </div>
      ))}
      {note && (
        <p class="node-note" title={faults.join("\n")}>
          {note}
        </p>
      )}
    </div>
  );
}
