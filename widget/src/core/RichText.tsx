import type { ComponentChild } from "preact";

// A bare address ends at the first character that is not plain ASCII: Chinese follows it with no space.
const ADDRESS = /https?:\/\/[!#-;=?-[\]_a-z~]+/gi;
const LABELLED = /\[([^[\]\n]{1,200})\]\(((?:https?:\/\/|mailto:|tel:)[^\s()]+)\)/;
const BOLD = /\*\*([^*\n]+)\*\*/;
// A ticket's reference or a model's code, which must not be broken at its hyphen.
const CODE = /\b([a-z]{1,4}-[a-z\d]{2,12})\b(?![-:])/;
const INLINE = new RegExp([LABELLED, BOLD, ADDRESS, CODE].map((part) => part.source).join("|"), "gi");
const BULLET = /^\s*(?:[-*]\s+|[•·]\s*)(\S.*)/;
// "3.5 元" is a price, not a third step.
const NUMBERED = /^\s*(\d{1,2})(?:[.．](?!\d)|[、)）])\s*(\S.*)/;

function link(href: string, label: string) {
  return (
    <a href={href} target="_blank" rel="noopener noreferrer nofollow">
      {label}
    </a>
  );
}

/** Without the punctuation of the sentence around it. */
function bareAddress(found: string): string {
  const trailing = found.includes("(") ? ".,;:!?'" : ".,;:!?')]";
  let end = found.length;
  while (trailing.includes(found.charAt(end - 1))) end--;
  return found.slice(0, end);
}

function inline(text: string, marks = INLINE): ComponentChild[] {
  const parts: ComponentChild[] = [];
  let done = 0;
  for (const match of text.matchAll(marks)) {
    const [whole, label, href, bold, code] = match;
    const used = label || bold || code ? whole : bareAddress(whole);
    parts.push(
      text.slice(done, match.index),
      bold ? (
        <strong>{inline(bold)}</strong>
      ) : code ? (
        <span class="code">{code}</span>
      ) : (
        link(href ?? used, label ?? used)
      ),
    );
    done = match.index + used.length;
  }
  return [...parts, text.slice(done)];
}

interface Block {
  tag: "p" | "ul" | "ol";
  lines: { text: string; number?: number }[];
}

function blocks(text: string): Block[] {
  const found: Block[] = [];
  let open: Block | undefined;
  for (const line of text.split(/\r\n?|\n/)) {
    if (!line.trim()) {
      open = undefined;
      continue;
    }
    const bullet = BULLET.exec(line);
    const numbered = NUMBERED.exec(line);
    const tag = bullet ? "ul" : numbered ? "ol" : "p";
    if (open?.tag !== tag) found.push((open = { tag, lines: [] }));
    open.lines.push({ text: bullet?.[1] ?? numbered?.[2] ?? line, number: numbered ? Number(numbered[1]) : undefined });
  }
  return found;
}

/** An answer's paragraphs, lists, bold and links, as elements. Anything else, HTML included, stays text. */
export function RichText({ text }: { text: string }) {
  return (
    <div class="rich">
      {blocks(text).map(({ tag: Tag, lines }) => (
        <Tag>
          {lines.map((line) =>
            Tag === "p" ? <span>{inline(line.text)}</span> : <li value={line.number}>{inline(line.text)}</li>,
          )}
        </Tag>
      ))}
    </div>
  );
}

/** What a person typed, character for character, with its web addresses made clickable. */
export function LinkedText({ text }: { text: string }) {
  return <>{inline(text, ADDRESS)}</>;
}
