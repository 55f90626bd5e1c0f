import type * as wire from "../../core/wire";

/** An unbroken run of a session's messages. One that comes early waits until the gap before it is filled. */
export class Transcript {
  messages: wire.Message[] = [];
  private readonly early = new Map<number, wire.Message>();

  /** `through` is the seq that the run has reached. */
  constructor(public through = 0) {}

  get hasGap(): boolean {
    return this.early.size > 0;
  }

  get hasOlder(): boolean {
    return (this.messages[0]?.seq ?? 0) > 1;
  }

  /** Returns the messages that this one added to the end of the run. */
  add(message: wire.Message): wire.Message[] {
    if (message.seq <= this.through) {
      this.amend(message.seq, message);
      return [];
    }
    this.early.set(message.seq, message);
    const added: wire.Message[] = [];
    for (let next; (next = this.early.get(this.through + 1));) {
      this.early.delete(++this.through);
      added.push(next);
    }
    this.messages = [...this.messages, ...added];
    return added;
  }

  addOlder(page: wire.Message[]): void {
    const first = this.messages[0]?.seq ?? 0;
    const older = page.filter((message) => message.seq < first).sort((a, b) => a.seq - b.seq);
    this.messages = [...older, ...this.messages];
  }

  amend(seq: number, change: Partial<wire.Message>): void {
    this.messages = this.messages.map((message) => (message.seq === seq ? { ...message, ...change } : message));
  }

  last(test: (message: wire.Message) => boolean): wire.Message | undefined {
    return this.messages.filter(test).pop();
  }

  /** The seq of the customer's latest message, if nothing has answered it. */
  get unanswered(): number | undefined {
    const asked = this.last((message) => message.role === "customer")?.seq;
    const answered = asked && this.last((message) => message.seq > asked && (message.reply_to ?? asked) >= asked);
    return answered ? undefined : asked;
  }
}
