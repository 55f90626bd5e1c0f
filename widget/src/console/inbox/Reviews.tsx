import { useState } from "preact/hooks";
import type { Review, Verdict } from "../../core/wire";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { t } from "../text/catalogue";
import { detailsAndAmount } from "../text/names";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Field, typed } from "../ui/Form";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { toast } from "../ui/Toasts";
import { Evidence } from "./Attachments";
import { PriorityBadge } from "./marks";

const VERDICTS = ["approve", "reject", "request_info", "escalate"] as const;

/** The review as it stood at the click. If the customer corrects it meanwhile, the server refuses the decision. */
interface Deciding {
  review: Review;
  decision: Verdict;
}

function DecisionDialog({ review, decision, onClose }: Deciding & { onClose: () => void }) {
  const desk = useDesk();
  const limit = desk.me.approval_limit;
  const overLimit = decision === "approve" && limit !== undefined && Number(review.amount) > Number(limit);

  async function submit(form: FormData) {
    const { ticket_id, pause_id } = review;
    try {
      const taken = await desk.link.call("decide", { ticket_id, pause_id, decision, note: typed(form, "note").trim() });
      desk.queues.reviewClosed(review);
      toast(taken.decision === decision ? t.decided[decision] : t.sentUp);
    } catch (error) {
      void desk.sync();
      throw error;
    }
  }

  return (
    <FormDialog
      title={`${t.verdicts[decision]} · ${review.title}`}
      action={t.verdicts[decision]}
      danger={decision === "reject"}
      onSubmit={submit}
      onClose={onClose}
    >
      <div class="inset">
        <p class="text clamped">{review.summary.request}</p>
        <Facts of={[[t.ticket, review.reference], ...detailsAndAmount(review.summary.entities, review.amount)]} />
      </div>
      {overLimit && <p class="notice warn">{t.overLimit(limit)}</p>}
      <Field label={t.decisionNotes[decision]} hint={t.customerSeesThis}>
        <textarea name="note" rows={3} required={decision === "request_info"} />
      </Field>
    </FormDialog>
  );
}

export function Reviews({ opened }: { opened: Opened }) {
  const reviews = useDesk().queues.reviews.value.filter((review) => review.session_id === opened.id);
  const [deciding, setDeciding] = useState<Deciding>();
  return (
    <>
      {reviews.length > 0 && (
        <div class="reviews">
          {reviews.map((review) => (
            <div
              key={review.ticket_id}
              class="review"
              role="group"
              aria-label={`${t.awaitsDecision} ${review.reference}`}
            >
              <div class="review-head">
                <Icon path={icons.ticket} />
                <h3>{review.title}</h3>
                <small>{review.reference}</small>
                <PriorityBadge priority={review.priority} />
              </div>
              <Facts of={detailsAndAmount(review.summary.entities, review.amount)} />
              <Evidence of={opened.detail.value?.tickets.find(({ ticket_id }) => ticket_id === review.ticket_id)} />
              <p class="muted">{review.summary.suggested_action}</p>
              <div class="buttons">
                {VERDICTS.map((decision) => (
                  <Button
                    key={decision}
                    small
                    look={decision === "approve" ? "primary" : "plain"}
                    onClick={() => setDeciding({ review, decision })}
                  >
                    {t.verdicts[decision]}
                  </Button>
                ))}
              </div>
            </div>
          ))}
        </div>
      )}
      {deciding && <DecisionDialog {...deciding} onClose={() => setDeciding(undefined)} />}
    </>
  );
}
