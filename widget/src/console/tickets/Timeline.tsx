import { useRef } from "preact/hooks";
import type { JsonValue, TicketView, Timeline, TimelineChange, TimelineEvent } from "../../core/wire";
import { type Desk, useDesk } from "../desk/desk";
import { api } from "../http";
import { named, t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { detailName, teamName } from "../text/names";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Field, Form, typed } from "../ui/Form";
import { Loaded } from "../ui/States";
import { More, usePaged } from "../ui/usePaged";
import { w } from "./text";
import { money, newClientId, priorityName, staffName, ticketPath } from "./values";

const DETAIL = /^details\./;
// The page shows these, and its first line need not say them again.
const TOLD_ABOVE = /^(details\.|title|description|image_ids)/;

function valueOf(desk: Desk, field: string, value: JsonValue): string {
  if (value === undefined || value === "") return w.empty;
  if (Array.isArray(value)) return field === "tags" ? (value as string[]).join(", ") || w.empty : String(value.length);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const worded: Record<string, () => string> = {
    status: () => named(t.ticketStatuses, text),
    team: () => teamName(text),
    priority: () => w.priorities[priorityName(Number(value))],
    amount: () => money(text),
    assignee_id: () => staffName(desk, text),
    due_at: () => dateAndTime(Number(value)),
    snoozed_until: () => dateAndTime(Number(value)),
  };
  return worded[field]?.() ?? text;
}

function fact(desk: Desk, { field, before, after }: TimelineChange): [string, string] {
  const name = DETAIL.test(field) ? detailName(field.replace(DETAIL, "")) : named(w.fields, field);
  const now = valueOf(desk, field, after);
  const was = before === undefined ? now : valueOf(desk, field, before);
  return [name, was === now ? now : `${was} → ${now}`];
}

function deed({ proposal, decision, comment, event, note }: TimelineEvent, first: boolean): string {
  if (proposal?.amount) return w.didPropose(money(proposal.amount));
  if (decision) return named(w.decisions, decision);
  if (event) return named(w.events, event);
  return comment ? w.didComment : note ? w.didWrite : first ? w.didOpen : w.didChange;
}

function Happening({ event, first }: { event: TimelineEvent; first: boolean }) {
  const desk = useDesk();
  const privately = event.comment ?? event.proposal?.note;
  const changes = event.changes.filter(({ field }) => !(first && TOLD_ABOVE.test(field)));
  return (
    <li>
      <p>
        <b>{event.author ?? (first ? t.bot : w.system)}</b> {deed(event, first)} <small>{dateAndTime(event.at)}</small>
      </p>
      {event.note && <p class="notice text">{event.note}</p>}
      {privately && <p class="notice warn text">{privately}</p>}
      <Facts of={changes.map((change) => fact(desk, change))} />
    </li>
  );
}

export function TicketTimeline({ ticket }: { ticket: TicketView }) {
  const { tickets } = useDesk();
  const path = ticketPath(ticket.ticket_id);
  const timeline = usePaged<Timeline>(`${path}/timeline`, { limit: "200" }, [ticket.revision]);
  const box = useRef<HTMLTextAreaElement>(null);
  const sending = useRef({ client_id: "", text: "" });

  async function comment(form: FormData) {
    const text = typed(form, "text").trim();
    // The same words after a lost answer are the same comment.
    if (text !== sending.current.text) sending.current = { client_id: newClientId(), text };
    await api.post(`${path}/comments`, sending.current);
    sending.current = { client_id: "", text: "" };
    if (box.current?.value.trim() === text) box.current.value = "";
    tickets.refresh();
  }

  return (
    <section class="card stack">
      <h2>{w.timeline}</h2>
      <Loaded from={timeline}>
        {({ items }) => (
          <ol class="ticket-timeline">
            {items.map((event, index) => (
              <Happening key={event.revision} event={event} first={!index} />
            ))}
          </ol>
        )}
      </Loaded>
      <More of={timeline} />
      <Form
        onSubmit={comment}
        buttons={(busy) => (
          <Button submit busy={busy}>
            {w.addComment}
          </Button>
        )}
      >
        <Field label={w.comment} hint={t.staffOnly}>
          <textarea ref={box} name="text" rows={2} required />
        </Field>
      </Form>
    </section>
  );
}
