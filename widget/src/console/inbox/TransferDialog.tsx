import type { Conversation, Staff } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { t } from "../text/catalogue";
import { teamName } from "../text/names";
import { presenceOf } from "../ui/Avatar";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { transfer } from "./actions";

export function TransferDialog({ row, onClose }: { row: Conversation; onClose: () => void }) {
  const desk = useDesk();
  const { staff, teams } = desk.queues.roster.value;
  const colleagues = staff.filter((member) => !member.disabled && member.id !== row.agent_id);

  function describe(member: Staff): string {
    const load = desk.queues.load(member);
    return [member.display_name, t.presence[presenceOf(member)], member.connected && t.load(load, member.capacity)]
      .filter(Boolean)
      .join(" · ");
  }

  function submit(form: FormData) {
    const to = JSON.parse(typed(form, "to")) as { team: string } | { agent_id: string };
    return transfer(desk, { session_id: row.session_id, note: typed(form, "note").trim(), ...to });
  }

  return (
    <FormDialog title={t.transferTitle} action={t.transfer} onSubmit={submit} onClose={onClose}>
      <Field label={t.transferTo}>
        <select name="to" required>
          <option value="">{t.choose}</option>
          <optgroup label={t.teams}>
            {teams.map((team) => (
              <option key={team} value={JSON.stringify({ team })}>
                {teamName(team)}
              </option>
            ))}
          </optgroup>
          {colleagues.length > 0 && (
            <optgroup label={t.staff}>
              {colleagues
                .sort((a, b) => Number(b.connected) - Number(a.connected))
                .map((member) => (
                  <option key={member.id} value={JSON.stringify({ agent_id: member.id })} disabled={!member.connected}>
                    {describe(member)}
                  </option>
                ))}
            </optgroup>
          )}
        </select>
      </Field>
      <Field label={t.transferNote} hint={t.staffOnly}>
        <textarea name="note" rows={3} />
      </Field>
    </FormDialog>
  );
}
