import type { FlowForm, FlowRequest } from "../../../core/wire";
import { t } from "../../text/catalogue";
import { teamName } from "../../text/names";
import { Button } from "../../ui/Button";
import { Field, Form, typed } from "../../ui/Form";
import { Table } from "../../ui/Table";
import { s } from "../text";
import { type FormProps, titleOf } from "./useFlow";
import { type Setting, useSaving } from "./useSaving";

const LIMITS = ["misses", "fruitless", "asks", "proofs"] as const;

function settingsOf(row: FlowRequest): Setting[] {
  const now = (form: FlowForm) => form.requests.find(({ name }) => name === row.name);
  const team: Setting = {
    label: `${titleOf(row)}: ${t.team}`,
    path: ["requests", row.name, "team"],
    field: `team.${row.name}`,
    read: (form) => now(form)?.team,
    typed: (fields) => typed(fields, `team.${row.name}`) || undefined,
  };
  const approval: Setting = {
    label: `${titleOf(row)}: ${s.needsApproval}`,
    path: ["requests", row.name, "approval"],
    field: `approval.${row.name}`,
    read: (form) => now(form)?.approval,
    typed: (fields) => fields.has(`approval.${row.name}`),
  };
  return row.approval === undefined ? [team] : [team, approval];
}

export function Settings(props: FormProps) {
  const { limits, requests, teams } = props.form;
  const counts = LIMITS.map((name): Setting => ({
    label: s.limits[name],
    path: ["limits", name],
    field: name,
    read: (form) => form.limits[name],
    typed: (fields) => Number(typed(fields, name)),
  }));
  const { save, action, status } = useSaving([...counts, ...requests.flatMap(settingsOf)], props.form, {
    label: s.flowTabs.settings,
    at: ["settings"],
  });

  const team = (row: FlowRequest) => (
    <select name={`team.${row.name}`} aria-label={`${titleOf(row)}: ${t.team}`}>
      <option value="">{s.usualTeam(teamName(teams[0] ?? ""))}</option>
      {teams.map((name) => (
        <option key={name} value={name} selected={name === row.team}>
          {teamName(name)}
        </option>
      ))}
    </select>
  );
  const approval = (row: FlowRequest) =>
    row.approval === undefined ? (
      <span class="muted" title={s.noWrite}>
        —
      </span>
    ) : (
      <input
        type="checkbox"
        role="switch"
        name={`approval.${row.name}`}
        aria-label={`${titleOf(row)}: ${s.needsApproval}`}
        defaultChecked={row.approval}
      />
    );

  return (
    <div class="flow-settings">
      <Form
        onSubmit={save}
        buttons={(busy) => (
          <Button submit look="primary" busy={busy}>
            {action}
          </Button>
        )}
      >
        {/* The keys start the fields afresh when a save brings a colleague's changes with it. */}
        <section class="card stack" key={JSON.stringify(limits)}>
          <h2>{s.limitsTitle}</h2>
          <div class="fields">
            {LIMITS.map((name) => (
              <Field key={name} label={s.limits[name]} hint={s.limitHints[name]}>
                <input name={name} type="number" required min={1} max={99} defaultValue={limits[name]} />
              </Field>
            ))}
          </div>
        </section>
        {requests.length > 0 && (
          <section class="card stack requests" key={JSON.stringify(requests)}>
            <div>
              <h2>{s.requests}</h2>
              <p class="muted">{s.requestsHint}</p>
            </div>
            <Table
              label={s.requests}
              rows={requests}
              rowKey={(row) => row.name}
              columns={[
                { title: s.request, cell: titleOf },
                { title: t.team, cell: team },
                { title: s.needsApproval, cell: approval },
              ]}
            />
          </section>
        )}
        {status}
      </Form>
    </div>
  );
}
