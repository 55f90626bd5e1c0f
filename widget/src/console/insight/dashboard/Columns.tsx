import { number } from "../numbers";

export interface Column {
  /** On the axis, where there is room. */
  tick: string;
  /** All that the column says, for a pointer and a screen reader. */
  description: string;
  href: string;
  /** From the bottom up. `tone` is a class that sets the colour. */
  parts: { tone: string; value: number }[];
}

const MOST_TICKS = 8;
const MOST_LABELLED = 14;
const KEYS: Record<string, "previousElementSibling" | "nextElementSibling"> = {
  ArrowLeft: "previousElementSibling",
  ArrowRight: "nextElementSibling",
};

const sum = (parts: Column["parts"]) => parts.reduce((total, { value }) => total + value, 0);

/** A round step for the grid, so that at most four of them reach the highest column. */
function stepFor(highest: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(highest / 4, 1)));
  return [1, 2, 5, 10].map((times) => times * power).find((step) => step * 4 >= highest) ?? power;
}

function move(event: KeyboardEvent) {
  const way = KEYS[event.key];
  const next = way && (event.target as Element)[way];
  if (next instanceof SVGAElement) next.focus();
}

/** Stacked columns. The chart is one stop for Tab, and the arrow keys walk through it. */
export function Columns({ label, columns }: { label: string; columns: Column[] }) {
  const highest = Math.max(...columns.map(({ parts }) => sum(parts)), 1);
  const step = stepFor(highest);
  const lines = Math.ceil(highest / step);
  const y = (value: number) => `${100 - (100 * value) / (lines * step)}%`;
  const slot = 100 / columns.length;
  const width = Math.min(slot * 0.68, 9);
  const every = Math.ceil(columns.length / MOST_TICKS);
  return (
    <div class="columns">
      <svg role="group" aria-label={label} onKeyDown={move}>
        <g aria-hidden="true">
          {Array.from({ length: lines + 1 }, (_, line) => line * step).map((value) => (
            <g key={value}>
              <line x2="100%" y1={y(value)} y2={y(value)} />
              <text class="scale" x={-8} y={y(value)} dy="0.35em">
                {number(value, 1, "compact")}
              </text>
            </g>
          ))}
        </g>
        {columns.map(({ description, href, parts }, index) => {
          const middle = slot * (index + 0.5);
          return (
            <a key={index} href={href} tabindex={index ? -1 : 0} aria-label={description}>
              <title>{description}</title>
              <rect class="slot" x={`${slot * index}%`} width={`${slot}%`} height="100%" />
              {parts.map(({ tone, value }, place) => (
                <rect
                  key={tone}
                  class={`part ${tone}`}
                  x={`${middle - width / 2}%`}
                  y={y(sum(parts.slice(0, place + 1)))}
                  width={`${width}%`}
                  height={`${(100 * value) / (lines * step)}%`}
                />
              ))}
            </a>
          );
        })}
        <g class="captions" aria-hidden="true">
          {columns.map(({ tick, parts }, index) => {
            const [x, total] = [`${slot * (index + 0.5)}%`, sum(parts)];
            return (
              <g key={index}>
                {total > 0 && columns.length <= MOST_LABELLED && (
                  <text class="total" x={x} y={y(total)} dy={-5}>
                    {number(total, 1, "compact")}
                  </text>
                )}
                {index % every === 0 && (
                  <text x={x} y="100%" dy="1.5em">
                    {tick}
                  </text>
                )}
              </g>
            );
          })}
        </g>
      </svg>
    </div>
  );
}
