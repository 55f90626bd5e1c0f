import { useState } from "preact/hooks";
import type { Staff } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { t } from "../text/catalogue";
import { teamName } from "../text/names";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { toast } from "../ui/Toasts";

function entered(form: FormData) {
  return {
    display_name: typed(form, "display_name").trim() || undefined,
    password: typed(form, "password") || undefined,
    role: typed(form, "role"),
    teams: form.getAll("teams"),
    capacity: Number(typed(form, "capacity")),
    approval_limit: typed(form, "approval_limit") || null,
  };
}

/** Only what was changed is sent, so that another admin's change to another field stands. */
function changes(form: FormData, member: Staff): object {
  const before: Record<string, unknown> = { approval_limit: null, ...member, teams: member.teams.toSorted() };
  const after = { ...entered(form), teams: form.getAll("teams").sort(), disabled: form.has("disabled") };
  return Object.fromEntries(
    Object.entries(after).filter(([key, value]) => JSON.stringify(value) !== JSON.stringify(before[key])),
  );
}

export function StaffDialog({ member, onClose }: { member: Staff | undefined; onClose: () => void }) {
  const desk = useDesk();
  const [role, setRole] = useState<string>(member?.role ?? "agent");
  const teams = [...new Set([...desk.queues.roster.value.teams, ...(member?.teams ?? [])])];

  async function save(form: FormData) {
    if (member) await api.patch(`staff/${member.id}`, changes(form, member));
    else await api.post("staff", { ...entered(form), name: typed(form, "name") });
    toast(t.saved);
    void desk.sync();
  }

  return (
    <FormDialog
      title={member ? t.editThing(member.name) : t.newStaff}
      action={t.save}
      onSubmit={save}
      onClose={onClose}
    >
      <div class="fields">
        {!member && (
          <Field label={t.accountName}>
            <input name="name" required maxLength={64} autocomplete="off" autocapitalize="none" />
          </Field>
        )}
        <Field label={t.displayName} hint={t.customerSeesThis}>
          <input
            name="display_name"
            required={!!member}
            maxLength={64}
            autocomplete="off"
            defaultValue={member?.display_name}
          />
        </Field>
        <Field label={member ? t.newPassword : t.password} hint={member ? t.keepPassword : t.passwordHint}>
          <input name="password" type="password" required={!member} minLength={8} autocomplete="new-password" />
        </Field>
        <Field label={t.role}>
          <select name="role" value={role} onChange={(event) => setRole(event.currentTarget.value)}>
            <option value="agent">{t.roles.agent}</option>
            <option value="supervisor">{t.roles.supervisor}</option>
            <option value="admin">{t.roles.admin}</option>
          </select>
        </Field>
        <Field label={t.capacity} hint={t.capacityHint}>
          <input name="capacity" type="number" min={0} max={1000} defaultValue={member?.capacity || ""} />
        </Field>
        <Field label={t.approvalLimit} hint={t.approvalLimitHint}>
          <input
            name="approval_limit"
            type="number"
            min={0}
            max={999999999999}
            step="0.01"
            defaultValue={member?.approval_limit}
          />
        </Field>
      </div>
      <fieldset>
        <legend>{t.teams}</legend>
        {teams.map((team) => (
          <label key={team} class="check">
            <input type="checkbox" name="teams" value={team} defaultChecked={member?.teams.includes(team)} />
            {teamName(team)}
          </label>
        ))}
        <small>{t.teamsHint}</small>
      </fieldset>
      {member && member.id !== desk.me.id && (
        <label class="check">
          <input type="checkbox" name="disabled" defaultChecked={member.disabled} />
          {t.disableAccount}
        </label>
      )}
    </FormDialog>
  );
}
