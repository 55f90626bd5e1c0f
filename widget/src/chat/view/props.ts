import type { Conversation } from "../state/conversation";
import type { Words } from "../text/zh";

export interface ChatProps {
  chat: Conversation;
  words: Words;
}

/** Where focusing a field would raise a keyboard over the conversation. */
export const isTouch = () => matchMedia("(pointer: coarse)").matches;
