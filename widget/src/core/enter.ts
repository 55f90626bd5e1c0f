/** True while an input method owns the key. Safari ends the composition first, then sends the key with code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** Enter that means "send": not Shift+Enter, and not the Enter that confirms an input method's candidate. */
export function isSendKey(event: KeyboardEvent): boolean {
  return event.key === "Enter" && !event.shiftKey && !event.altKey && !isComposing(event);
}
