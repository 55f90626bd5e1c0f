import type * as wire from "../../core/wire";
import type { Host } from "../host";

const MAX_FIELDS = 20;

/** Cuts between characters: the server refuses half of an emoji. */
export const clip = (text: string, length: number) => Array.from(text).slice(0, length).join("");

function asText(value: unknown): string {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    console.warn(`Kefu: ${value} has lost digits as a number, and is left out. Give ids as strings.`);
    return "";
  }
  return ["string", "number", "bigint", "boolean"].includes(typeof value) ? String(value) : "";
}

/** What the page says of itself, cut to the server's limits so that one long value cannot lose the rest. */
export function pageContext(host: Host): wire.PageContext {
  const { orderId, ...others } = host.context;
  const fields = Object.entries(others)
    .map(([name, value]) => [clip(name, 128), clip(asText(value), 500)] as const)
    .filter(([name, value]) => name && value);
  return {
    url: clip(host.page ? document.referrer : location.href, 2000) || undefined,
    title: host.page ? undefined : clip(document.title, 300),
    order_id: clip(asText(orderId).trim(), 128) || undefined,
    product_id: clip(asText(others.productId).trim(), 128) || undefined,
    fields: Object.fromEntries(fields.slice(0, MAX_FIELDS)),
  };
}
