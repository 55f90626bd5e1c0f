import { go, href, route } from "../route";

export const QUEUES = ["waiting", "mine", "reviews", "others", "bot", "closed"] as const;
export type QueueName = (typeof QUEUES)[number];

export function currentQueue(): QueueName {
  return QUEUES.find((name) => name === route.value.parts[0]) ?? "waiting";
}

export function conversationHref(sessionId: string, queue = currentQueue()): string {
  return href("inbox", queue, sessionId);
}

export function show(queue: QueueName, sessionId?: string): void {
  go(sessionId ? conversationHref(sessionId, queue) : href("inbox", queue));
}

export const COMPOSER_ID = "composer";

/** After the next drawing, since the composer may not be there yet. */
export function focusComposer(): void {
  requestAnimationFrame(() => document.getElementById(COMPOSER_ID)?.focus());
}

/** On a phone the keyboard would rise over a conversation that has not been read yet. */
export function offerComposer(): void {
  if (!matchMedia("(pointer: coarse)").matches) focusComposer();
}
