import { useRef } from "preact/hooks";
import { CopyButton } from "../ui/CopyButton";
import { Dialog } from "../ui/Dialog";
import { w } from "./words";

export function Secret({ title, value, onClose }: { title: string; value: string; onClose: () => void }) {
  const shown = useRef<HTMLElement>(null);
  return (
    <Dialog title={title} onClose={onClose}>
      <div class="form">
        <p class="notice warn">{w.shownOnce}</p>
        <code class="inset unbroken" ref={shown}>
          {value}
        </code>
        <div class="buttons">
          <CopyButton from={shown} />
        </div>
      </div>
    </Dialog>
  );
}
