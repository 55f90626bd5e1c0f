import { useState } from "preact/hooks";
import { Icon } from "./Icon";
import type { ChatProps } from "./props";

/** The newest unread message, above the closed launcher. */
export function Peek({ chat, words }: ChatProps) {
  const [dismissed, setDismissed] = useState(0);
  const message = chat.timeline.unread
    .filter(({ seq, session_id }) => !session_id && seq > Math.max(dismissed, chat.newsAfter))
    .pop();
  return (
    <div role="status">
      {message && (
        <div class="peek">
          <button class="gist" onClick={() => chat.host.setOpen(true)}>
            <b>{message.sender ?? chat.host.look.title ?? words.title}</b>
            <span>{message.text || `[${words.kinds[message.attachments?.[0]?.kind ?? "document"]}]`}</span>
          </button>
          <button class="tool" aria-label={words.dismiss} onClick={() => setDismissed(message.seq)}>
            <Icon name="close" />
          </button>
        </div>
      )}
    </div>
  );
}
