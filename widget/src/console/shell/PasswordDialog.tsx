import { useDesk } from "../desk/desk";
import { Failure } from "../failure";
import { api } from "../http";
import { t } from "../text/catalogue";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { toast } from "../ui/Toasts";

async function change(form: FormData) {
  const password = typed(form, "password");
  if (password !== typed(form, "again")) throw new Failure("passwords_differ");
  await api.post("password", { current: typed(form, "current"), password });
  toast(t.passwordChanged);
}

export function PasswordDialog({ onClose }: { onClose: () => void }) {
  return (
    <FormDialog title={t.changePassword} action={t.save} onSubmit={change} onClose={onClose}>
      <Field label={t.currentPassword}>
        <input name="current" type="password" required autocomplete="current-password" />
      </Field>
      <Field label={t.newPassword} hint={t.passwordHint}>
        <input name="password" type="password" required minLength={8} autocomplete="new-password" />
      </Field>
      <Field label={t.passwordAgain}>
        <input name="again" type="password" required autocomplete="new-password" />
      </Field>
      {/* Tells a password manager whose password this is. */}
      <input hidden readOnly autocomplete="username" value={useDesk().me.name} />
    </FormDialog>
  );
}
