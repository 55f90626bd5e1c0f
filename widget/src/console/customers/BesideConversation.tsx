/** What the details pane shows of the customer's record, and the conversation's own tags. */
import { useState } from "preact/hooks";
import type { Detail } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { t } from "../text/catalogue";
import { tagsIn } from "../tickets/values";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { typed } from "../ui/Form";
import { icons } from "../ui/icons";
import { Tags, TagsField } from "./Tags";
import { w } from "./text";
import { customerHref } from "./values";

export function RecordBrief({ record }: { record: Detail["record"] }) {
  return (
    <>
      <div class="card-head">
        <h3>{t.customer}</h3>
        {record && <a href={customerHref(record.id)}>{w.record}</a>}
      </div>
      {record && (record.blocked || record.tags.length > 0) && (
        <div class="ticket-marks">
          {record.blocked && <Badge tone="bad">{w.blocked}</Badge>}
          <Tags of={record.tags} />
        </div>
      )}
      {record?.last_note && <p class="inset text">{record.last_note}</p>}
    </>
  );
}

function TagsDialog({ detail, onClose }: { detail: Detail; onClose: () => void }) {
  const desk = useDesk();
  // Only the difference from what was shown is sent, so a colleague's tag from meanwhile stays.
  const [had] = useState(detail.tags ?? []);

  async function save(form: FormData) {
    const wanted = tagsIn(typed(form, "add"));
    const change = {
      add: wanted.filter((tag) => !had.includes(tag)),
      remove: had.filter((tag) => !wanted.includes(tag)),
    };
    await api.patch(`conversations/${detail.conversation.session_id}/tags`, change);
    await desk.reopen();
  }

  return (
    <FormDialog title={w.conversationTags} action={t.save} onSubmit={save} onClose={onClose}>
      <TagsField name="add" initial={had} from="conversation-tags" />
    </FormDialog>
  );
}

export function ConversationTags({ detail }: { detail: Detail }) {
  const [editing, setEditing] = useState(false);
  const tags = detail.tags ?? [];
  return (
    <section>
      <div class="card-head">
        <h3>{w.conversationTags}</h3>
        <Button small look="quiet" icon={icons.edit} label={w.editTags} onClick={() => setEditing(true)} />
      </div>
      {tags.length > 0 && (
        <div class="ticket-marks">
          <Tags of={tags} />
        </div>
      )}
      <Facts of={[[w.wrapUp, detail.conversation.status === "closed" && detail.wrap_up]]} />
      {editing && <TagsDialog detail={detail} onClose={() => setEditing(false)} />}
    </section>
  );
}
