// Where the chat fills the screen it has a history entry, so that Back closes it rather than leaves the shop.
import { SMALL_SCREEN } from "../host";

export const onChatEntry = () => !!(history.state as { kefuChat?: boolean } | null)?.kefuChat;

// The rest of the state is the page's router's.
const marked = (kefuChat: boolean) => ({ ...(history.state as object), kefuChat });

export function enterChatEntry(): void {
  if (!onChatEntry() && matchMedia(SMALL_SCREEN).matches) history.pushState(marked(true), "");
}

/** Only the customer's own closing steps back: after the page's, that could cancel a navigation that it begins. */
export function leaveChatEntry(stepBack?: boolean): void {
  if (!onChatEntry()) return;
  history.replaceState(marked(false), "");
  if (stepBack) history.back();
}
