import { LinkedText, RichText } from "../../core/RichText";
import type * as wire from "../../core/wire";
import type { Outgoing } from "../state/outbox";
import { Choices, Ticket } from "./Cards";
import { Feedback, Offer, Rating } from "./Forms";
import { OwnPicture, StoredPicture } from "./Picture";
import type { ChatProps } from "./props";

// Sending these again would fail the same way.
const HOPELESS = ["too_long", "too_large", "bad_image", "empty", "invalid"];

export interface RowActions {
  enlarge: (url: string) => void;
  /** For a control that is about to vanish with the focus in it. */
  refocus: () => void;
}

interface Props extends ChatProps, RowActions {
  message: wire.Message;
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

function Failure({ chat, words, item, refocus }: ChatProps & RowActions & { item: Outgoing }) {
  const code = item.failure ?? "";
  const then = (action: () => void) => () => {
    action();
    refocus();
  };
  return (
    <div class="meta">
      <span class="problem">{words.failures[code] ?? words.failed}</span>
      {!HOPELESS.includes(code) && (
        <button class="link" onClick={then(() => chat.outbox.retry(item))}>
          {words.retry}
        </button>
      )}
      <button class="link" onClick={then(() => chat.outbox.remove(item.client_id))}>
        {words.discard}
      </button>
    </div>
  );
}

export function Row(props: Props) {
  const { chat, words, message, outgoing, leads } = props;
  const { role, kind, image } = message;
  const file = message.client_id && chat.outbox.files.get(message.client_id);
  const token = chat.link?.session?.token;
  const state = !outgoing || outgoing.seq ? "sent" : outgoing.failure ? "failed" : chat.online ? "sending" : "waiting";
  const sender = role === "customer" ? words.you : role === "bot" ? words.bot : (message.sender ?? words.agent);
  const notice = role === "system" && !["ticket", "rating", "offer"].includes(kind);
  return (
    <div class={`row${leads ? " leads" : ""}`} data-role={role} data-kind={kind} data-state={state}>
      {role !== "system" && <div class={leads && role !== "customer" ? "sender" : "unseen"}>{sender}</div>}
      {file ? (
        <OwnPicture {...props} file={file} image={image} />
      ) : (
        image && token && <StoredPicture {...props} image={image} token={token} />
      )}
      {message.text && (
        <div class={notice ? "notice" : "bubble"}>
          {props.picked && <b>{props.picked.title}</b>}
          <Words message={message} />
          {message.source && <div class="source">{words.source(message.source)}</div>}
        </div>
      )}
      {kind === "answer" && <Feedback {...props} />}
      {message.ticket && <Ticket chat={chat} words={words} ticket={message.ticket} />}
      {!!message.choices?.length && <Choices {...props} choices={message.choices} live={props.current} />}
      {kind === "rating" && <Rating {...props} />}
      {kind === "offer" && <Offer {...props} />}
      {state === "failed"
        ? outgoing && <Failure {...props} item={outgoing} />
        : (props.receipt || state === "waiting") && <div class="meta">{words[state]}</div>}
    </div>
  );
}
