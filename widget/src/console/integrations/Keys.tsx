import { useState } from "preact/hooks";
import type { ApiKey, ApiKeyList } from "../../core/wire";
import { api } from "../http";
import { t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { icons } from "../ui/icons";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { More, usePaged } from "../ui/usePaged";
import { Secret } from "./Secret";
import { w } from "./words";

export function Keys() {
  const keys = usePaged<ApiKeyList>("keys");
  const [adding, setAdding] = useState(false);
  const [made, setMade] = useState<string>();
  const [revoking, setRevoking] = useState<ApiKey>();

  async function add(form: FormData) {
    setMade((await api.post<ApiKey>("keys", { name: typed(form, "name"), role: typed(form, "role") })).key);
    keys.reload();
  }

  const action = (key: ApiKey) =>
    key.revoked_at ? (
      <Badge>{w.revoked}</Badge>
    ) : (
      <Button small label={w.revokeKey(key.name)} onClick={() => setRevoking(key)}>
        {w.revoke}
      </Button>
    );

  return (
    <section class="stack">
      <div class="card-head">
        <h2>{w.keys}</h2>
        <Button icon={icons.plus} onClick={() => setAdding(true)}>
          {w.newKey}
        </Button>
      </div>
      <Loaded from={keys}>
        {({ items }) =>
          items.length ? (
            <Table
              label={w.keys}
              rows={items}
              rowKey={(key) => key.id}
              columns={[
                { title: w.name, cell: (key) => <b>{key.name}</b> },
                { title: t.role, cell: (key) => t.roles[key.role ?? "agent"] },
                { title: w.made, kind: "minor", cell: (key) => `${key.created_by} · ${dateAndTime(key.created_at)}` },
                { title: t.actions, kind: "actions", cell: action },
              ]}
            />
          ) : (
            <Empty icon={icons.lock} title={w.noKeys} hint={w.noKeysHint} />
          )
        }
      </Loaded>
      <More of={keys} />
      {adding && (
        <FormDialog title={w.newKey} action={w.create} onSubmit={add} onClose={() => setAdding(false)}>
          <Field label={w.name} hint={w.nameHint}>
            <input name="name" required maxLength={64} autocomplete="off" />
          </Field>
          <Field label={t.role}>
            <select name="role">
              <option value="agent">{t.roles.agent}</option>
              <option value="supervisor">{t.roles.supervisor}</option>
              <option value="admin">{t.roles.admin}</option>
            </select>
          </Field>
        </FormDialog>
      )}
      {made && !adding && <Secret title={w.yourKey} value={made} onClose={() => setMade(undefined)} />}
      {revoking && (
        <FormDialog
          danger
          title={w.revokeKey(revoking.name)}
          action={w.revoke}
          onSubmit={() => api.delete(`keys/${revoking.id}`).finally(keys.reload)}
          onClose={() => setRevoking(undefined)}
        >
          <p>{w.revokeHint}</p>
        </FormDialog>
      )}
    </section>
  );
}
