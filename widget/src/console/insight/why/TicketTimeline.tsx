import { useState } from "preact/hooks";
import type { JsonValue, TicketView, Timeline, TimelineChange, TimelineEvent } from "../../../core/wire";
import { named, t } from "../../text/catalogue";
import { dateAndTime } from "../../text/format";
import { teamName } from "../../text/names";
import { Button } from "../../ui/Button";
import { Dialog } from "../../ui/Dialog";
import { Facts } from "../../ui/Facts";
import { icons } from "../../ui/icons";
import { Loaded } from "../../ui/States";
import { More, usePaged } from "../../ui/usePaged";
import { w } from "../text";

const DETAIL = /^details\./;

function valueOf(field: string, value: JsonValue): string {
  if (Array.isArray(value)) return String(value.length);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  return field === "status" ? named(t.ticketStatuses, text) : field === "team" ? teamName(text) : text;
}

function fact({ field, before, after }: TimelineChange): [string, string] {
  const name = DETAIL.test(field) ? named(t.detailNames, field.replace(DETAIL, "")) : named(w.ticketFields, field);
  const now = after === undefined ? w.removed : valueOf(field, after);
  return [name, before === undefined ? now : `${valueOf(field, before)} → ${now}`];
}

function Happening({
  event: { at, author, decision, note, changes },
  first,
}: {
  event: TimelineEvent;
  first: boolean;
}) {
  return (
    <li>
      <p>
        <b>{author ?? t.bot}</b> {decision ? named(w.decisionsMade, decision) : first ? w.opened : w.changed}
      </p>
      <small>{dateAndTime(at)}</small>
      {note && <p class="notice text">{note}</p>}
      <Facts of={changes.map(fact)} />
    </li>
  );
}

function TimelineDialog({ ticket, onClose }: { ticket: TicketView; onClose: () => void }) {
  const timeline = usePaged<Timeline>(`tickets/${ticket.ticket_id}/timeline`, {}, [ticket.revision]);
  return (
    <Dialog title={w.timelineOf(ticket.reference)} onClose={onClose}>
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
    </Dialog>
  );
}

export function TicketTimeline({ ticket }: { ticket: TicketView }) {
  const [open, setOpen] = useState(false);
  return (
    <div>
      <Button small icon={icons.clock} onClick={() => setOpen(true)}>
        {w.timeline}
      </Button>
      {open && <TimelineDialog ticket={ticket} onClose={() => setOpen(false)} />}
    </div>
  );
}
