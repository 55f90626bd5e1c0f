/** Moving the view of a board, from anywhere inside its provider. */
import { useReactFlow } from "@xyflow/react";
import type { RefObject } from "preact";
import type { Card } from "./cards";
import { heightOf, type Places, SLIM, WIDTH } from "./layout";

export const LEAST_ZOOM = 0.1;
/** Below this, a card shows only its title, in large type. */
export const OVERVIEW = 0.5;
const READABLE = 0.85;
const MARGIN = 28;

export function useViewport(frame: RefObject<HTMLElement | null>, places: Places, slim: boolean) {
  const flow = useReactFlow();

  function around(cards: Card[]) {
    const boxes = cards.map((card) => [...places[card.name]!, slim ? SLIM : heightOf(card)] as const);
    const [left, top] = [Math.min(...boxes.map(([x]) => x)), Math.min(...boxes.map(([, y]) => y))];
    const [right, bottom] = [Math.max(...boxes.map(([x]) => x + WIDTH)), Math.max(...boxes.map(([, y, h]) => y + h))];
    const { clientWidth: width = 0, clientHeight: height = 0 } = frame.current ?? {};
    return { left, top, right, bottom, width: width - 2 * MARGIN, height: height - 2 * MARGIN };
  }

  return {
    /** Puts the card at the middle of the left side. */
    begin(card: Card) {
      const { left, top, bottom, height } = around([card]);
      const y = MARGIN + (height - (top + bottom) * READABLE) / 2;
      void flow.setViewport({ x: MARGIN - left * READABLE, y, zoom: READABLE });
    },
    /** Centres the cards. Where `least` is too large for all, their top left corner is shown. */
    fit(cards: Card[], least = LEAST_ZOOM) {
      if (!cards.length) return;
      const { left, top, right, bottom, width, height } = around(cards);
      const zoom = Math.max(least, Math.min(1, width / (right - left), height / (bottom - top)));
      const offset = (from: number, to: number, room: number) =>
        MARGIN + Math.max(0, room - (to - from) * zoom) / 2 - from * zoom;
      void flow.setViewport({ x: offset(left, right, width), y: offset(top, bottom, height), zoom });
    },
    /** Moves as little as brings the card into view. From far off, or at a size too small to read, it is centred. */
    reveal(card: Card) {
      const { left, top, right, bottom, width, height } = around([card]);
      const { x, y, zoom } = flow.getViewport();
      const shift = (from: number, to: number, at: number, room: number) =>
        Math.max(MARGIN - from * zoom - at, Math.min(0, MARGIN + room - to * zoom - at));
      const [dx, dy] = [shift(left, right, x, width), shift(top, bottom, y, height)];
      if (zoom < OVERVIEW || Math.abs(dx) > width / 2 + WIDTH || Math.abs(dy) > height / 2) this.fit([card], READABLE);
      else if (dx || dy) void flow.setViewport({ x: x + dx, y: y + dy, zoom });
    },
  };
}
