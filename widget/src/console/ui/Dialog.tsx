import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { t } from "../text/catalogue";
import { Button } from "./Button";
import { Form } from "./Form";
import { icons } from "./icons";

interface Props {
  title: string;
  wide?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** A modal dialog, open for as long as it is drawn. Its first field has the focus. */
export function Dialog({ title, wide, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input:enabled, select:enabled, textarea:enabled, [type=submit]")?.focus();
    // Closing it, not just removing it, gives the focus back to what opened it.
    return () => element?.close();
  }, []);
  return (
    <dialog
      ref={dialog}
      class={wide ? "dialog wide" : "dialog"}
      aria-labelledby={heading}
      onClose={(event) => event.currentTarget.isConnected && onClose()}
    >
      <div class="dialog-head">
        <h2 id={heading}>{title}</h2>
        <Button look="quiet" icon={icons.close} label={t.dismiss} onClick={onClose} />
      </div>
      {children}
    </dialog>
  );
}

interface FormProps extends Props {
  /** The words on the confirming button. */
  action: string;
  danger?: boolean;
  onSubmit: (form: FormData) => Promise<unknown>;
}

/** Closes when `onSubmit` succeeds. If it fails, the reason is shown and what was typed stays. */
export function FormDialog({ action, danger, onSubmit, children, ...dialog }: FormProps) {
  return (
    <Dialog {...dialog}>
      <Form
        onSubmit={(form) => onSubmit(form).then(dialog.onClose)}
        buttons={(busy) => (
          <>
            <Button onClick={dialog.onClose}>{t.cancel}</Button>
            <Button submit look={danger ? "danger" : "primary"} busy={busy}>
              {action}
            </Button>
          </>
        )}
      >
        {children}
      </Form>
    </Dialog>
  );
}
