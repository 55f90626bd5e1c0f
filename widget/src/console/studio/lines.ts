/** Lists and files as people type and save them. */
import { Failure } from "../failure";
import { s } from "./text";

const LARGEST_FILE = 1_000_000;

export function linesOf(text: string, separator = /[\r\n]/): string[] {
  return text
    .split(separator)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Short words, which people separate with whatever comes to hand. */
export const wordsOf = (text: string) => linesOf(text, /[\r\n\t,，、;；|]/);

/** UTF-8, UTF-16 with its mark, or what Chinese Windows saves. */
export async function textOf(file: File): Promise<string> {
  if (file.size > LARGEST_FILE) throw new Failure("too_large");
  const bytes = new Uint8Array(await file.arrayBuffer());
  const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  for (const encoding of marked ? [marked] : ["utf-8", "gb18030"]) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      if (!text.includes("\0")) return text.replace(/\r\n?/g, "\n");
    } catch {
      // The next encoding may fit.
    }
  }
  throw new Failure("not_text", s.notText(file.name));
}
