import { useLayoutEffect, useRef, useState } from "preact/hooks";

const NEAR_PX = 48;

/**
 * Keeps the end in view, unless the reader has scrolled away; then it keeps their place, also when older messages
 * arrive above. A new value of `own` means that they have just written, and want the end again.
 */
export function useScroll(first: string | undefined, last: number, own: string | undefined) {
  const scroller = useRef<HTMLDivElement>(null);
  const place = useRef({ pinned: true, top: 0, height: 0, window: 0 }).current;
  /** The newest seq when the reader left the end. */
  const [leftAt, setLeftAt] = useState<number>();

  function toEnd() {
    place.pinned = true;
    setLeftAt(undefined);
    const box = scroller.current;
    if (!box) return;
    place.window = box.clientHeight;
    place.top = box.scrollTop = box.scrollHeight - box.clientHeight;
  }

  function onScroll() {
    // The event can come a frame after the panel has gone.
    if (!scroller.current) return;
    const { scrollTop, scrollHeight, clientHeight } = scroller.current;
    // Only the reader's moving up unpins: growing content hides the end too, and a rising keyboard also scrolls.
    if (scrollHeight - scrollTop - clientHeight < NEAR_PX) place.pinned = true;
    else if (scrollTop < place.top - 1 && clientHeight === place.window) place.pinned = false;
    place.window = clientHeight;
    place.top = scrollTop;
    setLeftAt((since) => (place.pinned ? undefined : (since ?? last)));
  }

  useLayoutEffect(() => {
    const box = scroller.current!;
    const observer = new ResizeObserver(() => place.pinned && toEnd());
    for (const watched of [box, ...box.children]) observer.observe(watched);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    const box = scroller.current!;
    if (!place.pinned) box.scrollTop += box.scrollHeight - place.height;
  }, [first]);
  // A message too long for the screen is read from its start.
  useLayoutEffect(() => {
    const box = scroller.current!;
    const newest = box.querySelector<HTMLElement>(".row:last-child:not([data-role=customer])");
    if (!place.pinned || !newest || newest.offsetHeight < box.clientHeight) return;
    place.pinned = false;
    place.top = box.scrollTop = newest.offsetTop;
  }, [last]);
  useLayoutEffect(() => void (own && toEnd()), [own]);
  useLayoutEffect(() => {
    place.height = scroller.current!.scrollHeight;
  });

  return { scroller, onScroll, toEnd, away: leftAt !== undefined, missed: leftAt !== undefined && last > leftAt };
}
