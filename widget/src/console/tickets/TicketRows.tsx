import type { TicketView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { when } from "../text/format";
import { customerName, teamName } from "../text/names";
import { TicketMarks } from "./marks";
import { w } from "./text";
import { money, staffName, ticketHref } from "./values";

interface Props {
  tickets: readonly TicketView[];
  selection?: { has: (ticketId: string) => boolean; toggle: (ticketId: string) => void };
}

export function TicketRows({ tickets, selection }: Props) {
  const desk = useDesk();
  return (
    <ul class="ticket-rows" aria-label={w.tickets}>
      {tickets.map((ticket) => {
        const { ticket_id, reference, session_id, customer_name } = ticket;
        const customer = session_id && customerName({ session_id, customer_name });
        return (
          <li key={ticket_id}>
            {selection && (
              <label class="check">
                <input
                  type="checkbox"
                  aria-label={w.select(reference)}
                  checked={selection.has(ticket_id)}
                  onChange={() => selection.toggle(ticket_id)}
                />
              </label>
            )}
            <a href={ticketHref(ticket_id)}>
              <span class="ticket-name">
                <strong>{[ticket.title, ticket.amount && money(ticket.amount)].filter(Boolean).join(" · ")}</strong>
                <TicketMarks ticket={ticket} />
              </span>
              <small class="ticket-about">
                {[reference, customer, ticket.details.order, ticket.description].filter(Boolean).join(" · ")}
              </small>
              <span class="ticket-owner">{staffName(desk, ticket.assignee_id)}</span>
              <small class="ticket-team">
                {teamName(ticket.team)} · {when(ticket.created_at)}
              </small>
            </a>
          </li>
        );
      })}
    </ul>
  );
}
