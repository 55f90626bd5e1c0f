/** A flow as plain data. It may have faults, so no part is trusted to have its right shape. */
import type { FlowChange, JsonValue } from "../../../core/wire";

/** Undefined stands for a key that is not written. */
export type Value = JsonValue;
export type Row = Record<string, JsonValue>;

export const isRow = (value: unknown): value is Row => !!value && typeof value === "object" && !Array.isArray(value);
export const rowOf = (value: Value): Row => (isRow(value) ? value : {});
export const listOf = (value: Value): JsonValue[] => (Array.isArray(value) ? value : value == null ? [] : [value]);
export const textOf = (value: Value) =>
  typeof value === "string" || typeof value === "number" || typeof value === "boolean" ? String(value) : "";
export const same = (a: unknown, b: unknown) => a === b || JSON.stringify(a) === JSON.stringify(b);

/** Undefined removes the key. */
export function withKey(row: Row, key: string, value: Value): Row {
  if (value !== undefined) return { ...row, [key]: value };
  return Object.fromEntries(Object.entries(row).filter(([name]) => name !== key));
}

export const unlessEmpty = <T extends object>(value: T) => (Object.keys(value).length ? value : undefined);

export function renamed(row: Row, from: string, to: string): Row {
  return Object.fromEntries(Object.entries(row).map(([key, value]) => [key === from ? to : key, value]));
}

/** The first of `stem_1`, `stem_2` and so on that is free. */
export function freeName(stem: string, taken: Row): string {
  let number = 1;
  while (Object.hasOwn(taken, `${stem}_${number}`)) number++;
  return `${stem}_${number}`;
}

/** The fewest changes that make one into the other. A mapping whose order has changed is set as a whole. */
export function changesBetween(before: Value, after: Value, path: string[] = []): FlowChange[] {
  if (same(before, after)) return [];
  if (after === undefined) return [{ path, remove: true }];
  if (!isRow(before) || !isRow(after)) return [{ path, value: after }];
  const keys = Object.keys({ ...before, ...after });
  const kept = keys.filter((key) => Object.hasOwn(after, key));
  if (path.length && !same(kept, Object.keys(after))) return [{ path, value: after }];
  const at = (row: Row, key: string) => (Object.hasOwn(row, key) ? row[key] : undefined);
  return keys.flatMap((key) => changesBetween(at(before, key), at(after, key), [...path, key]));
}
