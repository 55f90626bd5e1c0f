import { useState } from "preact/hooks";
import type { CaseNew, Conversation } from "../../../core/wire";
import { useDesk } from "../../desk/desk";
import { api } from "../../http";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { toast } from "../../ui/Toasts";
import { reworded } from "../draft";
import { s } from "../text";

const LONGEST_NAME = 64;

export function SaveCase({ from, name, small }: { from: Omit<CaseNew, "name">; name?: string; small?: boolean }) {
  const [naming, setNaming] = useState(false);
  async function save(form: FormData) {
    await api.post("cases", { ...from, name: typed(form, "name") }).catch(reworded);
    toast(s.caseSaved);
  }
  return (
    <>
      <Button small={small} icon={icons.check} onClick={() => setNaming(true)}>
        {s.saveCase}
      </Button>
      {naming && (
        <FormDialog title={s.saveCase} action={s.saveCase} onSubmit={save} onClose={() => setNaming(false)}>
          <Field label={s.name} hint={s.saveCaseHint}>
            <input
              name="name"
              required
              autocomplete="off"
              maxLength={LONGEST_NAME}
              defaultValue={[...(name ?? "")].slice(0, LONGEST_NAME / 2).join("")}
            />
          </Field>
        </FormDialog>
      )}
    </>
  );
}

/** For the inbox's details pane. */
export function SaveConversation({ conversation }: { conversation: Conversation }) {
  if (useDesk().me.role !== "admin") return null;
  return (
    <div>
      <SaveCase small from={{ conversation_id: conversation.session_id }} />
    </div>
  );
}
