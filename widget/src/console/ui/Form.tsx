import { cloneElement, type ComponentChildren, type VNode } from "preact";
import { useContext, useId, useState } from "preact/hooks";
import { explain, Failure } from "../failure";
import { InDialog } from "./useTypedWork";

interface Props {
  onSubmit: (form: FormData) => Promise<unknown>;
  buttons: (busy: boolean) => ComponentChildren;
  children: ComponentChildren;
}

// In a long form, the reason would lie under the buttons.
const bringIntoView = (element: HTMLElement | null) => element?.scrollIntoView({ block: "center" });

/** The browser takes spaces for a filled-in field. */
function refuseBlank(form: HTMLFormElement): void {
  const boxes = form.querySelectorAll<HTMLInputElement>(":is(input:not([type=password]), textarea):required:enabled");
  const blank = [...boxes].find(({ value }) => !/[^\s\u200b]/.test(value));
  blank?.focus();
  if (blank) throw new Failure("invalid", "", [{ field: blank.name, problem: "missing" }]);
}

export function Form({ onSubmit, buttons, children }: Props) {
  const [state, setState] = useState<{ busy?: boolean; error?: unknown; form?: HTMLFormElement }>({});
  const dialog = useContext(InDialog);

  async function submit(form: HTMLFormElement) {
    setState({ busy: true });
    try {
      refuseBlank(form);
      await onSubmit(new FormData(form));
      dialog?.saved();
      setState({});
    } catch (error) {
      setState({ error, form });
    }
  }

  return (
    <form
      class="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (!state.busy) void submit(event.currentTarget);
      }}
    >
      {children}
      {state.error !== undefined && (
        <p class="notice bad" role="alert" ref={bringIntoView}>
          {explain(state.error, state.form)}
        </p>
      )}
      <div class="buttons">{buttons(state.busy ?? false)}</div>
    </form>
  );
}

/** A label and a hint around one input, select or textarea. */
export function Field({ label, hint, children }: { label: string; hint?: string | undefined; children: VNode }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export function typed(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}
