import type { Delivery, DeliveryList, Webhook } from "../../core/wire";
import { api } from "../http";
import { t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { icons } from "../ui/icons";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { More, usePaged } from "../ui/usePaged";
import { w } from "./words";

const TONES = { pending: "warn", delivered: "good", failed: "bad" } as const;

const time = (delivery: Delivery) => <span class="whole">{dateAndTime(delivery.created_at)}</span>;

const event = (delivery: Delivery) => (
  <details>
    <summary>{w.eventNames[delivery.event]}</summary>
    <code class="unbroken">{delivery.body}</code>
  </details>
);

const result = ({ state, result, attempts }: Delivery) => (
  <>
    <Badge tone={TONES[state]}>{w.states[state]}</Badge> {result && <small>{`${result} · ${w.tries(attempts)}`}</small>}
  </>
);

export function Deliveries({ webhook, onClose }: { webhook: Webhook; onClose: () => void }) {
  const log = usePaged<DeliveryList>(`webhooks/${webhook.id}/deliveries`);
  const resend = (delivery: Delivery) => (
    <Button small onClick={() => api.post(`deliveries/${delivery.id}/resend`).then(log.reload)}>
      {w.resend}
    </Button>
  );
  return (
    <Dialog wide title={w.deliveries} onClose={onClose}>
      <div class="form">
        <div class="card-head">
          <span class="unbroken">{webhook.url}</span>
          <Button small look="quiet" icon={icons.refresh} label={w.refresh} onClick={log.reload} />
        </div>
        <Loaded from={log}>
          {({ items }) =>
            items.length ? (
              <Table
                stacked
                label={w.deliveries}
                rows={items}
                rowKey={(delivery) => delivery.id}
                columns={[
                  { title: w.events, cell: event },
                  { title: w.time, cell: time },
                  { title: w.result, cell: result },
                  { title: t.actions, kind: "actions", cell: resend },
                ]}
              />
            ) : (
              <Empty icon={icons.transfer} title={w.noDeliveries} />
            )
          }
        </Loaded>
        <More of={log} />
      </div>
    </Dialog>
  );
}
