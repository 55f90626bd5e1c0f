import { useState } from "preact/hooks";
import type { Canned, CannedList } from "../../core/wire";
import { api } from "../http";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { icons } from "../ui/icons";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { toast } from "../ui/Toasts";
import { useLoad } from "../ui/useLoad";

interface EditorProps {
  reply: Canned | undefined;
  /** The server's copy, which is read again after a refusal. */
  latest: Canned | undefined;
  reload: () => void;
  onClose: () => void;
}

function Editor({ reply, latest, reload, onClose }: EditorProps) {
  const theirs = latest?.revision === reply?.revision ? undefined : latest;

  async function save(form: FormData) {
    // People type the slash that they will later type to find it.
    const body = { shortcut: typed(form, "shortcut").replace(/^\s*[/／、]+/, ""), text: typed(form, "text") };
    const revision = (theirs ?? reply)?.revision;
    await (reply ? api.put(`canned/${reply.id}`, { ...body, revision }) : api.post("canned", body)).finally(reload);
    toast(t.saved);
  }

  return (
    <FormDialog
      title={reply ? t.editThing(reply.shortcut) : t.newCanned}
      action={theirs ? t.saveOverTheirs : t.save}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={t.shortcut}>
        <input name="shortcut" required maxLength={64} autocomplete="off" defaultValue={reply?.shortcut} />
      </Field>
      <Field label={t.cannedText}>
        <textarea name="text" required rows={6} maxLength={4000} defaultValue={reply?.text} />
      </Field>
      {theirs && (
        <div class="inset">
          <b>{t.theirVersion}</b>
          <p class="text">
            /{theirs.shortcut} {theirs.text}
          </p>
        </div>
      )}
    </FormDialog>
  );
}

export function CannedPage() {
  const replies = useLoad(() => api.get<CannedList>("canned"), []);
  const [editing, setEditing] = useState<{ reply?: Canned }>();
  const [removing, setRemoving] = useState<Canned>();
  const actions = (reply: Canned) => (
    <>
      <Button
        small
        look="quiet"
        icon={icons.edit}
        label={t.editThing(reply.shortcut)}
        onClick={() => setEditing({ reply })}
      />
      <Button
        small
        look="quiet"
        icon={icons.trash}
        label={t.deleteThing(reply.shortcut)}
        onClick={() => setRemoving(reply)}
      />
    </>
  );
  return (
    <Page
      title={t.canned}
      hint={t.cannedHint}
      actions={
        <Button look="primary" icon={icons.plus} onClick={() => setEditing({})}>
          {t.newCanned}
        </Button>
      }
    >
      <Loaded from={replies}>
        {({ items }) =>
          items.length ? (
            <Table
              label={t.canned}
              rows={items}
              rowKey={(reply) => reply.id}
              columns={[
                { title: t.shortcut, cell: (reply) => <b class="shortcut">/{reply.shortcut}</b> },
                { title: t.cannedText, cell: (reply) => <p class="text clamped">{reply.text}</p> },
                { title: t.actions, kind: "actions", cell: actions },
              ]}
            />
          ) : (
            <Empty icon={icons.bolt} title={t.noCanned} />
          )
        }
      </Loaded>
      {editing && (
        <Editor
          reply={editing.reply}
          latest={replies.value?.items.find(({ id }) => id === editing.reply?.id)}
          reload={replies.reload}
          onClose={() => setEditing(undefined)}
        />
      )}
      {removing && (
        <FormDialog
          danger
          title={t.deleteThing(removing.shortcut)}
          action={t.delete}
          onSubmit={() => api.delete(`canned/${removing.id}?revision=${removing.revision}`).finally(replies.reload)}
          onClose={() => setRemoving(undefined)}
        >
          <p class="inset text clamped">{removing.text}</p>
        </FormDialog>
      )}
    </Page>
  );
}
