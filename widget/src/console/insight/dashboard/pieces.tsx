/** What the dashboard's sections are built from. */
import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";
import { number } from "../numbers";
import { w } from "../text";

interface PanelProps {
  title: string;
  /** How its figures are counted. */
  definition: string;
  wide?: boolean;
  aside?: ComponentChildren;
  children: ComponentChildren;
}

export function Panel({ title, definition, wide, aside, children }: PanelProps) {
  const heading = useId();
  return (
    <section class={wide ? "card figure-panel wide" : "card figure-panel"} aria-labelledby={heading}>
      <header>
        <div class="card-head">
          <h2 id={heading}>{title}</h2>
          {aside}
        </div>
        <small>{definition}</small>
      </header>
      {children}
    </section>
  );
}

export function Nothing({ text = w.nothingYet }: { text?: string }) {
  return <p class="nothing">{text}</p>;
}

export interface Bar {
  name: string;
  value: number;
  href: string;
  remark?: ComponentChildren;
}

/** Rows whose bars are in proportion to the longest. */
export function Bars({ of }: { of: Bar[] }) {
  const most = Math.max(...of.map(({ value }) => value), 0);
  if (!most) return <Nothing />;
  return (
    <ul class="bars">
      {of.map(({ name, value, href, remark }) => (
        <li key={href}>
          <a href={href}>
            <span>
              {name} {remark}
            </span>
            <svg aria-hidden="true">
              <rect rx={3} height="100%" width={`${(100 * value) / most}%`} />
            </svg>
            <b>{number(value)}</b>
          </a>
        </li>
      ))}
    </ul>
  );
}

interface TileProps {
  title: string;
  value: string;
  href: string;
  definition?: string;
  children?: ComponentChildren;
}

export function Tile({ title, value, href, definition, children }: TileProps) {
  return (
    <a class="tile" href={href} title={definition}>
      <span>{title}</span>
      <b>{value}</b>
      {children}
    </a>
  );
}
