import { useState } from "preact/hooks";
import type { AlertKind, Recipient, RecipientList } from "../../../core/wire";
import { Failure } from "../../failure";
import { api } from "../../http";
import { language } from "../../preferences";
import { named, t } from "../../text/catalogue";
import { dateAndTime } from "../../text/format";
import { teamName } from "../../text/names";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { Table } from "../../ui/Table";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { w } from "../text";
import { Select, TeamTicks, Ticks } from "./editing";

function Editor({ old, onSaved, onClose }: { old: Recipient | undefined; onSaved: () => void; onClose: () => void }) {
  const [kind, setKind] = useState<AlertKind>(old?.kind ?? "wecom");
  const kept = old?.kind === kind ? old : undefined;

  async function save(form: FormData) {
    const setup = {
      kind,
      name: typed(form, "name"),
      address: typed(form, "address") || undefined,
      secret: typed(form, "secret") || (kept ? undefined : ""),
      teams: form.getAll("teams"),
      stages: form.getAll("stages"),
      language: typed(form, "language"),
      enabled: form.has("enabled"),
    };
    if (!setup.stages.length) throw new Failure("no_stage", w.tickAStage);
    await (old ? api.put(`alerts/${old.id}`, setup) : api.post("alerts", setup));
    onSaved();
  }

  return (
    <FormDialog title={old ? t.editThing(old.name) : w.newRecipient} action={t.save} onSubmit={save} onClose={onClose}>
      <div class="fields">
        <Field label={w.name}>
          <input name="name" required maxLength={64} autocomplete="off" defaultValue={old?.name} />
        </Field>
        <Field label={w.kind}>
          <select value={kind} onChange={(event) => setKind(event.currentTarget.value as AlertKind)}>
            {Object.entries(w.kinds).map(([value, title]) => (
              <option key={value} value={value}>
                {title}
              </option>
            ))}
          </select>
        </Field>
      </div>
      {kind === "email" ? (
        <Field key="email" label={w.emailAddress} hint={w.emailHint}>
          <input name="address" type="email" required maxLength={254} defaultValue={kept?.address} />
        </Field>
      ) : (
        <Field key="robot" label={w.webhook} hint={kept ? w.keepAddress(kept.address) : w.webhookHint}>
          <input
            name="address"
            type="url"
            required={!kept}
            maxLength={1000}
            autocomplete="off"
            placeholder="https://"
          />
        </Field>
      )}
      {(kind === "dingtalk" || kind === "feishu") && (
        <Field label={w.secret} hint={kept?.signed ? w.keepSecret : w.secretHint}>
          <input name="secret" type="password" maxLength={1000} autocomplete="new-password" />
        </Field>
      )}
      <Ticks
        legend={w.toldOf}
        name="stages"
        options={Object.entries(w.stages)}
        ticked={old?.stages ?? ["near", "missed"]}
      />
      <TeamTicks ticked={old?.teams} />
      <Field label={t.language}>
        <Select name="language" options={t.languages} initial={old?.language ?? language.value} />
      </Field>
      <label class="check">
        <input type="checkbox" name="enabled" defaultChecked={old?.enabled ?? true} />
        {w.enabled}
      </label>
    </FormDialog>
  );
}

const who = ({ name, kind, address, enabled }: Recipient) => (
  <div class="person unbroken">
    <div>
      <b>{name}</b> {!enabled && <Badge>{w.off}</Badge>}
      <small>{`${w.kinds[kind]} · ${address}`}</small>
    </div>
  </div>
);

const toldOf = ({ stages, teams }: Recipient) =>
  `${stages.map((stage) => w.stages[stage]).join(t.comma)} · ${teams.map(teamName).join(t.comma) || t.allTeams}`;

function state({ error, error_detail, sent_at, waiting }: Recipient) {
  if (!error) return sent_at ? w.lastSent(dateAndTime(sent_at)) : w.neverSent;
  return (
    <p class="notice bad unbroken">
      {named(w.failures, error)} {waiting > 0 && w.notSent(waiting)} <small>{error_detail}</small>
    </p>
  );
}

export function Recipients() {
  const recipients = useLoad(() => api.get<RecipientList>("alerts"), []);
  const [editing, setEditing] = useState<{ old?: Recipient }>();
  const [removing, setRemoving] = useState<Recipient>();

  async function test({ id }: Recipient) {
    const { error } = await api.post<Recipient>(`alerts/${id}/test`);
    toast(error ? named(w.failures, error) : w.testSent, error ? "bad" : "good");
    recipients.reload();
  }

  const actions = (old: Recipient) => (
    <>
      <Button small onClick={() => test(old)}>
        {w.test}
      </Button>
      <Button small look="quiet" icon={icons.edit} label={t.editThing(old.name)} onClick={() => setEditing({ old })} />
      <Button small look="quiet" icon={icons.trash} label={t.deleteThing(old.name)} onClick={() => setRemoving(old)} />
    </>
  );

  return (
    <section class="stack">
      <div class="page-head">
        <div>
          <h2>{w.recipients}</h2>
          <p>{w.recipientsHint}</p>
        </div>
        <Button look="primary" icon={icons.plus} onClick={() => setEditing({})}>
          {w.newRecipient}
        </Button>
      </div>
      <Loaded from={recipients}>
        {({ items }) =>
          items.length ? (
            <Table
              stacked
              label={w.recipients}
              rows={items}
              rowKey={(one) => one.id}
              columns={[
                { title: w.name, cell: who },
                { title: w.toldOf, cell: toldOf },
                { title: t.status, cell: state },
                { title: t.actions, kind: "actions", cell: actions },
              ]}
            />
          ) : (
            <Empty icon={icons.alert} title={w.noRecipients} />
          )
        }
      </Loaded>
      {editing && <Editor old={editing.old} onSaved={recipients.reload} onClose={() => setEditing(undefined)} />}
      {removing && (
        <FormDialog
          danger
          title={t.deleteThing(removing.name)}
          action={t.delete}
          onSubmit={() => api.delete(`alerts/${removing.id}`).finally(recipients.reload)}
          onClose={() => setRemoving(undefined)}
        >
          <p>{w.deleteRecipientHint}</p>
        </FormDialog>
      )}
    </section>
  );
}
