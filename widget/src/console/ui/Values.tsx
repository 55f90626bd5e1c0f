import type { JsonValue } from "../../core/wire";
import { Facts } from "./Facts";

function shown(value: JsonValue, between = "\n"): string {
  if (value === null || value === undefined) return "";
  if (typeof value !== "object") return typeof value === "string" ? value : JSON.stringify(value);
  if (Array.isArray(value)) return value.map((item) => shown(item, " · ")).join(between);
  const known = Object.entries(value).map(([name, item]) => [name, shown(item, ", ")]);
  return known.flatMap(([name, text]) => (text ? `${name}: ${text}` : [])).join(between);
}

/** What a step read or changed, without JSON's punctuation. */
export function Values({ title, of }: { title: string; of: Record<string, JsonValue> }) {
  const rows = Object.entries(of).map(([name, value]): [string, string] => [name, shown(value)]);
  return rows.some(([, value]) => value) ? (
    <>
      <h4>{title}</h4>
      <Facts of={rows} />
    </>
  ) : null;
}
