import { RichText } from "../../core/RichText";
import type { StaffMessage } from "../../core/wire";
import { DeliveryMark } from "../channels/DeliveryMark";
import { w } from "../channels/words";
import { Reading } from "../assist/Reading";
import { useDesk } from "../desk/desk";
import type { Unsent } from "../desk/outbox";
import { explain, Failure } from "../failure";
import { w as productWords } from "../products/words";
import { slots } from "../registry";
import { t } from "../text/catalogue";
import { dateAndTime, timeOfDay } from "../text/format";

import { Badge } from "../ui/Badge";
import { Button } from "../ui/Button";
import { Facts } from "../ui/Facts";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Attachments } from "./Attachments";
import { TicketBadge } from "./marks";
import { focusComposer } from "./places";

function Content({ message }: { message: StaffMessage }) {
  const { role, attachments, ticket, choices, subject, original } = message;
  // The bot reads a new mail's subject as its first line.
  const text =
    subject && `${message.text}\n`.startsWith(`${subject}\n`) ? message.text.slice(subject.length + 1) : message.text;
  return (
    <>
      {subject && <strong>{w.subject(subject)}</strong>}
      <Attachments files={attachments} />
      {text && (role === "bot" ? <RichText text={text} /> : <p class="text">{text}</p>)}
      {original && (
        <details class="folded">
          <summary>{w.original}</summary>
          <p class="text">{original}</p>
        </details>
      )}
      {ticket && (
        <div class="inset">
          <div class="card-head">
            {" "}
            <span>
              <strong>{ticket.title}</strong> <small>{ticket.reference}</small>
            </span>
            <TicketBadge status={ticket.status} />
          </div>
          {role !== "system" && <Facts of={Object.entries(ticket.details)} />}
        </div>
      )}
      {role === "bot" && message.products && (
        <ul class="choices" aria-label={productWords.cardsShown}>
          {message.products.map(({ id, name, price }) => (
            <li key={id}>{[name, price].filter(Boolean).join(" · ")}</li>
          ))}
        </ul>
      )}
      {choices && choices.length > 0 && (
        <ul class="choices" aria-label={t.choicesOffered}>
          {choices.map(({ text, order }, index) => (
            <li key={index}>{order ? `${order.title} · ${order.order_id}` : text}</li>
          ))}
        </ul>
      )}
    </>
  );
}

interface Props {
  message: StaffMessage;
  customer: string;
  /** Follows a message by the same sender, so needs no heading. */
  continues: boolean;
}

export function MessageView({ message, customer, continues }: Props) {
  const { role, kind, at, sender, source, helpful, score, delivery } = message;
  const note = kind === "note";
  const name =
    role === "customer" ? customer : role === "bot" ? t.bot : (sender ?? (role === "agent" ? t.agent : t.system));
  return (
    <div
      class={`message ${role}${note ? " note" : ""}${continues ? " continues" : ""}`}
      data-position={message.position}
    >
      <div class={continues || (role === "system" && !note) ? "unseen" : "byline"}>
        {note ? <Icon path={icons.lock} /> : role === "bot" && <Icon path={icons.bot} />}
        <b>{name}</b>
        {note && <span>{t.note}</span>}
        <time>{timeOfDay(at)}</time>
      </div>
      <div class="bubble" title={dateAndTime(at)}>
        <Content message={message} />
      </div>
      {role === "customer" && <Reading message={message} />}
      <div class="message-foot">
        {delivery && <DeliveryMark delivery={delivery} />}
        {source && <small>{t.source(source)}</small>}
        {helpful !== undefined && <Badge tone={helpful ? "good" : "bad"}>{helpful ? t.helpful : t.notHelpful}</Badge>}
        {score !== undefined && <Badge tone="accent">{t.stars(score)}</Badge>}
        {role === "bot" && slots.botMessage.map((Action, index) => <Action key={index} message={message} />)}
      </div>
    </div>
  );
}

export function UnsentView({ item }: { item: Unsent }) {
  const { outbox, drafts, link } = useDesk();
  const { session_id, text, note } = item.message;

  function takeBack() {
    const mode = note ? "note" : "reply";
    drafts.append(session_id, mode, text);
    drafts.setFiles(session_id, mode, [...drafts.files(session_id, mode), ...(item.files ?? [])]);
    outbox.remove(item);
    focusComposer();
  }

  return (
    <div class={`message agent unsent${note ? " note" : ""}`}>
      <div class="bubble">
        <Attachments files={item.files} />
        {text && <p class="text">{text}</p>}
      </div>
      {item.refusal ? (
        <div class="message-foot" role="alert">
          <small class="refused">
            {t.notSentBecause(explain(new Failure(item.refusal.code, item.refusal.message)))}
          </small>
          <Button small look="quiet" onClick={() => outbox.send(item)}>
            {t.retry}
          </Button>
          <Button small look="quiet" onClick={takeBack}>
            {t.backToDraft}
          </Button>
          <Button small look="quiet" onClick={() => outbox.remove(item)}>
            {t.discard}
          </Button>
        </div>
      ) : (
        <div class="message-foot">
          <small>{link.state.value === "online" ? t.sending : t.sendsWhenBack}</small>
        </div>
      )}
    </div>
  );
}
