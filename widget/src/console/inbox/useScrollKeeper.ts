import { useLayoutEffect, useRef } from "preact/hooks";
import type { Transcript } from "../desk/transcript";

const AT_END_PX = 40;
const LOAD_AHEAD_PX = 400;

/** Keeps a reader's place while messages come and go around it, or holds the view at the end. */
export function useScrollKeeper(transcript: Transcript) {
  const scroller = useRef<HTMLDivElement>(null);
  const anchor = useRef<{ element: HTMLElement; top: number }>(undefined);
  const lastTop = useRef(0);
  const lastHeight = useRef(0);

  function keepPlace() {
    const box = scroller.current;
    if (!box) return;
    if (transcript.following.peek()) box.scrollTop = box.scrollHeight;
    else if (anchor.current?.element.isConnected) {
      const { element, top } = anchor.current;
      // Setting it at all would stop a flick on a phone.
      if (element.offsetTop !== top) box.scrollTop = lastTop.current + element.offsetTop - top;
      anchor.current.top = element.offsetTop;
    }
    lastTop.current = box.scrollTop;
    lastHeight.current = box.clientHeight;
  }

  function onScroll() {
    const box = scroller.current;
    const stretch = transcript.stretch.peek();
    if (!box || !stretch) return;
    const below = box.scrollHeight - box.scrollTop - box.clientHeight;
    // Content that grows also moves the end away, and a resize also scrolls. Neither means that the reader has left it.
    if (below < AT_END_PX) transcript.following.value = !stretch.newer;
    else if (box.scrollTop < lastTop.current && box.clientHeight === lastHeight.current)
      transcript.following.value = false;
    lastTop.current = box.scrollTop;
    const element = [...box.querySelectorAll<HTMLElement>("[data-position]")].find(
      (message) => message.offsetTop >= box.scrollTop,
    );
    anchor.current = element && { element, top: element.offsetTop };
    if (stretch.older && box.scrollTop < LOAD_AHEAD_PX && !transcript.following.peek()) void transcript.loadOlder();
    else if (stretch.newer && below < LOAD_AHEAD_PX) void transcript.loadNewer();
  }

  useLayoutEffect(keepPlace);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(keepPlace);
    for (const element of [scroller.current, scroller.current?.firstElementChild])
      if (element) observer.observe(element);
    return () => observer.disconnect();
  }, [transcript]);

  return { scroller, onScroll };
}
