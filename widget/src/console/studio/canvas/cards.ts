/** What the board draws, and the path of a turn through it. */
import type { TraceStep } from "../../../core/wire";
import { DEFAULT, FAILURE, START } from "./edits";

export interface Port {
  outcome: string;
  label: string;
  targets: string[];
  /** With neither this nor a target, it is not connected. */
  ends?: boolean;
  optional?: boolean;
  parallel?: boolean;
  taken?: boolean;
}

export interface Card {
  name: string;
  type: string;
  title: string;
  subtitle: string;
  /** A line on what it is set to do. */
  summary?: string | undefined;
  ports: Port[];
  faults?: string[];
  unreachable?: boolean;
  taken?: boolean;
}

/** Marks the nodes that ran and the outcomes that they left by. */
export function withPath(cards: Card[], steps: TraceStep[]): Card[] {
  const first = steps.find(({ node, type }) => cards.some((card) => card.name === node && card.type === type));
  return cards.map((card) => {
    if (card.name === START) {
      const taken = card.ports.some(({ targets }) => first && targets.includes(first.node));
      return { ...card, taken, ports: card.ports.map((port) => ({ ...port, taken })) };
    }
    const own = steps.filter(({ node, type }) => node === card.name && type === card.type);
    const left = own
      .filter(({ awaits }) => !awaits)
      .map(({ decided = "" }) => {
        if (card.ports.some(({ outcome }) => outcome === decided)) return decided;
        return decided.startsWith("failed: ") ? FAILURE : DEFAULT;
      });
    const ports = card.ports.map((port) => ({ ...port, taken: left.includes(port.outcome) }));
    return own.length ? { ...card, taken: true, ports } : card;
  });
}

export function reachable(cards: Card[], from: string): Set<string> {
  const byName = new Map(cards.map((card) => [card.name, card]));
  const found = new Set([from]);
  for (const name of found)
    for (const port of byName.get(name)?.ports ?? []) port.targets.forEach((to) => found.add(to));
  return found;
}
