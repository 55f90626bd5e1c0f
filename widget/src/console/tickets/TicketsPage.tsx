import { useRef, useState } from "preact/hooks";
import type { BulkResult, TicketList, TicketView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { explain, Failure } from "../failure";
import { api } from "../http";
import { go, href, type Route } from "../route";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Page } from "../ui/Page";
import { Empty, Failed, Loading } from "../ui/States";
import { toast } from "../ui/Toasts";
import { More, usePaged } from "../ui/usePaged";
import { type Change, ChangeDialog, CloseDialog, SnoozeDialog } from "./dialogs";
import { type Filter, filterHref, filterIn, Filters } from "./Filters";
import { NewTicketDialog } from "./NewTicket";
import { w } from "./text";
import { TicketPage } from "./TicketPage";
import { TicketRows } from "./TicketRows";
import { ticketHref } from "./values";

// The most that one request takes.
const AT_ONCE = 200;

function Selectable({ tickets }: { tickets: TicketView[] }) {
  const desk = useDesk();
  const [ticked, setTicked] = useState<string[]>([]);
  const [dialog, setDialog] = useState<"change" | "snooze" | "close">();
  const shown = tickets.map(({ ticket_id }) => ticket_id);
  // What has left the list is out of sight, and must not be changed with the rest.
  const selected = shown.filter((id) => ticked.includes(id));
  const toggle = (id: string) =>
    setTicked(selected.includes(id) ? selected.filter((other) => other !== id) : [...selected, id]);

  async function apply(change: Change) {
    const refused: BulkResult["refused"] = {};
    for (let start = 0; start < selected.length; start += AT_ONCE) {
      const ticket_ids = selected.slice(start, start + AT_ONCE);
      Object.assign(refused, (await api.patch<BulkResult>("tickets", { ...change, ticket_ids })).refused);
    }
    const faults = Object.values(refused);
    const reasons = new Set(faults.map(({ code, message }) => explain(new Failure(code, message))));
    if (faults.length < selected.length) toast(w.changedSome(selected.length - faults.length));
    if (faults.length) toast(w.refusedSome(faults.length, [...reasons].join(" ")), "bad");
    setTicked(Object.keys(refused));
    desk.tickets.refresh();
  }

  const shared = { apply, onClose: () => setDialog(undefined) };
  const all = selected.length === shown.length;
  return (
    <div class="ticket-list">
      <div class="ticket-bulk">
        <label class="check">
          <input type="checkbox" aria-label={w.selectAll} checked={all} onChange={() => setTicked(all ? [] : shown)} />
          <span role="status">{selected.length ? w.selected(selected.length) : w.selectAll}</span>
        </label>
        {selected.length > 0 && (
          <div class="buttons">
            <Button small onClick={() => setDialog("change")}>
              {w.edit}
            </Button>
            <Button small onClick={() => setDialog("snooze")}>
              {w.snooze}
            </Button>
            <Button small onClick={() => setDialog("close")}>
              {w.close}
            </Button>
          </div>
        )}
      </div>
      <TicketRows tickets={tickets} selection={{ has: (id) => selected.includes(id), toggle }} />
      {dialog === "change" && <ChangeDialog {...shared} />}
      {dialog === "snooze" && <SnoozeDialog {...shared} />}
      {dialog === "close" && <CloseDialog {...shared} count={selected.length} />}
    </div>
  );
}

function Found({ filter }: { filter: Filter }) {
  const found = usePaged<TicketList>("tickets", filter, [useDesk().tickets.changes.value]);
  const tickets = found.value?.items;
  if (!tickets) return found.error === undefined ? <Loading /> : <Failed error={found.error} retry={found.reload} />;
  if (!tickets.length) return <Empty icon={icons.ticket} title={w.none} hint={w.noneHint} />;
  return (
    <>
      <Selectable tickets={tickets} />
      <More of={found} />
    </>
  );
}

function ListPage({ filter }: { filter: Filter }) {
  const reminders = useDesk().tickets.reminders.value;
  const [opening, setOpening] = useState(false);
  const add = (
    <Button look="primary" icon={icons.plus} onClick={() => setOpening(true)}>
      {w.newTicket}
    </Button>
  );
  return (
    <Page title={w.tickets} actions={add}>
      {reminders.length > 0 && (
        <ul class="notice warn ticket-reminders" aria-label={w.reminders}>
          {reminders.map(({ ticket_id, reference, title }) => (
            <li key={ticket_id}>
              <a href={ticketHref(ticket_id)}>{w.reminderOf(`${title} · ${reference}`)}</a>
            </li>
          ))}
        </ul>
      )}
      <Filters filter={filter} />
      <Found key={filterHref(filter)} filter={filter} />
      {opening && (
        <NewTicketDialog onOpened={({ ticket_id }) => go(ticketHref(ticket_id))} onClose={() => setOpening(false)} />
      )}
    </Page>
  );
}

export function TicketsPage({ route }: { route: Route }) {
  const [id] = route.parts;
  const lastList = useRef(href("tickets"));
  if (id) return <TicketPage key={id} id={id} back={lastList.current} />;
  const filter = filterIn(route.query);
  lastList.current = filterHref(filter);
  return <ListPage filter={filter} />;
}
