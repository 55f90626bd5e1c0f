import { signal } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { explain } from "../failure";
import { Icon } from "./Icon";
import { icons } from "./icons";

const SHOWN_MS = { good: 3500, bad: 7000 };
const AT_ONCE = 3;

const toasts = signal<{ text: string; tone: "good" | "bad" }[]>([]);

export function toast(text: string, tone: "good" | "bad" = "good"): void {
  const added = { text, tone };
  toasts.value = [...toasts.peek().filter((other) => other.text !== text), added].slice(-AT_ONCE);
  setTimeout(() => (toasts.value = toasts.value.filter((other) => other !== added)), SHOWN_MS[tone]);
}

export function toastFailure(error: unknown): void {
  toast(explain(error), "bad");
}

export function Toasts() {
  const layer = useRef<HTMLDivElement>(null);
  // Showing the popover again puts it above a dialog that has opened since.
  useLayoutEffect(() => {
    if (!document.querySelector("dialog[open]")) return;
    layer.current?.togglePopover?.(false);
    layer.current?.togglePopover?.(true);
  }, [toasts.value]);
  return (
    <div class="toasts" role="status" aria-atomic="false" popover="manual" ref={layer}>
      {toasts.value.map(({ text, tone }) => (
        <p key={text} class={`toast ${tone}`}>
          <Icon path={tone === "good" ? icons.check : icons.alert} />
          {text}
        </p>
      ))}
    </div>
  );
}
