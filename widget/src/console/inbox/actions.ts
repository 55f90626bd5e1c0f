/** What an agent does to a conversation, and where that leaves them. */
import type { Transfer } from "../../core/wire";
import type { Desk } from "../desk/desk";
import { hasCode } from "../failure";
import { t } from "../text/catalogue";
import { toast } from "../ui/Toasts";
import { offerComposer, show } from "./places";

const TRIES_AT_THE_QUEUE = 5;

export async function claim(desk: Desk, session_id: string): Promise<void> {
  desk.claimed = session_id;
  try {
    await desk.link.call("claim", { session_id });
  } catch (error) {
    void desk.sync();
    throw error;
  }
  desk.drafts.change(session_id, { mode: "reply" });
  desk.open(session_id);
  show("mine", session_id);
  await desk.settle(session_id);
  offerComposer();
}

/** When a colleague is a moment quicker, the customer after that is taken. */
export async function takeNext(desk: Desk): Promise<void> {
  for (const row of desk.queues.waiting.value.slice(0, TRIES_AT_THE_QUEUE)) {
    try {
      return await claim(desk, row.session_id);
    } catch (error) {
      if (!hasCode(error, "already_claimed")) throw error;
    }
  }
  toast(t.emptyQueues.waiting);
}

/** Never opens another customer unasked: the next keystroke or click was meant for this one. */
async function letGo(desk: Desk, sessionId: string, call: () => Promise<unknown>, done: string): Promise<void> {
  // A goodbye typed just before must arrive while the conversation is still ours.
  await desk.outbox.flush();
  await call();
  await desk.settle(sessionId);
  toast(done);
  if (desk.opened.peek()?.id === sessionId) show(desk.queues.mine.value.length ? "mine" : "waiting");
}

export function release(desk: Desk, session_id: string): Promise<void> {
  return letGo(desk, session_id, () => desk.link.call("release", { session_id }), t.released);
}

export function close(desk: Desk, session_id: string, reason?: string): Promise<void> {
  return letGo(desk, session_id, () => desk.link.call("close", { session_id, reason }), t.closed);
}

export function transfer(desk: Desk, to: Transfer): Promise<void> {
  return letGo(desk, to.session_id, () => desk.link.call("transfer", to), t.transferred);
}
