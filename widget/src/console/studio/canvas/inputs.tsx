/** The small controls that the node's forms share. */
import { useState } from "preact/hooks";
import type { JsonValue } from "../../../core/wire";
import { Icon } from "../../ui/Icon";
import { icons } from "../../ui/icons";
import { c } from "./text";
import type { Choices } from "./vocabulary";

/** `Field` gives a control its id and description. */
interface Labelled {
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
}

interface TypedProps extends Labelled {
  text: string;
  rows?: number;
  placeholder?: string | undefined;
  /** Each may answer with why the text cannot be taken. `onDone` is called on Enter, and on leaving the field. */
  onText?: (text: string) => string | void;
  onDone?: (text: string) => string | void;
}

/** Shows what is being typed, while the flow holds it tidied. */
export function Typed({ text, rows, onText, onDone, ...rest }: TypedProps) {
  const [typed, setTyped] = useState<{ text: string; gave?: string; problem?: string | void }>();
  // An undo replaces what was typed.
  if (typed && typed.gave === undefined) typed.gave = text;
  const shown = typed?.gave === text ? typed : undefined;

  function done() {
    const problem = shown && shown.text !== text && (onDone?.(shown.text) ?? shown.problem);
    setTyped(problem ? { ...shown, problem } : undefined);
  }

  const props = {
    ...rest,
    value: shown?.text ?? text,
    "aria-invalid": !!shown?.problem,
    onInput: ({ currentTarget: { value } }: { currentTarget: { value: string } }) =>
      setTyped({ text: value, problem: onText?.(value) }),
    onBlur: done,
  };
  return (
    <>
      {rows ? (
        <textarea rows={rows} {...props} />
      ) : (
        <input
          autocomplete="off"
          {...props}
          onKeyDown={(event) => event.key === "Enter" && !event.isComposing && done()}
        />
      )}
      {shown?.problem && (
        <small class="field-problem" role="alert">
          {shown.problem}
        </small>
      )}
    </>
  );
}

interface ChoiceProps extends Labelled {
  choices: Choices;
  value: string;
  onChoice: (value: string) => void;
}

/** A value that is not among the choices is still shown. */
export function Choice({ choices, value, onChoice, ...rest }: ChoiceProps) {
  const all: Choices = choices.some(([one]) => one === value) ? choices : [[value, value || c.choose], ...choices];
  return (
    <select {...rest} value={value} onChange={(event) => onChoice(event.currentTarget.value)}>
      {all.map(([one, name]) => (
        <option key={one} value={one}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface SeveralProps {
  label: string;
  choices: Choices;
  values: string[];
  onValues: (values: string[]) => void;
}

const FEW = 8;

/** Tick boxes, of which a long list shows the ticked ones until it is opened. */
export function Several({ label, choices, values, onValues }: SeveralProps) {
  const [open, setOpen] = useState(false);
  const all: Choices = [
    ...choices,
    ...values.filter((one) => !choices.some(([known]) => known === one)).map((one): Choices[number] => [one, one]),
  ];
  const long = all.length > FEW;
  return (
    <div class="several" role="group" aria-label={label}>
      {long && (
        <button type="button" class="button small" aria-expanded={open} onClick={() => setOpen(!open)}>
          <span>{values.map((value) => all.find(([one]) => one === value)?.[1]).join(", ") || c.choose}</span>
          <Icon path={icons.edit} />
        </button>
      )}
      {(open || !long) && (
        <div>
          {all.map(([one, name]) => (
            <label key={one} class="check">
              <input
                type="checkbox"
                checked={values.includes(one)}
                onChange={() =>
                  onValues(values.includes(one) ? values.filter((other) => other !== one) : [...values, one])
                }
              />
              {name}
            </label>
          ))}
          {!all.length && <small>—</small>}
        </div>
      )}
    </div>
  );
}

/** A number, if the text is one as a flow file would write it. Anything else is left for the check to refuse. */
export function numberIn(text: string): JsonValue {
  const tidy = text.normalize("NFKC").trim();
  return /^-?(0|[1-9]\d{0,8})(\.\d+)?$/.test(tidy) ? Number(tidy) : tidy;
}
