import type * as wire from "./wire";

/** A shop's address for a page or a picture, if it is one: on the web, or a path from the root. */
export const webAddress = (address = "") => (/^(https?:\/\/|\/\w)/i.test(address) ? address : undefined);

/** A list or a comparison has a line of text for each product, for channels that cannot show its card. */
export function besideCards({ text, products = [], comparison }: wire.Message): string {
  const mark = comparison ? /^- / : /^\d+\. /;
  const onCard = (line: string) =>
    mark.test(line) && products.some(({ name }) => line.replace(mark, "").startsWith(name));
  return text
    .split("\n")
    .filter((line) => !onCard(line))
    .join("\n");
}
