import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { icons } from "../../ui/icons";

interface Props {
  title: string;
  label?: string;
  /** Each new value puts the focus in the first field. */
  focus: number;
  /** Stands under the fields, so that they stay still as it comes and goes. */
  foot?: ComponentChildren;
  onClose: () => void;
  children: ComponentChildren;
}

/** The pane beside the board. */
export function Panel({ title, label = title, focus, foot, onClose, children }: Props) {
  const body = useRef<HTMLDivElement>(null);
  useEffect(() => {
    const first = (selector: string) => body.current?.querySelector<HTMLElement>(selector);
    if (focus) (first("input, select, textarea") ?? first("button, a"))?.focus();
  }, [focus]);
  // On a narrow screen it opens under the board, out of sight.
  useEffect(() => void body.current?.previousElementSibling?.scrollIntoView({ block: "nearest" }), []);
  return (
    <section class="canvas-panel" aria-label={label}>
      <header>
        <h2>{title}</h2>
        <Button small look="quiet" icon={icons.close} label={t.dismiss} onClick={onClose} />
      </header>
      <div class="panel-body" ref={body}>
        {children}
      </div>
      {foot}
    </section>
  );
}
