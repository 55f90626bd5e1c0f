/** A ticket that awaits a decision, and the dialog that takes one. */
import { useState } from "preact/hooks";
import type { Review, TicketView, Verdict } from "../../core/wire";
import { useDesk } from "../desk/desk";
import { Evidence } from "../inbox/Attachments";
import { PriorityBadge } from "../inbox/marks";
import { named, t } from "../text/catalogue";
import { when } from "../text/format";
import { detailsAndAmount } from "../text/names";
import { SentimentBadge } from "../text/SentimentBadge";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Field, typed } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { toast } from "../ui/Toasts";
import { w } from "./text";
import { money, ticketHref } from "./values";

const VERDICTS = ["approve", "reject", "request_info", "escalate"] as const;
const TOP_TEAM = "management";

/** The review as it stood at the click. If the customer corrects it meanwhile, the server refuses the decision. */
export interface Deciding {
  review: Review;
  decision: Verdict;
}

function Warnings({ review: { same_order = [], proposal } }: { review: Review }) {
  return (
    <>
      {same_order.length > 0 && (
        <div class="notice bad same-order">
          <p>{w.sameOrder}</p>
          <ul>
            {same_order.map((other) => (
              <li key={other.ticket_id}>
                <a href={ticketHref(other.ticket_id)}>{other.reference}</a>{" "}
                {[
                  other.title,
                  other.amount && money(other.amount),
                  named(t.ticketStatuses, other.result ?? other.status),
                  when(other.created_at),
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </li>
            ))}
          </ul>
        </div>
      )}
      {proposal?.amount && <p class="notice">{w.proposed(proposal.by, money(proposal.amount))}</p>}
    </>
  );
}

export function DecisionDialog({ review, decision, onClose }: Deciding & { onClose: () => void }) {
  const desk = useDesk();
  const { ticket_id, pause_id, proposal } = review;
  const [amount, setAmount] = useState(proposal?.amount ?? review.amount ?? "");
  const pays = decision === "approve" && (review.moves_money || review.amount !== undefined);
  const limit = desk.me.approval_limit;
  const overLimit = pays && limit !== undefined && Number(amount) > Number(limit);
  const goesUp = overLimit && review.team !== TOP_TEAM;
  const inherited = pays && !overLimit && proposal?.note && Number(amount) === Number(proposal.amount) && proposal;
  // Warnings keep up with the desk: a colleague may approve the order's other ticket while this is open.
  const latest = desk.queues.pending.value.find((other) => other.pause_id === pause_id) ?? review;

  async function submit(form: FormData) {
    const given = { note: typed(form, "note").trim(), amount: pays && amount ? amount : undefined };
    try {
      const taken = await desk.link.call("decide", { ticket_id, pause_id, decision, ...given });
      desk.queues.reviewClosed(review);
      toast(taken.decision === decision ? t.decided[decision] : t.sentUp);
    } catch (error) {
      void desk.sync();
      throw error;
    }
    desk.tickets.refresh();
  }

  return (
    <FormDialog
      title={`${t.verdicts[decision]} · ${review.title}`}
      action={goesUp ? w.sendUp : t.verdicts[decision]}
      danger={decision === "reject"}
      onSubmit={submit}
      onClose={onClose}
    >
      <div class="inset">
        <p class="text clamped">{review.summary.request}</p>
        <Facts of={[[t.ticket, review.reference], ...detailsAndAmount(review.summary.entities, review.amount)]} />
      </div>
      <Warnings review={latest} />
      {pays && (
        <Field
          label={review.amount ? w.amountToApprove : w.optional(w.amountToApprove)}
          hint={review.amount && w.atMost(money(review.amount))}
        >
          <input
            name="amount"
            type="number"
            inputMode="decimal"
            min="0.01"
            step="0.01"
            max={review.amount}
            required={review.amount !== undefined}
            value={amount}
            onInput={(event) => setAmount(event.currentTarget.value)}
          />
        </Field>
      )}
      {overLimit && <p class="notice warn">{t.overLimit(limit)}</p>}
      <Field
        label={t.decisionNotes[decision]}
        hint={goesUp ? w.heldMessage : inherited ? w.proposedMessage(inherited.by) : t.customerSeesThis}
      >
        <textarea
          name="note"
          rows={3}
          required={decision === "request_info"}
          placeholder={inherited ? inherited.note : ""}
        />
      </Field>
    </FormDialog>
  );
}

interface CardProps {
  review: Review;
  /** Given beside a conversation. The ticket's own page already shows what it is about. */
  beside?: { ticket: TicketView | undefined };
  onDecide: (deciding: Deciding) => void;
}

export function ReviewCard({ review, beside, onDecide }: CardProps) {
  return (
    <div class="review" role="group" aria-label={`${t.awaitsDecision} ${review.reference}`}>
      <div class="review-head">
        <Icon path={icons.ticket} />
        {beside ? (
          <>
            <h3>{review.title}</h3>
            <small>
              <a href={ticketHref(review.ticket_id)}>{review.reference}</a>
            </small>
            <PriorityBadge priority={review.priority} />
          </>
        ) : (
          <h2>{t.awaitsDecision}</h2>
        )}
        <SentimentBadge of={review.summary.sentiment} />
      </div>
      <Facts of={detailsAndAmount(review.summary.entities, review.amount)} />
      <Evidence of={beside?.ticket} />
      <Warnings review={review} />
      <p class="muted">{review.summary.suggested_action}</p>
      <div class="buttons">
        {VERDICTS.map((decision) => (
          <Button
            key={decision}
            small
            look={decision === "approve" ? "primary" : "plain"}
            onClick={() => onDecide({ review, decision })}
          >
            {t.verdicts[decision]}
          </Button>
        ))}
      </div>
    </div>
  );
}
