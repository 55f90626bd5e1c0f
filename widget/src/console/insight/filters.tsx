/** A page's filters live in its address, so that Back, a reload and a link all keep them. */
import { go, href, route } from "../route";

export type Filters = Record<string, string>;

export function withFilters(parts: string[], filters: Filters): string {
  const query = new URLSearchParams(given(filters)).toString();
  return href(...parts) + (query && `?${query}`);
}

/** Without the empty ones. */
export function given(filters: Filters): Filters {
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value));
}

/** An empty value removes the filter. */
export function setFilters(changes: Filters): void {
  const { page, parts, query } = route.peek();
  go(withFilters([page, ...parts], { ...Object.fromEntries(query), ...changes }), { replace: true });
}

/** The filter's value if it is one of the options. */
export function chosen<T extends string>(name: string, options: Record<T, unknown>): T | undefined {
  return (Object.keys(options) as T[]).find((option) => option === route.value.query.get(name));
}

interface Props {
  label: string;
  name: string;
  value: string;
  options: [value: string, title: string][];
}

export function Filter({ label, name, value, options }: Props) {
  return (
    <label class="filter">
      <span>{label}</span>
      <select value={value} onChange={(event) => setFilters({ [name]: event.currentTarget.value })}>
        {options.map(([option, title]) => (
          <option key={option} value={option}>
            {title}
          </option>
        ))}
      </select>
    </label>
  );
}
