import { useState } from "preact/hooks";
import type { CustomerNote } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { icons } from "../ui/icons";
import type { Changing } from "./dialogs";
import { w } from "./text";
import { customerPath } from "./values";

export function Notes({ record, onChanged }: Changing) {
  const { me } = useDesk();
  const [text, setText] = useState("");
  const [deleting, setDeleting] = useState<CustomerNote>();
  const path = `${customerPath(record.id)}/notes`;

  async function add() {
    await api.post(path, { text });
    setText("");
    onChanged();
  }

  return (
    <section class="card stack">
      <h2>{w.notes}</h2>
      <Form
        onSubmit={add}
        buttons={(busy) => (
          <Button submit busy={busy} disabled={!text.trim()}>
            {w.addNote}
          </Button>
        )}
      >
        <textarea
          rows={2}
          maxLength={4000}
          aria-label={w.newNote}
          placeholder={w.newNote}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </Form>
      {record.notes.map((note) => (
        <div key={note.id} class="inset customer-note">
          <div class="card-head">
            <small>
              {note.author} · {dateAndTime(note.at)}
            </small>
            {(me.role !== "agent" || note.staff_id === me.id) && (
              <Button small look="quiet" icon={icons.trash} label={w.deleteNote} onClick={() => setDeleting(note)} />
            )}
          </div>
          <p class="text">{note.text}</p>
        </div>
      ))}
      {deleting && (
        <FormDialog
          danger
          title={w.deleteNote}
          action={t.delete}
          onSubmit={() => api.delete(`${path}/${deleting.id}`).then(onChanged)}
          onClose={() => setDeleting(undefined)}
        >
          <p class="text">{deleting.text}</p>
        </FormDialog>
      )}
    </section>
  );
}
