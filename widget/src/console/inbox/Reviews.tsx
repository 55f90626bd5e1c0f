import { useState } from "preact/hooks";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import { type Deciding, DecisionDialog, ReviewCard } from "../tickets/Review";

export function Reviews({ opened }: { opened: Opened }) {
  const reviews = useDesk().queues.pending.value.filter((review) => review.session_id === opened.id);
  const [deciding, setDeciding] = useState<Deciding>();
  const ticketOf = (id: string) => opened.detail.value?.tickets.find(({ ticket_id }) => ticket_id === id);
  return (
    <>
      {reviews.length > 0 && (
        <div class="reviews">
          {reviews.map((review) => (
            <ReviewCard
              key={review.ticket_id}
              review={review}
              beside={{ ticket: ticketOf(review.ticket_id) }}
              onDecide={setDeciding}
            />
          ))}
        </div>
      )}
      {deciding && <DecisionDialog {...deciding} onClose={() => setDeciding(undefined)} />}
    </>
  );
}
