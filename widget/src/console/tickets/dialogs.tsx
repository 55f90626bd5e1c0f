/** The dialogs that change one ticket, or all that are selected. */
import { useState } from "preact/hooks";
import type { TicketEdit, TicketView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { serves } from "../desk/roles";
import { t } from "../text/catalogue";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { Options, priorities, useAssignees, useTeams } from "./options";
import { w } from "./text";
import { asLocalTime, fromLocalTime, PRIORITIES, priorityName, tagsIn } from "./values";

const NOBODY = "none";
const HOUR_S = 3600;
const MORNING = 9;
export const LATEST_TIME = "2099-12-31T23:59";

/** Null clears a value. */
export type Change = { [Key in keyof TicketEdit]?: TicketEdit[Key] | null };

interface Props {
  /** Absent for a bulk change. */
  ticket?: TicketView;
  apply: (change: Change) => Promise<unknown>;
  onClose: () => void;
}

/** Only what was touched is sent, so a colleague's change to another field stands. */
export function ChangeDialog({ ticket: latest, apply, onClose }: Props) {
  const { queues } = useDesk();
  const [ticket] = useState(latest);
  const had = {
    team: ticket?.team ?? "",
    assignee_id: ticket ? (ticket.assignee_id ?? NOBODY) : "",
    priority: ticket ? String(PRIORITIES[priorityName(ticket.priority)]) : "",
    due_at: asLocalTime(ticket?.due_at),
    title: ticket?.internal ? ticket.title : "",
    description: ticket?.internal ? (ticket.description ?? "") : "",
  };
  const [{ team, assignee }, setOwner] = useState({ team: had.team, assignee: had.assignee_id });
  const [priority, setPriority] = useState(had.priority);
  const teams = useTeams(ticket?.team);
  const assignees = useAssignees();
  const unchanged: [string, string][] = ticket ? [] : [["", w.unchanged]];

  function fits(memberId: string, of: string): boolean {
    const member = queues.staff(memberId);
    return !member || !of || member.role === "admin" || serves(member, of);
  }

  function submit(form: FormData) {
    const touched = (name: keyof typeof had) => typed(form, name).replace(/\r/g, "") !== had[name];
    const tags = tagsIn(typed(form, "add_tags"));
    const kept = ticket?.tags ?? [];
    const sameTags = typed(form, "add_tags") === kept.join(", ");
    const change: Change = {
      add_tags: sameTags ? [] : tags.filter((tag) => !kept.includes(tag)),
      remove_tags: ticket ? kept.filter((tag) => !sameTags && !tags.includes(tag)) : tagsIn(typed(form, "remove_tags")),
    };
    if (touched("team")) change.team = team;
    if (touched("assignee_id") || (touched("team") && assignee))
      change.assignee_id = assignee === NOBODY ? null : assignee;
    if (touched("priority")) change.priority = Number(priority);
    if (touched("due_at")) change.due_at = fromLocalTime(typed(form, "due_at"));
    if (touched("title")) change.title = typed(form, "title");
    if (touched("description")) change.description = typed(form, "description");
    return apply(change);
  }

  return (
    <FormDialog
      title={[w.edit, ticket?.reference].filter(Boolean).join(" · ")}
      action={t.save}
      onSubmit={submit}
      onClose={onClose}
    >
      {ticket?.internal && (
        <>
          <Field label={w.fields.title}>
            <input name="title" required maxLength={200} defaultValue={had.title} />
          </Field>
          <Field label={w.fields.description}>
            <textarea name="description" rows={3} defaultValue={had.description} />
          </Field>
        </>
      )}
      <div class="fields">
        <Field label={w.fields.team}>
          <select
            name="team"
            onChange={({ currentTarget: { value } }) =>
              setOwner({ team: value, assignee: fits(assignee, value) ? assignee : NOBODY })
            }
          >
            <Options of={[...unchanged, ...teams]} chosen={team} />
          </select>
        </Field>
        <Field label={w.fields.assignee_id}>
          <select
            name="assignee_id"
            onChange={({ currentTarget: { value } }) =>
              setOwner({ team: fits(value, team) ? team : queues.staff(value)!.teams[0]!, assignee: value })
            }
          >
            <Options of={[...unchanged, [NOBODY, w.nobody], ...assignees]} chosen={assignee} />
          </select>
        </Field>
        <Field label={w.fields.priority}>
          <select name="priority" onChange={(event) => setPriority(event.currentTarget.value)}>
            <Options of={[...unchanged, ...priorities()]} chosen={priority} />
          </select>
        </Field>
        <Field label={w.fields.due_at}>
          <input name="due_at" type="datetime-local" max={LATEST_TIME} defaultValue={had.due_at} />
        </Field>
      </div>
      <Field label={ticket ? w.fields.tags : w.addTags} hint={w.tagsHint}>
        <input name="add_tags" defaultValue={ticket?.tags?.join(", ")} />
      </Field>
      {!ticket && (
        <Field label={w.removeTags}>
          <input name="remove_tags" />
        </Field>
      )}
    </FormDialog>
  );
}

function morningIn(days: number): number {
  const day = new Date();
  day.setDate(day.getDate() + days);
  return day.setHours(MORNING, 0, 0, 0) / 1000;
}

export function SnoozeDialog({ apply, onClose }: Props) {
  const { now } = useDesk().queues;
  const [choice, setChoice] = useState("tomorrow");

  function submit(form: FormData) {
    const times: Record<string, number> = { hour: now.peek() + HOUR_S, tomorrow: morningIn(1), days: morningIn(3) };
    return apply({ snoozed_until: times[choice] ?? fromLocalTime(typed(form, "snoozed_until")) });
  }

  return (
    <FormDialog title={w.snooze} action={w.snooze} onSubmit={submit} onClose={onClose}>
      <Field label={w.snoozeFor} hint={w.snoozeHint}>
        <select onChange={(event) => setChoice(event.currentTarget.value)}>
          <Options of={Object.entries(w.snoozes)} chosen={choice} />
        </select>
      </Field>
      {choice === "other" && (
        <Field label={w.time}>
          <input name="snoozed_until" type="datetime-local" max={LATEST_TIME} required />
        </Field>
      )}
    </FormDialog>
  );
}

export function CloseDialog({ ticket, count = 1, apply, onClose }: Props & { count?: number }) {
  const submit = (form: FormData) => apply({ open: false, message: typed(form, "message").trim() });
  return (
    <FormDialog title={w.close} action={w.close} onSubmit={submit} onClose={onClose}>
      {ticket && !ticket.internal ? (
        <Field label={w.message} hint={t.customerSeesThis}>
          <textarea name="message" rows={3} />
        </Field>
      ) : (
        <p>{w.closeSome(count)}</p>
      )}
    </FormDialog>
  );
}
