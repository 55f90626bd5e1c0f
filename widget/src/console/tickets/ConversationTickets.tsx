/** The tickets beside a conversation, and the way to open one. */
import { useState } from "preact/hooks";
import type { Detail, TicketView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { api } from "../http";
import { Evidence } from "../inbox/Attachments";
import { when } from "../text/format";
import { teamName } from "../text/names";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { icons } from "../ui/icons";
import { type Change, CloseDialog } from "./dialogs";
import { TicketMarks } from "./marks";
import { NewTicketDialog } from "./NewTicket";
import { w } from "./text";
import { staffName, ticketFacts, ticketHref, ticketPath } from "./values";

function Ticket({ ticket }: { ticket: TicketView }) {
  const desk = useDesk();
  const [closing, setClosing] = useState(false);
  const assignee = ticket.assignee_id && staffName(desk, ticket.assignee_id);
  const apply = (change: Change) => api.patch(ticketPath(ticket.ticket_id), change).then(desk.reopen);
  return (
    <div class="inset ticket">
      <div class="ticket-name">
        <a href={ticketHref(ticket.ticket_id)}>
          <strong>{ticket.title}</strong>
        </a>
        <TicketMarks ticket={ticket} />
      </div>
      <small>
        {[ticket.reference, teamName(ticket.team), assignee, when(ticket.created_at)].filter(Boolean).join(" · ")}
      </small>
      <Facts of={ticketFacts(ticket)} />
      <Evidence of={ticket} />
      {ticket.status === "with_person" && (
        <div>
          <Button small icon={icons.check} onClick={() => setClosing(true)}>
            {w.close}
          </Button>
        </div>
      )}
      {closing && <CloseDialog ticket={ticket} apply={apply} onClose={() => setClosing(false)} />}
    </div>
  );
}

export function ConversationTickets({ detail }: { detail: Detail }) {
  if (!detail.tickets.length) return null;
  return (
    <section>
      <h3>{w.tickets}</h3>
      {detail.tickets.map((ticket) => (
        <Ticket key={ticket.ticket_id} ticket={ticket} />
      ))}
    </section>
  );
}

export function NewTicketButton({ detail }: { detail: Detail }) {
  const [opening, setOpening] = useState(false);
  return (
    <>
      <Button small class="new-ticket" icon={icons.plus} onClick={() => setOpening(true)}>
        {w.newTicket}
      </Button>
      {opening && <NewTicketDialog about={detail} onClose={() => setOpening(false)} />}
    </>
  );
}
