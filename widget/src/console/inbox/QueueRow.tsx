import type { Conversation, Excerpt, Review } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { isWaiting } from "../desk/queues";
import { DeadlineBadge } from "../supervision/deadlines";
import { t } from "../text/catalogue";
import { duration, when } from "../text/format";
import { customerName, reasonName, teamName } from "../text/names";
import { Avatar } from "../ui/Avatar";
import { Badge } from "../ui/Badge";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { ChannelBadge, HolderBadge, PriorityBadge, TierBadge } from "./marks";
import { conversationHref, offerComposer } from "./places";

export function ConversationRow({
  row,
  current,
  withStatus,
  match,
}: {
  row: Conversation;
  current: boolean;
  withStatus?: boolean;
  match?: Excerpt | undefined;
}) {
  const { queues, drafts } = useDesk();
  const wait = queues.wait(row);
  const overdue = queues.isOverdue(row);
  const deadline = queues.pressing(row.session_id);
  const mine = queues.isMine(row);
  const owed = mine && wait !== undefined;
  const { reply, note } = drafts.of(row.session_id);
  return (
    <a
      class={owed ? "row owed" : "row"}
      href={conversationHref(row.session_id)}
      aria-current={current || undefined}
      data-session={row.session_id}
      // A click made by the keyboard has no `detail`, and its user is still walking the list.
      onClick={(event) => mine && event.detail > 0 && offerComposer()}
    >
      <Avatar seed={row.session_id} name={row.customer_name} />
      <strong>{customerName(row)}</strong>
      <span class={overdue ? "row-time overdue" : "row-time"}>
        {wait !== undefined && <Icon path={icons.clock} />}
        {wait === undefined ? when(row.updated_at) : duration(wait)}
      </span>
      <span class="row-preview">
        {!current && (reply || note) && <em>{t.draft} </em>}
        {match ? (
          <>
            {match.before}
            <mark>{match.found}</mark>
            {match.after}
          </>
        ) : (
          row.preview || t.nothingSaid
        )}
      </span>
      <span class="row-marks">
        <DeadlineBadge deadline={deadline} />
        {overdue && !deadline && <Badge tone="bad">{t.overdue}</Badge>}
        {owed && !overdue && !deadline && <Badge tone="accent">{t.needsReply}</Badge>}
        <ChannelBadge channel={row.channel} />
        {withStatus && <HolderBadge row={row} />}
        {(row.status === "queued" || row.status === "agent") && <PriorityBadge priority={row.priority} />}
        <TierBadge tier={row.tier} />
        {isWaiting(row) && queues.isUnserved(row.team) && <Badge tone="warn">{t.unserved}</Badge>}
        {row.left_message && <Badge tone="accent">{t.leftMessage}</Badge>}
        <small>
          {[row.reason && reasonName(row.reason), row.team && teamName(row.team)].filter(Boolean).join(" · ")}
        </small>
      </span>
    </a>
  );
}

export function ReviewRow({ review, current }: { review: Review; current: boolean }) {
  const { queues } = useDesk();
  return (
    <a
      class="row"
      href={conversationHref(review.session_id)}
      aria-current={current || undefined}
      data-session={review.session_id}
    >
      <span class="avatar of-ticket">
        <Icon path={icons.ticket} />
      </span>
      <strong>{[review.title, review.amount].filter(Boolean).join(" · ")}</strong>
      <span class="row-time">
        <Icon path={icons.clock} />
        {duration(queues.now.value - review.since)}
      </span>
      <span class="row-preview">{review.summary.request}</span>
      <span class="row-marks">
        <DeadlineBadge deadline={queues.pressing(review.ticket_id)} />
        <PriorityBadge priority={review.priority} />
        {queues.isUnserved(review.team) && <Badge tone="warn">{t.unserved}</Badge>}
        <small>
          {[review.reference, queues.staff(review.assignee_id)?.display_name ?? teamName(review.team)].join(" · ")}
        </small>
      </span>
    </a>
  );
}
