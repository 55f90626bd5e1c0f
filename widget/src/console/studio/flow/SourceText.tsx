import type { RefObject } from "preact";
import { useRef } from "preact/hooks";
import { s } from "../text";

interface Props {
  box: RefObject<HTMLTextAreaElement | null>;
  source: string;
  /** Line numbers to mark. */
  faulty: number[];
  onInput: (source: string) => void;
  /** The caret has moved to this line. */
  onLine: (line: number) => void;
}

/** Scrolls to a line, and with `edit` puts the caret at its end. */
export function showLine(box: HTMLTextAreaElement | null, line: number, edit: boolean): void {
  if (!box) return;
  const end = box.value.split("\n", line).join("\n").length;
  box.setSelectionRange(end, end);
  if (edit) box.focus();
  box.scrollTo(0, (line - 3) * parseFloat(getComputedStyle(box).lineHeight));
}

export function SourceText({ box, source, faulty, onInput, onLine }: Props) {
  const numbers = useRef<HTMLDivElement>(null);
  const moved = ({ currentTarget }: { currentTarget: HTMLTextAreaElement }) =>
    onLine(currentTarget.value.slice(0, currentTarget.selectionStart).split("\n").length);
  return (
    <div class="source">
      <div class="source-lines" aria-hidden="true">
        <div ref={numbers}>
          {source.split("\n").map((_, index) => (
            <div key={index} class={faulty.includes(index + 1) ? "bad" : undefined}>
              {index + 1}
            </div>
          ))}
        </div>
      </div>
      <textarea
        ref={box}
        aria-label={s.flowText}
        wrap="off"
        spellcheck={false}
        autocapitalize="off"
        value={source}
        onInput={(event) => onInput(event.currentTarget.value)}
        onScroll={({ currentTarget }) =>
          numbers.current?.style.setProperty("translate", `0 ${-currentTarget.scrollTop}px`)
        }
        onClick={moved}
        onKeyUp={moved}
      />
    </div>
  );
}
