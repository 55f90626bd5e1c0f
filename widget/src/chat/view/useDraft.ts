import { useState } from "preact/hooks";
import type { Conversation } from "../state/conversation";

/** What has been typed into a form. It outlives the panel and the page, and goes when its writer logs out. */
export function useDraft<Value>(chat: Conversation, name: string) {
  const drafts = chat.shelf.within("form");
  // At once, or the next key would find the field's old value.
  const [, redraw] = useState<Value>();
  function keep(value: Value | undefined) {
    drafts.set(name, value);
    redraw(value);
    chat.changed();
  }
  return [drafts.get<Value>(name), keep] as const;
}
