import { useState } from "preact/hooks";
import type { TicketDetail } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { hasCode } from "../failure";
import { api } from "../http";
import { Evidence } from "../inbox/Attachments";
import { conversationHref } from "../inbox/places";
import { go } from "../route";
import { t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { customerName, teamName } from "../text/names";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Failed, Loading } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { type Change, ChangeDialog, CloseDialog, SnoozeDialog } from "./dialogs";
import { TicketMarks } from "./marks";
import { type Deciding, DecisionDialog, ReviewCard } from "./Review";
import { w } from "./text";
import { TicketTimeline } from "./Timeline";
import { priorityName, staffName, ticketFacts, ticketPath } from "./values";

function Actions({ ticket, back }: { ticket: TicketDetail; back: string }) {
  const { me, tickets } = useDesk();
  const [dialog, setDialog] = useState<"change" | "snooze" | "close" | "remove">();
  const open = ticket.closed_at === undefined;
  const path = ticketPath(ticket.ticket_id);

  async function apply(change: Change) {
    await api.patch(path, change).finally(() => tickets.refresh());
  }

  async function remove() {
    await api.delete(path);
    go(back, { replace: true });
  }

  const shared = { ticket, apply, onClose: () => setDialog(undefined) };
  return (
    <div class="buttons">
      {open && ticket.assignee_id !== me.id && <Button onClick={() => apply({ assignee_id: me.id })}>{w.take}</Button>}
      <Button icon={icons.edit} onClick={() => setDialog("change")}>
        {w.edit}
      </Button>
      {open && (
        <Button
          icon={icons.clock}
          onClick={() => (ticket.snoozed_until ? apply({ snoozed_until: null }) : setDialog("snooze"))}
        >
          {ticket.snoozed_until ? w.wake : w.snooze}
        </Button>
      )}
      {ticket.status === "with_person" && (
        <Button look="primary" icon={icons.check} onClick={() => setDialog("close")}>
          {w.close}
        </Button>
      )}
      {!open && <Button onClick={() => apply({ open: true })}>{w.reopen}</Button>}
      {ticket.internal && me.role === "admin" && (
        <Button look="quiet" icon={icons.trash} label={w.remove} onClick={() => setDialog("remove")} />
      )}
      {dialog === "change" && <ChangeDialog {...shared} />}
      {dialog === "snooze" && <SnoozeDialog {...shared} />}
      {dialog === "close" && <CloseDialog {...shared} />}
      {dialog === "remove" && (
        <FormDialog danger title={w.remove} action={w.remove} onSubmit={remove} onClose={shared.onClose}>
          <p>{w.removeHint}</p>
        </FormDialog>
      )}
    </div>
  );
}

function Properties({ ticket }: { ticket: TicketDetail }) {
  const desk = useDesk();
  const { session_id, customer_name } = ticket;
  const customer = session_id && (
    <a href={conversationHref(session_id, "mine")} title={w.conversation}>
      {customerName({ session_id, customer_name })}
    </a>
  );
  return (
    <div class="card ticket-properties">
      <Facts
        of={[
          [t.ticket, ticket.reference],
          [t.customer, customer],
          [w.fields.team, teamName(ticket.team)],
          [w.fields.assignee_id, staffName(desk, ticket.assignee_id)],
          [w.fields.priority, w.priorities[priorityName(ticket.priority)]],
          [w.fields.due_at, ticket.due_at && dateAndTime(ticket.due_at)],
          [w.opened, dateAndTime(ticket.created_at)],
          ...ticketFacts(ticket),
        ]}
      />
    </div>
  );
}

export function TicketPage({ id, back }: { id: string; back: string }) {
  const { tickets } = useDesk();
  const found = useLoad(() => api.get<TicketDetail>(ticketPath(id)), [tickets.changes.value]);
  const [deciding, setDeciding] = useState<Deciding>();
  // A refresh that fails leaves the page, and a comment that is being typed, where they are.
  const ticket = hasCode(found.error, "not_found") ? undefined : found.value;

  async function dismiss() {
    await api.delete(`${ticketPath(id)}/reminder`);
    tickets.refresh();
  }

  return (
    <div class="page ticket-page">
      <header class="page-head">
        <div class="ticket-title">
          <a class="button quiet square" href={back} aria-label={t.back}>
            <Icon path={icons.back} />
          </a>
          <div>
            <h1>{ticket?.title ?? w.tickets}</h1>
            {ticket && <TicketMarks ticket={ticket} />}
          </div>
        </div>
        {ticket?.may_change && <Actions ticket={ticket} back={back} />}
      </header>
      {!ticket && (found.error === undefined ? <Loading /> : <Failed error={found.error} retry={found.reload} />)}
      {ticket?.reminded && (
        <div class="notice warn card-head">
          <p>{w.reminded}</p>
          <Button small onClick={dismiss}>
            {w.dismiss}
          </Button>
        </div>
      )}
      {ticket && !ticket.may_change && <p class="notice">{w.readOnly}</p>}
      {ticket && (
        <div class="ticket-columns">
          <Properties ticket={ticket} />
          <div class="stack">
            {Boolean(ticket.description || ticket.image_ids.length || ticket.files.length) && (
              <div class="card stack">
                {ticket.description && <p class="text">{ticket.description}</p>}
                <Evidence of={ticket} />
              </div>
            )}
            {ticket.review && ticket.may_change && <ReviewCard review={ticket.review} onDecide={setDeciding} />}
            <TicketTimeline ticket={ticket} />
          </div>
        </div>
      )}
      {deciding && <DecisionDialog {...deciding} onClose={() => setDeciding(undefined)} />}
    </div>
  );
}
