import { useMemo, useRef } from "preact/hooks";

/** Each item that has not changed keeps its identity, which is how the library knows not to draw it again. */
export function useSteady<T extends object>(make: () => T[], inputs: unknown[]): T[] {
  const known = useRef(new Map<string, T>());
  return useMemo(() => {
    const keyed = make().map((item) => [JSON.stringify(item), item] as const);
    known.current = new Map(keyed.map(([key, item]) => [key, known.current.get(key) ?? item]));
    return [...known.current.values()];
  }, inputs);
}
