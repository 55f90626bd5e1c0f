import { signal } from "@preact/signals";
import { newClientId } from "../../core/calls";
import type { Attachment, StaffSend } from "../../core/wire";
import { Failure, hasCode } from "../failure";
import { keysUnder, recall, remember } from "../storage";
import type { Link } from "./link";
import { oneAtATime } from "./oneAtATime";

export interface Unsent {
  message: StaffSend;
  /** What its `attachment_ids` name. */
  files?: Attachment[] | undefined;
  at: number;
  /** Set once the server has said no. Only the agent sends it again. */
  refusal?: { code: string; message: string };
  /** The position of the message that it was written after, where it stays if it is refused. */
  after?: number | undefined;
}

const conversationOf = (key: string) => (recall(key) as Unsent | undefined)?.message.session_id;

/** The conversations for which this browser keeps a message, of any account. */
export const heldInOutboxes = () => keysUnder("unsent:").flatMap((key) => conversationOf(key) ?? []);

/** Messages that the server has not acknowledged. They outlive a reload, and go in order, once. */
export class Outbox {
  readonly unsent = signal<Unsent[]>([]);
  private readonly prefix: string;

  constructor(
    staffId: string,
    private readonly link: Link,
    private readonly onSent: (message: StaffSend) => Promise<void>,
    private readonly onRefused: (message: StaffSend, error: Failure) => void,
  ) {
    // A key for each message, so that two tabs never write over each other's.
    this.prefix = `unsent:${staffId}:`;
    this.unsent.value = keysUnder(this.prefix)
      .flatMap((key) => (recall(key) as Unsent | undefined) ?? [])
      .sort((a, b) => a.at - b.at);
  }

  add(message: Omit<StaffSend, "client_id">, files: Attachment[], after: number | undefined): void {
    const attachment_ids = files.map(({ id }) => id);
    this.send({ message: { ...message, attachment_ids, client_id: newClientId() }, files, at: Date.now(), after });
  }

  send({ message, files, at, after }: Unsent): void {
    this.put({ message, files, at, after });
    void this.flush();
  }

  remove({ message }: Unsent): void {
    remember(this.prefix + message.client_id, undefined);
    this.unsent.value = this.unsent.peek().filter((other) => other.message.client_id !== message.client_id);
  }

  /** With the messages that other accounts left in this browser. */
  discardAll(sessionId: string): void {
    for (const key of keysUnder("unsent:")) if (conversationOf(key) === sessionId) remember(key, undefined);
    this.unsent.value = this.unsent.peek().filter(({ message }) => message.session_id !== sessionId);
  }

  readonly flush = oneAtATime(async () => {
    for (const item of this.unsent.peek().filter(({ refusal }) => !refusal)) {
      try {
        await this.link.call("send", item.message);
        await this.onSent(item.message);
        this.remove(item);
      } catch (error) {
        if (!(error instanceof Failure) || hasCode(error, "offline", "timeout")) return;
        if (!this.unsent.peek().includes(item)) continue;
        this.put({ ...item, refusal: { code: error.code, message: error.message } });
        this.onRefused(item.message, error);
      }
    }
  });

  private put(item: Unsent): void {
    this.remove(item);
    remember(this.prefix + item.message.client_id, item);
    this.unsent.value = [...this.unsent.peek(), item].sort((a, b) => a.at - b.at);
  }
}
