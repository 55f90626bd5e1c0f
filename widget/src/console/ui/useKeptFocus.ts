import { useLayoutEffect, useRef } from "preact/hooks";

/** For a list whose items leave once they are dealt with: the keyboard's focus goes to the next, not to the top. */
export function useKeptFocus(items: unknown) {
  const list = useRef<HTMLDivElement>(null);
  const place = useRef<number>(undefined);
  const cards = () => [...(list.current?.querySelectorAll<HTMLElement>("article") ?? [])];
  useLayoutEffect(() => {
    if (place.current === undefined || document.activeElement !== document.body) return;
    (cards()[place.current] ?? cards().at(-1))?.focus({ preventScroll: true });
  }, [items]);
  const onFocusIn = () => (place.current = cards().findIndex((card) => card.contains(document.activeElement)));
  return { ref: list, onFocusIn };
}
