import { useLayoutEffect, useRef } from "preact/hooks";
import type { MessageList } from "../../core/wire";
import { api } from "../http";
import { MessageView } from "../inbox/MessageView";
import { conversationHref } from "../inbox/places";
import { t } from "../text/catalogue";
import { day } from "../text/format";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { w } from "./text";

const SHOWN_BEFORE = 30;
const MOST_SHOWN = 200;

/** A stretch of a conversation's log, or one row of it with what surrounds it. */
export type Place = { session_id: string } & ({ position: number } | { first_position: number; last_position: number });

/** A conversation to read without leaving the list that points to it. */
export function Reading({ place, onClose }: { place: Place; onClose: () => void }) {
  const marked = "position" in place ? place.position : undefined;
  const [first, last] =
    "position" in place ? [place.position - SHOWN_BEFORE, Infinity] : [place.first_position, place.last_position];
  const path = `conversations/${encodeURIComponent(place.session_id)}/messages`;
  const messages = useLoad(async () => {
    const { items } = await api.get<MessageList>(`${path}?cursor=${Math.max(first - 1, 0)}&limit=${MOST_SHOWN}`);
    return items.filter(({ position }) => position <= last);
  }, [path, first]);
  const log = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => log.current?.querySelector(".marked")?.scrollIntoView({ block: "center" }), [messages.value]);
  return (
    <Dialog title={t.conversation} onClose={onClose}>
      <div class="reading" role="group" aria-label={t.transcript} tabIndex={0} ref={log}>
        <Loaded from={messages}>
          {(items) => (
            <>
              {items[0] && <p class="day">{day(items[0].at)}</p>}
              {items.map((message) => (
                <div key={message.position} class={message.position === marked ? "marked" : undefined}>
                  <MessageView message={message} customer={t.customer} continues={false} />
                </div>
              ))}
            </>
          )}
        </Loaded>
      </div>
      <div class="buttons">
        <a class="button" href={conversationHref(place.session_id, "closed")}>
          {w.openInInbox}
        </a>
      </div>
    </Dialog>
  );
}
