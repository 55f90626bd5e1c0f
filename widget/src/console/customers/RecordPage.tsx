import { useState } from "preact/hooks";
import type { CustomerConversations, CustomerIdentity, CustomerRecord, CustomerTickets } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { hasCode } from "../failure";
import { api } from "../http";
import { HolderBadge } from "../inbox/marks";
import { conversationHref } from "../inbox/places";
import { named, t } from "../text/catalogue";
import { dateAndTime, when } from "../text/format";
import { TicketRows } from "../tickets/TicketRows";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Failed, Loaded, Loading } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { More, usePaged } from "../ui/usePaged";
import { CustomerData } from "./CustomerData";
import { BlockDialog, type Changing, EditDialog, MergeDialog } from "./dialogs";
import { Notes } from "./Notes";
import { Tags } from "./Tags";
import { w } from "./text";
import { customerPath, identityName, recordName } from "./values";

const PAGE = { limit: "10" };

function Actions(props: Changing) {
  const { record, onChanged } = props;
  const [dialog, setDialog] = useState<"edit" | "merge" | "block">();
  const shared = { ...props, onClose: () => setDialog(undefined) };
  const unblock = () => api.delete(`${customerPath(record.id)}/block`).then(onChanged);
  return (
    <div class="buttons">
      <Button icon={icons.edit} onClick={() => setDialog("edit")}>
        {w.edit}
      </Button>
      {useDesk().me.role !== "agent" && (
        <>
          <Button onClick={() => setDialog("merge")}>{w.merge}</Button>
          <Button onClick={() => (record.blocked ? unblock() : setDialog("block"))}>
            {record.blocked ? w.unblock : w.block}
          </Button>
        </>
      )}
      {dialog === "edit" && <EditDialog {...shared} />}
      {dialog === "merge" && <MergeDialog {...shared} />}
      {dialog === "block" && <BlockDialog {...shared} />}
    </div>
  );
}

function Properties({ record, onChanged }: Changing) {
  const { me } = useDesk();
  const [leaving, setLeaving] = useState<CustomerIdentity>();
  const lines = (texts: string[]) => texts.length > 0 && texts.map((text) => <div key={text}>{text}</div>);
  return (
    <section class="card stack ticket-properties">
      <Facts
        of={[
          [w.contacts, lines(record.contacts)],
          [w.givenContacts, lines(record.given_contacts)],
          [w.firstSeen, dateAndTime(record.created_at)],
          [w.lastSeen, dateAndTime(record.seen_at)],
        ]}
      />
      <h2>{w.identities}</h2>
      {record.identities.map((one) => (
        <div key={one.id} class="card-head customer-identity">
          <span class="customer-lines">
            {identityName(one)}
            <small>
              {[named(t.channels, one.channel), w.kinds[one.kind], one.name && one.handle].filter(Boolean).join(" · ")}
            </small>
          </span>
          {one.id !== record.id && me.role !== "agent" && (
            <Button small onClick={() => setLeaving(one)}>
              {w.separate}
            </Button>
          )}
        </div>
      ))}
      <CustomerData id={record.id} />
      {leaving && (
        <FormDialog
          title={`${w.separate} · ${identityName(leaving)}`}
          action={w.separate}
          onSubmit={() => api.delete(`${customerPath(record.id)}/identities/${leaving.id}`).then(onChanged)}
          onClose={() => setLeaving(undefined)}
        >
          <p>{w.separateHint}</p>
        </FormDialog>
      )}
    </section>
  );
}

function Conversations({ record }: { record: CustomerRecord }) {
  const { queues } = useDesk();
  const found = usePaged<CustomerConversations>(`${customerPath(record.id)}/conversations`, PAGE, [record]);
  return (
    <section class="card stack">
      <h2>{w.conversations}</h2>
      <Loaded from={found}>
        {({ items }) => (
          <ul class="customer-rows" aria-label={w.conversations}>
            {items
              .map((loaded) => queues.newest(loaded))
              .map((row) => (
                <li key={row.session_id}>
                  <a href={conversationHref(row.session_id, row.status === "closed" ? "closed" : "mine")}>
                    <span class="customer-lines">
                      <span>{row.preview || t.nothingSaid}</span>
                      <small>
                        {named(t.channels, row.channel)} · {when(row.updated_at)}
                      </small>
                    </span>
                    <HolderBadge row={row} />
                  </a>
                </li>
              ))}
          </ul>
        )}
      </Loaded>
      <More of={found} />
    </section>
  );
}

function Tickets({ record }: { record: CustomerRecord }) {
  const { changes } = useDesk().tickets;
  const found = usePaged<CustomerTickets>(`${customerPath(record.id)}/tickets`, PAGE, [record, changes.value]);
  return (
    <section class="card stack">
      <h2>{w.tickets}</h2>
      <Loaded from={found}>
        {({ items }) => (items.length ? <TicketRows tickets={items} /> : <p class="muted">{w.nothingYet}</p>)}
      </Loaded>
      <More of={found} />
    </section>
  );
}

export function RecordPage({ id, back }: { id: string; back: string }) {
  const { epoch, queues } = useDesk();
  const found = useLoad(() => api.get<CustomerRecord>(customerPath(id)), [epoch.value, queues.erased.value]);
  // A refresh that fails leaves the page, and a note that is being typed, where they are.
  const record = hasCode(found.error, "not_found") ? undefined : found.value;
  const changing = record && { record, onChanged: found.reload };
  return (
    <div class="page ticket-page customer-page">
      <header class="page-head">
        <div class="ticket-title">
          <a class="button quiet square" href={back} aria-label={t.back}>
            <Icon path={icons.back} />
          </a>
          <div>
            <h1>{record ? recordName(record) : w.customers}</h1>
            <span class="ticket-marks">
              <Tags of={record?.tags ?? []} />
            </span>
          </div>
        </div>
        {changing && <Actions {...changing} />}
      </header>
      {!record && (found.error === undefined ? <Loading /> : <Failed error={found.error} retry={found.reload} />)}
      {record?.blocked && (
        <p class="notice bad">
          {w.blockedBy(record.blocked.by, dateAndTime(record.blocked.at))} {record.blocked.reason}
        </p>
      )}
      {changing && (
        <div class="ticket-columns">
          <Properties {...changing} />
          <div class="stack">
            <Notes {...changing} />
            <Conversations record={changing.record} />
            <Tickets record={changing.record} />
          </div>
        </div>
      )}
    </div>
  );
}
