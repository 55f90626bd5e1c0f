/**
 * Where nodes stand. Each is one column to the right of the last node that leads to it, and a column follows the order
 * of the outcomes, which a general graph layout knows nothing of. So the lines that leave a node do not cross.
 */
import type { Card } from "./cards";

export type Place = [x: number, y: number];
export type Places = Record<string, Place>;

// canvas.css has the same sizes.
export const WIDTH = 208;
const HEAD = 46;
const ROW = 22;
export const SLIM = 34;
export const COLUMN = WIDTH + 72;
const GAP = 32;
const MOST_COLUMNS = 14;

const bodyTop = (card: Card) => HEAD + (card.summary ? ROW : 0);
export const heightOf = (card: Card) => bodyTop(card) + card.ports.length * ROW + 6;

function columnsOf(cards: Card[]): Map<string, number> {
  const onward = new Map(cards.map(({ name, ports }) => [name, ports.flatMap(({ targets }) => targets)]));
  const [seen, order] = [new Set<string>(), [] as string[]];
  function visit(name: string) {
    if (seen.has(name) || !onward.has(name)) return;
    seen.add(name);
    onward.get(name)!.forEach(visit);
    order.unshift(name);
  }
  for (const { name } of cards) visit(name);
  const columns = new Map(order.map((name) => [name, 0]));
  for (const [index, name] of order.entries()) {
    // A line to an earlier node closes a loop.
    for (const to of onward.get(name)!.filter((one) => order.indexOf(one) > index)) {
      columns.set(to, Math.max(columns.get(to)!, columns.get(name)! + 1));
    }
  }
  // What ends the run stays beside the first node that leads to it, where it is read.
  for (const [name, targets] of onward) {
    const sources = order.filter((source) => onward.get(source)!.includes(name));
    if (!targets.length && sources.length) columns.set(name, Math.min(...sources.map((one) => columns.get(one)! + 1)));
  }
  return columns;
}

/** With `downwards`, slim cards run from top to bottom. The first card is the start. */
export function laidOut(cards: Card[], downwards = false): Places {
  const [byName, columns] = [new Map(cards.map((card) => [card.name, card])), columnsOf(cards)];
  const size = (card: Card) => (downwards ? WIDTH : heightOf(card)) + GAP;
  const across = new Map<Card, number>();
  const free: number[] = [];
  function place(card: Card, wanted: number) {
    const column = columns.get(card.name)!;
    const at = Math.max(wanted, free[column] ?? wanted);
    across.set(card, at);
    free[column] = at + size(card);
    const onward = [...new Set(card.ports.flatMap(({ targets }) => targets))].flatMap((name) => byName.get(name) ?? []);
    const next = onward.filter((one) => !across.has(one) && columns.get(one.name) === column + 1);
    const top = Math.round(at + (size(card) - next.reduce((sum, one) => sum + size(one), 0)) / 2);
    for (const one of next) place(one, top);
  }
  for (const card of cards.toSorted((a, b) => columns.get(a.name)! - columns.get(b.name)!)) {
    if (!across.has(card)) place(card, 0);
  }
  if (downwards)
    return Object.fromEntries([...across].map(([{ name }, x]) => [name, [x, columns.get(name)! * (SLIM + 30)]]));

  // A long flow goes on in a band below, like a line of text, so that the whole of it has a screen's shape.
  const wide = Math.ceil(free.length / Math.ceil(free.length / MOST_COLUMNS));
  const places: [string, Place][] = [];
  for (let [first, top] = [0, 0]; first < free.length; first += wide) {
    const band = [...across].filter(([{ name }]) => Math.floor(columns.get(name)! / wide) === first / wide);
    const shift = top - Math.min(...band.map(([, y]) => y));
    for (const [{ name }, y] of band) places.push([name, [(columns.get(name)! - first) * COLUMN, y + shift]]);
    top = Math.max(top, ...band.map(([card, y]) => y + shift + size(card) + 2 * GAP));
  }
  return Object.fromEntries(places);
}

/** Whether a line is too long, or too far backwards, for the eye to follow. */
export const isFar = ([x, y]: Place, [toX, toY]: Place) =>
  toX <= x || toX - x > 1.6 * COLUMN || Math.abs(toY - y) > 1200;

/** The nearest place at or below `wanted` where a card of that height covers no other. */
export function freePlace(cards: Card[], places: Places, [x, wanted]: Place, height: number): Place {
  const inColumn = cards.flatMap((card) => {
    const place = Object.hasOwn(places, card.name) ? places[card.name] : undefined;
    return place && Math.abs(place[0] - x) < WIDTH + GAP ? [[place[1], place[1] + heightOf(card)] as const] : [];
  });
  let y = wanted;
  for (const [top, bottom] of inColumn.toSorted((a, b) => a[0] - b[0])) {
    if (y < bottom + GAP && top < y + height + GAP) y = bottom + GAP;
  }
  return [x, y];
}

/** Keeps the places that are known, and puts each other card beside a node that leads to it. */
export function completed(cards: Card[], known: Places): Places {
  const missing = cards.filter(({ name }) => !Object.hasOwn(known, name));
  if (!missing.length) return known;
  const automatic = laidOut(cards);
  if (missing.length > cards.length / 2) return automatic;
  const places = { ...known };
  for (const card of missing.toSorted((a, b) => automatic[a.name]![0] - automatic[b.name]![0])) {
    const source = cards.find(
      ({ name, ports }) => places[name] && ports.some(({ targets }) => targets.includes(card.name)),
    );
    const [x, y] = source ? places[source.name]! : [-COLUMN, 0];
    places[card.name] = freePlace(cards, places, [x + COLUMN, y], heightOf(card));
  }
  return places;
}

/** Empties the column to the right of `x`. */
export function withRoomAfter(places: Places, x: number): Places {
  const moved = Object.entries(places).map(([name, [left, top]]) => [
    name,
    [left > x + WIDTH / 2 ? left + COLUMN : left, top],
  ]);
  return Object.fromEntries(moved) as Places;
}

/** The card that an arrow key leads to: along a line to the sides, and to the nearest card above or below. */
export function neighbour(cards: Card[], places: Places, card: Card, [dx, dy]: Place): string | undefined {
  const onward = ({ ports }: Card) => ports.flatMap(({ targets }) => targets);
  const along =
    dx > 0
      ? onward(card).find((name) => places[name])
      : dx < 0 && cards.find((one) => onward(one).includes(card.name))?.name;
  if (along) return along;
  const [x, y] = places[card.name]!;
  const ahead = cards.flatMap(({ name }) => {
    const [right, down] = [places[name]![0] - x, places[name]![1] - y];
    const [forward, aside] = [right * dx + down * dy, Math.abs(right * dy + down * dx)];
    return forward > 0 ? [{ name, distance: forward + 4 * aside }] : [];
  });
  return ahead.toSorted((a, b) => a.distance - b.distance)[0]?.name;
}
