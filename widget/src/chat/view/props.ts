import type { Conversation } from "../state/conversation";
import type { Words } from "../text/zh";

export interface ChatProps {
  chat: Conversation;
  words: Words;
}

// Until the server has said. A packet far over its limit would close the socket with no reason given.
const ASSUMED_LIMITS = { max_message_chars: 4000, max_attachments: 9, max_file_bytes: 50e6 };

export const limitsOf = (chat: Conversation) => chat.link?.session ?? ASSUMED_LIMITS;

/** Where focusing a field would raise a keyboard over the conversation. */
export const isTouch = () => matchMedia("(pointer: coarse)").matches;
