import type { ComponentChildren } from "preact";

/** Names and their values. A name with no value is left out. */
export function Facts({ of }: { of: [string, ComponentChildren][] }) {
  const known = of.filter(([, value]) => value || value === 0);
  if (!known.length) return null;
  return (
    <dl class="facts">
      {known.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
