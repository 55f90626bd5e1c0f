import { Fragment } from "preact";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Conversation, StaffMessage } from "../../core/wire";
import { useDesk } from "../desk/desk";
import type { Opened } from "../desk/opened";
import type { Unsent } from "../desk/outbox";
import { t } from "../text/catalogue";
import { day, sameDay } from "../text/format";
import { customerName } from "../text/names";
import { announce } from "../ui/Announcer";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Empty, Failed, Loading } from "../ui/States";
import { MessageView, UnsentView } from "./MessageView";
import { useScrollKeeper } from "./useScrollKeeper";

const SAME_BREATH_S = 180;

function continues(message: StaffMessage, before: StaffMessage | undefined): boolean {
  if (!before || message.at - before.at > SAME_BREATH_S || message.kind === "note" || before.kind === "note")
    return false;
  return before.role === message.role && before.sender === message.sender;
}

/** Whether a refused reply was written between these two. One from before the first that is drawn stands above it. */
function liesBetween({ refusal, after }: Unsent, before: StaffMessage | undefined, message: StaffMessage): boolean {
  return !!refusal && after !== undefined && after < message.position && after >= (before?.position ?? 0);
}

function Messages({ messages, unsent, customer }: { messages: StaffMessage[]; unsent: Unsent[]; customer: string }) {
  const show = (items: Unsent[]) => items.map((item) => <UnsentView key={item.message.client_id} item={item} />);
  const last = messages.at(-1);
  return (
    <>
      {messages.map((message, index) => {
        const before = messages[index - 1];
        return (
          <Fragment key={message.position}>
            {show(unsent.filter((item) => liesBetween(item, before, message)))}
            {!(before && sameDay(before.at, message.at)) && <p class="day">{day(message.at)}</p>}
            <MessageView message={message} customer={customer} continues={continues(message, before)} />
          </Fragment>
        );
      })}
      {show(unsent.filter((item) => !(last && liesBetween(item, undefined, last))))}
    </>
  );
}

/** A live log would also read out every older page as it loads. */
function useReadAloud(last: StaffMessage | undefined, customer: string) {
  const heard = useRef<number>(undefined);
  useEffect(() => {
    if (!last) return;
    if (last.role === "customer" && last.position > (heard.current ?? Infinity))
      announce(`${customer}: ${last.text || (last.attachments ?? []).map(({ name }) => name).join(t.comma)}`);
    heard.current = Math.max(heard.current ?? 0, last.position);
  }, [last?.position]);
}

export function TranscriptView({ opened, row }: { opened: Opened; row: Conversation }) {
  const { outbox } = useDesk();
  const { transcript } = opened;
  const stretch = transcript.stretch.value;
  const error = transcript.error.value ?? opened.error.value;
  const customer = customerName(row);
  const { scroller, onScroll } = useScrollKeeper(transcript);
  useReadAloud(stretch?.newer ? undefined : stretch?.messages.at(-1), customer);
  // On a phone the list, and the row that had the focus, have just been hidden.
  useLayoutEffect(() => {
    if (!document.activeElement?.getClientRects().length) scroller.current?.focus();
  }, []);
  const arrived = useMemo(() => new Set(stretch?.messages.map((message) => message.client_id)), [stretch]);
  const unsent = outbox.unsent.value.filter(
    ({ message }) => message.session_id === opened.id && !arrived.has(message.client_id),
  );

  return (
    <div class="transcript">
      <div
        class="log"
        role="log"
        aria-live="off"
        aria-label={t.transcript}
        tabIndex={0}
        ref={scroller}
        onScroll={onScroll}
      >
        <div>
          {!stretch && (error ? <Failed error={error} retry={transcript.catchUp} /> : <Loading />)}
          {stretch?.older && (
            <Button small look="quiet" class="more" onClick={() => transcript.loadOlder()}>
              {t.earlierMessages}
            </Button>
          )}
          {stretch?.messages.length === 0 && !unsent.length && <Empty icon={icons.chat} title={t.noMessages} />}
          <Messages messages={stretch?.messages ?? []} unsent={unsent} customer={customer} />
          {opened.typing.value && (
            <p class="typing">
              <i />
              <i />
              <i />
              {t.isTyping(customer)}
            </p>
          )}
        </div>
      </div>
      {!transcript.following.value && (
        <Button small class="to-end" icon={icons.down} onClick={() => transcript.jumpToEnd()}>
          {t.toLatest}
        </Button>
      )}
    </div>
  );
}
