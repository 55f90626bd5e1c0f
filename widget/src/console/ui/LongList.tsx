import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

const SPARE_ROWS = 6;

interface Props<T> {
  label: string;
  rows: readonly T[];
  rowKey: (row: T) => string;
  /** Every row's height. */
  rem: number;
  /** The key of a row to bring into view. */
  reveal?: string | undefined;
  footer?: ComponentChildren;
  children: (row: T) => ComponentChildren;
}

/** A scrolling list that draws only the rows in and near view. */
export function LongList<T>({ label, rows, rowKey, rem, reveal, footer, children }: Props<T>) {
  const scroller = useRef<HTMLDivElement>(null);
  const [height] = useState(() => rem * parseFloat(getComputedStyle(document.documentElement).fontSize));
  const [top, setTop] = useState(0);
  const inView = Math.ceil(Math.max(innerHeight, screen.height) / height);
  const first = Math.max(0, Math.min(top, rows.length - 1) - SPARE_ROWS);

  useLayoutEffect(() => {
    const element = scroller.current;
    const index = rows.findIndex((row) => rowKey(row) === reveal);
    if (!element || index < 0) return;
    const lowest = (index + 1) * height - element.clientHeight;
    element.scrollTop = Math.min(index * height, Math.max(lowest, element.scrollTop));
  }, [reveal]);

  return (
    <div
      class="long-list"
      ref={scroller}
      onScroll={(event) => {
        setTop(Math.floor(event.currentTarget.scrollTop / height));
      }}
    >
      <ul
        aria-label={label}
        style={{ height: `${String(rows.length * rem)}rem`, "--row": `${String(rem)}rem`, "--first": first }}
      >
        {rows.slice(first, first + inView + 2 * SPARE_ROWS).map((row, index) => (
          <li key={rowKey(row)} aria-setsize={rows.length} aria-posinset={first + index + 1}>
            {children(row)}
          </li>
        ))}
      </ul>
      {footer}
    </div>
  );
}
