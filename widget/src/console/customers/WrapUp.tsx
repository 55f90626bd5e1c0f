/** Why a conversation is closed: the agent's choice, and the admin's list. */
import { useDesk } from "../desk/desk";
import { hasCode } from "../failure";
import { close } from "../inbox/actions";
import { type Editing, saveButton } from "../supervision/settings/editing";
import { t } from "../text/catalogue";
import { FormDialog } from "../ui/Dialog";
import { Field, Form, typed } from "../ui/Form";
import { w } from "./text";
import { linesIn } from "./values";

export function WrapUpDialog({ sessionId, onClose }: { sessionId: string; onClose: () => void }) {
  const desk = useDesk();

  async function submit(form: FormData) {
    try {
      await close(desk, sessionId, typed(form, "reason") || undefined);
    } catch (error) {
      if (hasCode(error, "unknown_reason")) await desk.sync();
      throw error;
    }
  }

  return (
    <FormDialog title={w.wrapUpTitle} action={t.close} onSubmit={submit} onClose={onClose}>
      <fieldset>
        <legend>{w.wrapUp}</legend>
        {desk.wrapUpReasons.value.map((reason) => (
          <label key={reason} class="check">
            <input type="radio" name="reason" value={reason} required />
            {reason}
          </label>
        ))}
      </fieldset>
    </FormDialog>
  );
}

export function WrapUpReasons({ setup: { rules }, save }: Editing) {
  return (
    <div class="card">
      <Form
        onSubmit={(form) => save({ wrap_up_reasons: linesIn(typed(form, "wrap_up_reasons")) })}
        buttons={saveButton}
      >
        <Field label={w.wrapUpReasons} hint={w.wrapUpHint}>
          <textarea name="wrap_up_reasons" rows={8} defaultValue={rules.wrap_up_reasons?.join("\n")} />
        </Field>
      </Form>
    </div>
  );
}
