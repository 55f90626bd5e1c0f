import type { TicketView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { PriorityBadge, TicketBadge } from "../inbox/marks";
import { dayAndTime } from "../text/format";
import { Badge } from "../ui/Badge";
import { w } from "./text";

/** How a ticket stands. A closed one keeps the outcome that it had. */
export function TicketMarks({ ticket }: { ticket: TicketView }) {
  const { now } = useDesk().queues;
  const { status, result, due_at, snoozed_until } = ticket;
  const open = ticket.closed_at === undefined;
  return (
    <span class="ticket-marks">
      <TicketBadge status={status === "closed" ? (result ?? status) : status} />
      {open && <PriorityBadge priority={ticket.priority} />}
      {open &&
        due_at !== undefined &&
        (due_at < now.value ? <Badge tone="bad">{w.overdue}</Badge> : <Badge>{w.due(dayAndTime(due_at))}</Badge>)}
      {snoozed_until !== undefined && <Badge>{w.until(dayAndTime(snoozed_until))}</Badge>}
      {ticket.internal && <Badge>{w.internal}</Badge>}
      {ticket.tags?.map((tag) => (
        <span key={tag} class="ticket-tag">
          {tag}
        </span>
      ))}
    </span>
  );
}
