import { useId } from "preact/hooks";

interface Props<T extends string> {
  label: string;
  /** Each value's name. */
  options: Record<T, string>;
  value: T;
  onChange: (value: T) => void;
}

/** One choice among a few, all in view. */
export function Segments<T extends string>({ label, options, value, onChange }: Props<T>) {
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as T[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          <span>{options[option]}</span>
        </label>
      ))}
    </div>
  );
}
