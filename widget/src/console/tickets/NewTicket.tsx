/** Opens an internal ticket or, beside a conversation, starts one of the flow's requests for its customer. */
import { useRef, useState } from "preact/hooks";
import type { Detail, Orders, RequestForm, RequestResult, TicketForms, TicketView } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { Failure, hasCode } from "../failure";
import { api } from "../http";
import { language } from "../preferences";
import { named, t } from "../text/catalogue";
import { detailName } from "../text/names";
import { FormDialog } from "../ui/Dialog";
import { Field, typed } from "../ui/Form";
import { toast } from "../ui/Toasts";
import { useLoad } from "../ui/useLoad";
import { LATEST_TIME } from "./dialogs";
import { Options, priorities, useAssignees, useTeams } from "./options";
import { w } from "./text";
import { fromLocalTime, newClientId, PRIORITIES, tagsIn } from "./values";

const INTERNAL = "";
const DETAIL = "details.";
const ORDERS_LIST = "ticket-orders";

function InternalFields({ order }: { order: string | undefined }) {
  const { me, queues } = useDesk();
  const [team, setTeam] = useState(me.teams[0] ?? "frontline");
  const [assignee, setAssignee] = useState(me.id);
  const [priority, setPriority] = useState(String(PRIORITIES.normal));
  const teams = useTeams();
  const members = useAssignees().filter(([id]) => {
    const { teams: theirs, role } = queues.staff(id)!;
    return role === "admin" || !theirs.length || theirs.includes(team);
  });
  return (
    <>
      <Field label={w.fields.title}>
        <input name="title" required maxLength={200} />
      </Field>
      <Field label={w.optional(w.fields.description)}>
        <textarea name="description" rows={3} />
      </Field>
      <div class="fields">
        <Field label={w.fields.team}>
          <select name="team" onChange={(event) => setTeam(event.currentTarget.value)}>
            <Options of={teams} chosen={team} />
          </select>
        </Field>
        <Field label={w.fields.assignee_id}>
          <select name="assignee_id" onChange={(event) => setAssignee(event.currentTarget.value)}>
            <Options of={[["", w.nobody], ...members]} chosen={assignee} />
          </select>
        </Field>
        <Field label={w.fields.priority}>
          <select name="priority" onChange={(event) => setPriority(event.currentTarget.value)}>
            <Options of={priorities()} chosen={priority} />
          </select>
        </Field>
        <Field label={w.optional(w.fields.due_at)}>
          <input name="due_at" type="datetime-local" max={LATEST_TIME} />
        </Field>
        <Field label={w.optional(detailName("order"))}>
          <input name="order_id" maxLength={64} list={ORDERS_LIST} defaultValue={order} />
        </Field>
        <Field label={w.optional(w.fields.tags)} hint={w.tagsHint}>
          <input name="tags" />
        </Field>
      </div>
    </>
  );
}

function RequestFields({ form, order, proves }: { form: RequestForm; order: string | undefined; proves: boolean }) {
  const input = (name: string, label: string, required: boolean, hint?: string) => (
    <Field key={name} label={label} hint={hint}>
      {name === "order" ? (
        <input name={DETAIL + name} required={required} maxLength={64} list={ORDERS_LIST} defaultValue={order} />
      ) : (
        <input name={DETAIL + name} required={required} maxLength={500} autocomplete="off" />
      )}
    </Field>
  );
  return (
    <>
      {form.needs.map((names) =>
        names.length > 1 ? (
          <fieldset key={names.join()} class="one-of">
            <legend>{w.oneOf}</legend>
            <div class="fields">{names.map((name) => input(name, detailName(name), false))}</div>
          </fieldset>
        ) : (
          names.map((name) => input(name, detailName(name), true))
        ),
      )}
      {proves && form.needs.flat().includes("order") && input("proof", detailName("proof"), false, w.proofHint)}
      {form.optional.length > 0 && (
        <div class="fields">{form.optional.map((name) => input(name, w.optional(detailName(name)), false))}</div>
      )}
      <Field label={w.optional(w.reason)} hint={w.reasonHint}>
        <textarea name="text" rows={2} />
      </Field>
    </>
  );
}

/** The server names the detail that it would not take, or gives the flow's own reason. */
function worded(error: unknown): unknown {
  if (!(error instanceof Failure)) return error;
  if (error.code === "bad_detail")
    return new Failure(error.code, w.badDetail(detailName(error.message.split(":")[0]!)));
  return error.code === "request_refused" ? new Failure(error.code, w.notStarted(error.message)) : error;
}

interface Props {
  about?: Detail;
  onOpened?: (ticket: TicketView) => void;
  onClose: () => void;
}

export function NewTicketDialog({ about, onOpened, onClose }: Props) {
  const desk = useDesk();
  const session_id = about?.conversation.session_id;
  // Another flow may run where this customer is.
  const theirs = useLoad(() => api.get<TicketForms>(`ticket-forms?session_id=${session_id!}`), [], Boolean(about));
  const forms = theirs.value ?? desk.tickets.forms.value;
  const requests = (about && forms?.requests) ?? [];
  const [kind, setKind] = useState(INTERNAL);
  const request = requests.find(({ name }) => name === kind);
  // It stays the same after a lost answer, so that trying again cannot start two.
  const clientId = useRef(newClientId());
  const known = useLoad<Orders>(() => desk.link.call("orders", { session_id: session_id! }), [], Boolean(about));
  const orders = known.value?.orders ?? [];
  const order = orders.length === 1 ? orders[0]?.order_id : undefined;

  async function open(form: FormData): Promise<TicketView | undefined> {
    const client_id = clientId.current;
    if (request) {
      const given = [...form.keys()].filter((name) => name.startsWith(DETAIL));
      const details = Object.fromEntries(given.map((name) => [name.slice(DETAIL.length), typed(form, name)]));
      const body = { client_id, request: request.name, details, text: typed(form, "text").trim() };
      return (await api.post<RequestResult>(`conversations/${session_id}/requests`, body)).ticket;
    }
    return api.post<TicketView>("tickets", {
      client_id,
      session_id,
      title: typed(form, "title"),
      description: typed(form, "description").trim(),
      team: typed(form, "team"),
      assignee_id: typed(form, "assignee_id") || null,
      priority: Number(typed(form, "priority")),
      due_at: fromLocalTime(typed(form, "due_at")),
      order_id: typed(form, "order_id").trim() || null,
      tags: tagsIn(typed(form, "tags")),
    });
  }

  async function submit(form: FormData) {
    const ticket = await open(form).catch((error: unknown) => {
      if (hasCode(error, "request_refused")) clientId.current = newClientId();
      throw worded(error);
    });
    toast(ticket ? w.started(ticket.reference) : w.told);
    desk.tickets.refresh();
    void desk.reopen();
    if (ticket) onOpened?.(ticket);
  }

  return (
    <FormDialog title={w.newTicket} action={w.start} onSubmit={submit} onClose={onClose}>
      {requests.length > 0 ? (
        <Field label={w.what} hint={request ? w.requestHint : w.internalHint}>
          <select onChange={(event) => setKind(event.currentTarget.value)}>
            <option value={INTERNAL}>{w.internalTicket}</option>
            <optgroup label={w.forTheCustomer}>
              <Options of={requests.map(({ name, title }) => [name, title[language.value] ?? name])} chosen={kind} />
            </optgroup>
          </select>
        </Field>
      ) : (
        <p class="muted">{w.internalHint}</p>
      )}
      {request ? (
        <RequestFields form={request} order={order} proves={Boolean(forms?.checks_orders) && !about?.customer_id} />
      ) : (
        <InternalFields order={order} />
      )}
      <datalist id={ORDERS_LIST}>
        {orders.map(({ order_id, title, status, amount }) => (
          <option key={order_id} value={order_id}>
            {[title, amount, named(t.orderStatuses, status)].join(" · ")}
          </option>
        ))}
      </datalist>
    </FormDialog>
  );
}
