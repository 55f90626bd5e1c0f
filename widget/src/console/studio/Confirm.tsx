import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { icons } from "../ui/icons";

interface Props {
  button: string;
  /** The name of a button that shows only its icon. */
  label?: string;
  icon?: string;
  small?: boolean;
  primary?: boolean;
  danger?: boolean;
  onConfirm: () => Promise<unknown>;
  /** What will happen. */
  children: ComponentChildren;
}

/** A button that asks first. */
export function Confirm({ button, label, icon, small, primary, danger, onConfirm, children }: Props) {
  const [asking, setAsking] = useState(false);
  const look = label ? "quiet" : primary ? "primary" : "plain";
  return (
    <>
      <Button small={small} look={look} icon={icon} label={label} onClick={() => setAsking(true)}>
        {!label && button}
      </Button>
      {asking && (
        <FormDialog
          danger={danger}
          title={button}
          action={button}
          onSubmit={onConfirm}
          onClose={() => setAsking(false)}
        >
          <p class="confirming">{children}</p>
        </FormDialog>
      )}
    </>
  );
}

interface RemoveProps {
  name: string;
  /** What removing it means. By default, only its name is shown. */
  hint?: string;
  remove: () => Promise<unknown>;
}

export function RemoveButton({ name, hint = name, remove }: RemoveProps) {
  return (
    <Confirm small danger button={t.delete} label={t.deleteThing(name)} icon={icons.trash} onConfirm={remove}>
      {hint}
    </Confirm>
  );
}
