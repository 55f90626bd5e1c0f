import type * as wire from "./wire";

/** A shop's address for a page or a picture, if it is one: on the web, or a path from the root. */
export const webAddress = (address = "") => (/^(https?:\/\/|\/\w)/i.test(address) ? address : undefined);

/** A comparison's text has a line for each product, for channels that cannot show its table. */
export function besideTable({ text, products = [], comparison }: wire.Message): string {
  const inTable = (line: string) => comparison && products.some(({ name }) => line.startsWith(`- ${name}`));
  return text
    .split("\n")
    .filter((line) => !inTable(line))
    .join("\n");
}
