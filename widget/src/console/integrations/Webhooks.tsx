import { useState } from "preact/hooks";
import type { Webhook, WebhookList } from "../../core/wire";
import { Failure } from "../failure";
import { api } from "../http";
import { t } from "../text/catalogue";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { icons } from "../ui/icons";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { More, usePaged } from "../ui/usePaged";
import { Deliveries } from "./Deliveries";
import { Secret } from "./Secret";
import { w } from "./words";

interface EditorProps {
  webhook: Webhook | undefined;
  onSaved: (saved: Webhook) => void;
  onClose: () => void;
}

function Editor({ webhook, onSaved, onClose }: EditorProps) {
  async function save(form: FormData) {
    const setup = { url: typed(form, "url"), events: form.getAll("events"), enabled: form.has("enabled") };
    if (!setup.events.length) throw new Failure("no_event", w.chooseAnEvent);
    onSaved(await (webhook ? api.put<Webhook>(`webhooks/${webhook.id}`, setup) : api.post<Webhook>("webhooks", setup)));
  }

  return (
    <FormDialog title={webhook ? w.editWebhook : w.newWebhook} action={t.save} onSubmit={save} onClose={onClose}>
      <Field label={w.address}>
        <input name="url" type="url" required maxLength={2000} placeholder="https://" defaultValue={webhook?.url} />
      </Field>
      <fieldset>
        <legend>{w.events}</legend>
        {Object.entries(w.eventNames).map(([event, name]) => (
          <label key={event} class="check">
            <input
              type="checkbox"
              name="events"
              value={event}
              defaultChecked={webhook?.events.some((chosen) => chosen === event) ?? true}
            />
            {name}
          </label>
        ))}
      </fieldset>
      <label class="check">
        <input type="checkbox" name="enabled" defaultChecked={webhook?.enabled ?? true} />
        {w.enabled}
      </label>
    </FormDialog>
  );
}

export function Webhooks() {
  const webhooks = usePaged<WebhookList>("webhooks");
  const [editing, setEditing] = useState<{ webhook?: Webhook }>();
  const [secret, setSecret] = useState<string>();
  const [logOf, setLogOf] = useState<Webhook>();
  const [removing, setRemoving] = useState<Webhook>();

  function saved(webhook: Webhook) {
    setSecret(webhook.secret);
    webhooks.reload();
  }

  const address = (webhook: Webhook) => (
    <span class="unbroken">
      {webhook.url} {!webhook.enabled && <Badge>{w.off}</Badge>}
    </span>
  );
  const events = (webhook: Webhook) => webhook.events.map((event) => w.eventNames[event]).join(" · ");
  const actions = (webhook: Webhook) => (
    <>
      <Button small onClick={() => setLogOf(webhook)}>
        {w.deliveries}
      </Button>
      <Button small look="quiet" icon={icons.edit} label={w.editWebhook} onClick={() => setEditing({ webhook })} />
      <Button small look="quiet" icon={icons.trash} label={w.deleteWebhook} onClick={() => setRemoving(webhook)} />
    </>
  );

  return (
    <section class="stack">
      <div class="card-head">
        <h2>{w.webhooks}</h2>
        <Button icon={icons.plus} onClick={() => setEditing({})}>
          {w.newWebhook}
        </Button>
      </div>
      <Loaded from={webhooks}>
        {({ items }) =>
          items.length ? (
            <Table
              stacked
              label={w.webhooks}
              rows={items}
              rowKey={(webhook) => webhook.id}
              columns={[
                { title: w.address, cell: address },
                { title: w.events, kind: "minor", cell: events },
                { title: t.actions, kind: "actions", cell: actions },
              ]}
            />
          ) : (
            <Empty icon={icons.transfer} title={w.noWebhooks} hint={w.noWebhooksHint} />
          )
        }
      </Loaded>
      <More of={webhooks} />
      {editing && <Editor webhook={editing.webhook} onSaved={saved} onClose={() => setEditing(undefined)} />}
      {secret && !editing && <Secret title={w.yourSecret} value={secret} onClose={() => setSecret(undefined)} />}
      {logOf && <Deliveries webhook={logOf} onClose={() => setLogOf(undefined)} />}
      {removing && (
        <FormDialog
          danger
          title={w.deleteWebhook}
          action={t.delete}
          onSubmit={() => api.delete(`webhooks/${removing.id}`).finally(webhooks.reload)}
          onClose={() => setRemoving(undefined)}
        >
          <p class="inset unbroken">{removing.url}</p>
        </FormDialog>
      )}
    </section>
  );
}
