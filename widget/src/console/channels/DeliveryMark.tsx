import type { ReplyDelivery } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { Badge } from "../ui/Badge";
import { w } from "./words";

/** What became of a reply. Only one that is stuck stands out. */
export function DeliveryMark({ delivery: { state, reason, detail } }: { delivery: ReplyDelivery }) {
  const byMail = useDesk().opened.value?.row.value?.channel === "web";
  const name = state === "pending" && reason ? w.retrying : w.states[state];
  const label = byMail ? w.mailCopy(name) : name;
  if (state === "skipped" && byMail) return null;
  if (state === "delivered" || state === "skipped" || (state === "pending" && !reason))
    return <small class="delivery">{label}</small>;
  return (
    <small class="delivery" role="status">
      <Badge tone={state === "refused" ? "bad" : "warn"}>{label}</Badge> {reason && w.reasons[reason]}{" "}
      {state !== "held" && detail && <span class="detail">{detail}</span>}
    </small>
  );
}
