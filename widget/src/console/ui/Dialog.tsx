import type { ComponentChildren } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../../core/enter";
import { guardLeaving } from "../route";
import { t } from "../text/catalogue";
import { Button } from "./Button";
import { Form } from "./Form";
import { icons } from "./icons";
import { InDialog, useTypedWork } from "./useTypedWork";

interface Props {
  title: string;
  wide?: boolean;
  /** What is typed is kept elsewhere while another page is looked at. */
  keepsWork?: boolean;
  onClose: () => void;
  children: ComponentChildren;
}

/** Those that are open, the topmost last. */
const stack: object[] = [];

/**
 * A modal dialog, open for as long as it is drawn. Its first field has the focus.
 * With typed work in it, it asks before anything closes it: Esc, a button, or leaving the page.
 */
export function Dialog({ title, wide, keepsWork, onClose, children }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const heading = useId();
  const work = useTypedWork(dialog);
  const [asking, setAsking] = useState(false);
  const leave = () => (work.exists() ? setAsking(true) : onClose());
  const latest = useRef(leave);
  latest.current = leave;

  useLayoutEffect(() => {
    const element = dialog.current;
    element?.showModal();
    element?.querySelector<HTMLElement>("input:enabled, select:enabled, textarea:enabled, [type=submit]")?.focus();
    // Closing it, not just removing it, gives the focus back to what opened it.
    return () => {
      element?.querySelector("dialog")?.close();
      element?.close();
    };
  }, []);

  useLayoutEffect(() => {
    // Left to the browser, a second Esc closes a dialog whatever its `cancel` handler says.
    function onKey(event: KeyboardEvent) {
      if (event.key !== "Escape" || event.defaultPrevented || stack.at(-1) !== dialog) return;
      const { target } = event;
      if (target instanceof HTMLInputElement && target.type === "search" && target.value && !isComposing(event)) return;
      event.preventDefault();
      if (!isComposing(event) && !event.repeat) latest.current();
    }
    stack.push(dialog);
    addEventListener("keydown", onKey);
    const release = guardLeaving({ holds: () => !keepsWork && work.exists(), ask: () => setAsking(true) });
    return () => {
      stack.splice(stack.indexOf(dialog), 1);
      removeEventListener("keydown", onKey);
      release();
    };
  }, []);

  /** By the browser, as with a phone's Back gesture. */
  function closed(element: HTMLDialogElement) {
    if (!element.isConnected) return;
    if (work.exists()) element.showModal();
    leave();
  }

  return (
    <dialog
      ref={dialog}
      class={wide ? "dialog wide" : "dialog"}
      aria-labelledby={heading}
      onClose={(event) => closed(event.currentTarget)}
    >
      <div class="dialog-head">
        <h2 id={heading}>{title}</h2>
        <Button look="quiet" icon={icons.close} label={t.dismiss} onClick={leave} />
      </div>
      <InDialog.Provider value={{ saved: work.forget, leave }}>{children}</InDialog.Provider>
      {asking && (
        <Dialog title={t.discardTyped} onClose={() => setAsking(false)}>
          <Form
            onSubmit={() => Promise.resolve(setAsking(false))}
            buttons={() => (
              <>
                <Button look="danger" onClick={() => (work.forget(), onClose())}>
                  {t.discard}
                </Button>
                <Button submit look="primary">
                  {t.keepEditing}
                </Button>
              </>
            )}
          >
            <p>{t.discardTypedHint}</p>
          </Form>
        </Dialog>
      )}
    </dialog>
  );
}

/** Closes the dialog around it. */
function CancelButton() {
  const dialog = useContext(InDialog);
  return <Button onClick={() => dialog?.leave()}>{t.cancel}</Button>;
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
            <CancelButton />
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
