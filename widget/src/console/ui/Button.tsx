import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { keysFor, type Shortcut, useShortcut } from "../shortcuts";
import { Icon } from "./Icon";
import { toastFailure } from "./Toasts";

interface Props {
  children?: ComponentChildren;
  look?: "plain" | "primary" | "danger" | "quiet";
  small?: boolean;
  icon?: string;
  /** The name of a button that shows only its icon. */
  label?: string;
  title?: string;
  class?: string;
  submit?: boolean;
  busy?: boolean;
  disabled?: boolean;
  expanded?: boolean;
  shortcut?: Shortcut;
  /** While a returned promise is pending, further clicks are ignored. Its failure becomes a toast. */
  onClick?: () => unknown;
}

export function Button({ look = "plain", icon, label, children, onClick, ...props }: Props) {
  const [working, setWorking] = useState(false);
  const busy = working || props.busy;

  function click(event?: Event) {
    // Not `disabled`, which would throw the keyboard's focus out of the page.
    if (busy) {
      event?.preventDefault();
      return;
    }
    const work = onClick?.();
    if (!(work instanceof Promise)) return;
    setWorking(true);
    work.catch(toastFailure).finally(() => {
      setWorking(false);
    });
  }

  useShortcut(props.shortcut, !props.disabled && click);
  const hint = [props.title ?? label, props.shortcut && keysFor(props.shortcut)].filter(Boolean).join(" · ");

  return (
    <button
      type={props.submit ? "submit" : "button"}
      class={["button", look, props.small && "small", !children && "square", props.class].filter(Boolean).join(" ")}
      title={hint || undefined}
      aria-label={label}
      aria-busy={busy || undefined}
      aria-expanded={props.expanded}
      disabled={props.disabled}
      onClick={click}
    >
      {icon && <Icon path={icon} />}
      {children && <span>{children}</span>}
    </button>
  );
}
