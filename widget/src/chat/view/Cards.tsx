import type * as wire from "../../core/wire";
import { Icon } from "./Icon";
import type { ChatProps } from "./props";

function Order({ order, words }: { order: wire.OrderCard; words: ChatProps["words"] }) {
  return (
    <>
      <span class="parcel">
        <Icon name="parcel" />
      </span>
      <span class="lines">
        <span class="line">
          <b>{order.title}</b> <span>{order.amount}</span>
        </span>{" "}
        <span class="line note">
          <span>
            <span class="unseen">{words.order} </span>
            {order.order_id}
          </span>{" "}
          <span>{order.status}</span>
        </span>
      </span>
    </>
  );
}

interface ChoicesProps extends ChatProps {
  choices: wire.Choice[];
  /** Once the talk has moved on, an old "confirm" must not confirm something else. */
  live: boolean;
  label?: string;
  refocus: () => void;
}

// Short enough to sit side by side, like "yes" and "no".
const BRIEF_WIDTH = 18;
const widthOf = (text: string) => text.replace(/[^ -~]/g, "mm").length;

export function Choices({ chat, words, choices, live, label, refocus }: ChoicesProps) {
  const brief = !label && choices.every(({ text, order }) => !order && widthOf(text) <= BRIEF_WIDTH);
  function pick(text: string) {
    // A double click lands before the buttons are drawn disabled.
    if (chat.outbox.moving.some((item) => item.event === "send")) return;
    chat.say(text);
    refocus();
  }
  return (
    <div class={brief ? "chips" : "card choices"} role="group" aria-label={label}>
      {label && <div class="caption">{label}</div>}
      {choices.map(({ text, order }) => (
        <button class={brief ? "pill" : order ? "choice order" : "choice"} disabled={!live} onClick={() => pick(text)}>
          {order ? <Order order={order} words={words} /> : <span>{text}</span>}
          {!brief && !order && <Icon name="next" />}
        </button>
      ))}
    </div>
  );
}

export function Ticket({ chat, words, ticket }: ChatProps & { ticket: wire.TicketCard }) {
  // An old card must not say "in review" of a ticket that has since been decided.
  const { status } =
    chat.timeline.messages.filter((later) => later.ticket?.reference === ticket.reference).pop()?.ticket ?? ticket;
  return (
    <div class="card ticket" role="group" aria-label={`${words.ticket} ${ticket.reference}`}>
      <div class="line">
        <b>{ticket.title}</b>
        <span class="tag" data-status={status}>
          {words.ticketStatus[status]}
        </span>
      </div>
      <dl>
        {[[words.ticket, ticket.reference], ...Object.entries(ticket.details)].map(([name, value]) => (
          <>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </>
        ))}
      </dl>
    </div>
  );
}
