import type { Detail, OrderLine, OrderView, TrackingLine } from "../../core/wire";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { explain } from "../failure";
import { named, t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { icons } from "../ui/icons";
import { useLoad } from "../ui/useLoad";

const LINES_SHOWN = 2;

function Tracking({ lines }: { lines: TrackingLine[] }) {
  return (
    <ol class="tracking">
      {lines.map(({ at, text }, index) => (
        <li key={index}>
          {text}
          {at !== undefined && <small>{dateAndTime(at)}</small>}
        </li>
      ))}
    </ol>
  );
}

function itemLine({ title, amount }: OrderLine, index: number) {
  return (
    <div key={index}>
      {title} {amount}
    </div>
  );
}

function Order({ order }: { order: OrderView }) {
  const lines = order.tracking;
  const items = order.items ?? [];
  return (
    <div class="inset order">
      <div class="card-head">
        <strong>{order.title}</strong>
        <Badge>{named(t.orderStatuses, order.status)}</Badge>
      </div>
      {!order.owned && <p class="notice warn">{t.notOwned}</p>}
      <Facts
        of={[
          [named(t.detailNames, "order"), order.order_id],
          [t.amount, order.amount],
          [named(t.detailNames, "address"), order.address],
          [t.carrier, order.carrier],
          [named(t.detailNames, "tracking"), order.tracking_number],
          [named(t.orderStatuses, "delivered"), order.delivered_at ? dateAndTime(order.delivered_at) : undefined],
          [named(t.detailNames, "items"), items.length > 1 && items.map(itemLine)],
          ...Object.entries(order.notes ?? {}).map(([subject, note]): [string, string] => [
            named(t.noteNames, subject),
            note,
          ]),
        ]}
      />
      {lines.length > 0 && <Tracking lines={lines.slice(0, LINES_SHOWN)} />}
      {lines.length > LINES_SHOWN && (
        <details>
          <summary>{t.moreTracking(lines.length - LINES_SHOWN)}</summary>
          <Tracking lines={lines.slice(LINES_SHOWN)} />
        </details>
      )}
    </div>
  );
}

/** Each load calls the shop, so it waits for something that could name or change an order. */
export function OrdersPanel({ opened, detail }: { opened: Opened; detail: Detail }) {
  const { link } = useDesk();
  const asked = opened.transcript.lastAsked.value;
  const ready = opened.transcript.stretch.value !== undefined && link.state.value === "online";
  const mentions = JSON.stringify([
    detail.tickets.map(({ status, details }) => [status, details]),
    detail.context?.order_id,
  ]);
  const { value, error, reload } = useLoad(
    () => link.call("orders", { session_id: opened.id }),
    [asked, mentions],
    ready,
  );
  if (!error && !value?.orders.length) return null;
  return (
    <section>
      <div class="card-head">
        <h3>{t.orders}</h3>
        <Button small look="quiet" icon={icons.refresh} label={t.refreshOrders} onClick={reload} />
      </div>
      {error ? (
        <p class="notice bad" role="alert">
          {explain(error)}
        </p>
      ) : (
        value?.orders.map((order) => <Order key={order.order_id} order={order} />)
      )}
    </section>
  );
}
