import { besideCards } from "../../core/products";
import { LinkedText, RichText } from "../../core/RichText";
import type * as wire from "../../core/wire";
import { canRetry, type Outgoing } from "../state/outbox";
import type { Shown } from "../state/timeline";
import { Choices, Ticket } from "./Cards";
import { StoredFile, UnsentFile } from "./Files";
import { Feedback, Rating } from "./Forms";
import { Offer } from "./LeaveMessage";
import { Products } from "./Products";
import type { ChatProps } from "./props";

export interface RowActions {
  enlarge: (url: string) => void;
  /** For a control that is about to vanish with the focus in it. */
  refocus: () => void;
}

interface Props extends ChatProps, RowActions {
  message: Shown;
  outgoing?: Outgoing;
  /** The first of a run by one sender. */
  leads: boolean;
  /** The order whose card this message was picked from. */
  picked?: wire.OrderCard;
  /** The customer has not written since. */
  current: boolean;
  receipt: boolean;
}

function Words({ message: { role, text } }: { message: wire.Message }) {
  if (role === "bot") {
    return (
      <div class="text">
        <RichText text={text} />
      </div>
    );
  }
  return (
    <div class="text plain" dir="auto">
      {role === "customer" ? text : <LinkedText text={text} />}
    </div>
  );
}

/** Why a message has not gone, and what the customer can do about it. */
function Unsent({ chat, words, item, refocus }: ChatProps & RowActions & { item: Outgoing }) {
  const { failure, files = [], text } = item;
  const refused = files.find((file) => file.refused);
  const moving = chat.outbox.moving.includes(item);
  const then = (action: () => void) => () => {
    action();
    refocus();
  };
  return (
    <div class="meta">
      {failure ? (
        <span class="problem">
          {refused
            ? (words.refusedFile[refused.refused!]?.(refused.name) ?? refused.refused)
            : (words.failures[failure] ?? words.failed)}
        </span>
      ) : (
        words[!chat.online ? "waiting" : moving ? "sending" : "held"]
      )}
      {(refused ? !!text || files.length > 1 : canRetry(item)) && (
        <button class="link" onClick={then(() => chat.outbox.retry(item))}>
          {refused ? words.sendRest : words.retry}
        </button>
      )}
      {(failure ?? files.some((file) => !file.uploaded)) && (
        <button class="link" onClick={then(() => chat.drop(item.client_id))}>
          {failure ? words.discard : words.cancel}
        </button>
      )}
    </div>
  );
}

function stateOf({ chat, outgoing }: Props) {
  if (!outgoing || outgoing.seq) return "sent";
  if (outgoing.failure) return "failed";
  return chat.online && chat.outbox.moving.includes(outgoing) ? "sending" : "waiting";
}

export function Row(props: Props) {
  const { chat, words, message, outgoing, leads } = props;
  const { role, kind } = message;
  const token = chat.link?.session?.token;
  const state = stateOf(props);
  // Another conversation's messages are only to be read.
  const own = !message.session_id;
  const sender = role === "customer" ? words.you : role === "bot" ? words.bot : (message.sender ?? words.agent);
  const notice = role === "system" && !["ticket", "rating", "offer"].includes(kind);
  // An agent's card comes with words only for channels that cannot show it.
  const text = role === "agent" && message.products ? "" : besideCards(message);
  const files = outgoing
    ? outgoing.files?.map((file) => <UnsentFile {...props} key={file.key} file={file} />)
    : token && message.attachments?.map((file) => <StoredFile {...props} key={file.id} file={file} token={token} />);
  return (
    <div class={`row${leads ? " leads" : ""}`} data-role={role} data-kind={kind} data-state={state}>
      {role !== "system" && <div class={leads && role !== "customer" ? "sender" : "unseen"}>{sender}</div>}
      {!!files?.length && <div class={files.length > 1 ? "files several" : "files"}>{files}</div>}
      {text && (
        <div class={notice ? "notice" : "bubble"}>
          {props.picked && <b>{props.picked.title}</b>}
          <Words message={{ ...message, text }} />
          {message.source && <div class="source">{words.source(message.source)}</div>}
        </div>
      )}
      {message.products && <Products {...props} />}
      {own && kind === "answer" && <Feedback {...props} />}
      {message.ticket && <Ticket chat={chat} words={words} ticket={message.ticket} />}
      {!!message.choices?.length && <Choices {...props} choices={message.choices} live={props.current} />}
      {own && kind === "rating" && <Rating {...props} />}
      {own && kind === "offer" && <Offer {...props} />}
      {outgoing && state !== "sent" ? (
        <Unsent {...props} item={outgoing} />
      ) : (
        own && props.receipt && <div class="meta">{words.sent}</div>
      )}
    </div>
  );
}
