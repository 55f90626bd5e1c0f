import { MAIN, sideFlows } from "./sideFlows";
import { p } from "./text";

interface Props {
  label: string;
  value: string;
  onChange: (name: string) => unknown;
}

/** A shop with one flow has nothing to choose. */
export function FlowSelect({ label, value, onChange }: Props) {
  if (!sideFlows.value.length) return null;
  return (
    <select
      class="flow-select"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      <option value={MAIN}>{p.main}</option>
      {sideFlows.value.map(({ name }) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}
