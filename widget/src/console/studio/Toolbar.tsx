/** The row above a list, and what goes into it. */
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { toastFailure } from "../ui/Toasts";
import { studioIcons } from "./icons";

export function Toolbar({ hint, children }: { hint?: string; children?: ComponentChildren }) {
  return (
    <div class="studio-bar">
      {hint && <p class="muted">{hint}</p>}
      {children}
    </div>
  );
}

export function SearchBox({ label, onInput }: { label: string; onInput: (text: string) => void }) {
  return (
    <div class="studio-search">
      <Icon path={icons.search} />
      <input
        type="search"
        maxLength={200}
        aria-label={label}
        placeholder={label}
        onInput={(event) => onInput(event.currentTarget.value)}
      />
    </div>
  );
}

interface FileProps {
  accept?: string;
  small?: boolean;
  onFile: (file: File) => unknown;
  children: string;
}

export function FileButton({ accept, small = false, onFile, children }: FileProps) {
  const input = useRef<HTMLInputElement>(null);
  function chosen(element: HTMLInputElement) {
    const file = element.files?.[0];
    // So that the same file, once mended, can be chosen again.
    element.value = "";
    if (file) Promise.resolve(onFile(file)).catch(toastFailure);
  }
  return (
    <>
      <Button small={small} icon={studioIcons.upload} onClick={() => input.current?.click()}>
        {children}
      </Button>
      <input hidden type="file" accept={accept} ref={input} onChange={(event) => chosen(event.currentTarget)} />
    </>
  );
}

export function Options({ of }: { of: Record<string, string> }) {
  return (
    <>
      {Object.entries(of).map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </>
  );
}
