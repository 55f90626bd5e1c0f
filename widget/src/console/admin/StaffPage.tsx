import { useState } from "preact/hooks";
import type { Staff } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { t } from "../text/catalogue";
import { teamName } from "../text/names";
import { Avatar, presenceOf } from "../ui/Avatar";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { icons } from "../ui/icons";
import { Page } from "../ui/Page";
import { Table } from "../ui/Table";
import { StaffDialog } from "./StaffDialog";

const TONES = { online: "good", away: "warn", offline: "neutral" } as const;

function Teams() {
  const desk = useDesk();
  const { staff, teams } = desk.queues.roster.value;
  const [adding, setAdding] = useState(false);
  const [removing, setRemoving] = useState<string>();
  const members = (team: string) =>
    staff.filter((member) => member.teams.includes(team)).map((member) => member.display_name);
  return (
    <>
      <div class="page-head">
        <h2>{t.teams}</h2>
        <Button icon={icons.plus} onClick={() => setAdding(true)}>
          {t.newTeam}
        </Button>
      </div>
      <Table
        label={t.teams}
        rows={teams}
        rowKey={(team) => team}
        columns={[
          {
            title: t.team,
            cell: (team) => (
              <>
                <b>{teamName(team)}</b> {teamName(team).toLowerCase() !== team.toLowerCase() && <small>{team}</small>}
              </>
            ),
          },
          { title: t.members, cell: (team) => members(team).join(t.comma) || "–" },
          {
            title: t.actions,
            kind: "actions",
            cell: (team) => (
              <Button
                small
                look="quiet"
                icon={icons.trash}
                label={t.deleteThing(teamName(team))}
                onClick={() => setRemoving(team)}
              />
            ),
          },
        ]}
      />
      {adding && (
        <FormDialog
          title={t.newTeam}
          action={t.save}
          onSubmit={(form) => api.post("teams", { name: typed(form, "name") }).then(desk.sync)}
          onClose={() => setAdding(false)}
        >
          <Field label={t.teamName} hint={t.teamNameHint}>
            <input name="name" required maxLength={64} autocomplete="off" />
          </Field>
        </FormDialog>
      )}
      {removing !== undefined && (
        <FormDialog
          danger
          title={t.deleteThing(teamName(removing))}
          action={t.delete}
          onSubmit={() => api.delete(`teams/${encodeURIComponent(removing)}`).then(desk.sync)}
          onClose={() => setRemoving(undefined)}
        >
          <p>{t.deleteTeamHint}</p>
        </FormDialog>
      )}
    </>
  );
}

export function StaffPage() {
  const { queues } = useDesk();
  const [editing, setEditing] = useState<{ member?: Staff }>();
  const who = (member: Staff) => (
    <div class="person">
      <Avatar seed={member.id} name={member.display_name} />
      <div>
        <b>{member.display_name}</b>
        <small>
          {member.name} · {t.roles[member.role]}
        </small>
      </div>
    </div>
  );
  const status = (member: Staff) =>
    member.disabled ? (
      <Badge tone="bad">{t.disabled}</Badge>
    ) : (
      <Badge tone={TONES[presenceOf(member)]}>{t.presence[presenceOf(member)]}</Badge>
    );
  return (
    <Page
      title={t.staff}
      hint={t.staffHint}
      actions={
        <Button look="primary" icon={icons.plus} onClick={() => setEditing({})}>
          {t.newStaff}
        </Button>
      }
    >
      <Table
        label={t.staff}
        rows={queues.roster.value.staff}
        rowKey={(member) => member.id}
        columns={[
          { title: t.displayName, cell: who },
          { title: t.status, cell: status },
          { title: t.teams, kind: "minor", cell: (member) => member.teams.map(teamName).join(t.comma) || t.allTeams },
          { title: t.conversations, kind: "minor", cell: (member) => t.load(queues.load(member), member.capacity) },
          { title: t.approvalLimit, kind: "minor", cell: (member) => member.approval_limit ?? t.noLimit },
          {
            title: t.actions,
            kind: "actions",
            cell: (member) => (
              <Button
                small
                look="quiet"
                icon={icons.edit}
                label={t.editThing(member.name)}
                onClick={() => setEditing({ member })}
              />
            ),
          },
        ]}
      />
      <Teams />
      {editing && <StaffDialog member={editing.member} onClose={() => setEditing(undefined)} />}
    </Page>
  );
}
