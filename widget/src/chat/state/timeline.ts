import type * as wire from "../../core/wire";
import type { Shelf } from "../shelf";
import type { Link } from "./link";
import { Transcript } from "./transcript";

export const PAGE_SIZE = 40;

/** One with a `session_id` is from another of the customer's conversations. */
export type Shown = wire.Message & Partial<wire.OtherMessage>;

/** The desk's notices and its request for a rating are not worth a badge. The server counts the same way. */
const isReply = ({ role, kind }: wire.Message) =>
  role !== "customer" && kind !== "rating" && !(role === "system" && kind === "text");

const keyOf = ({ session_id, seq }: wire.OtherMessage) => `${session_id}/${seq}`;

/** The session's messages and those of a signed-in customer's other conversations, as one history. */
export class Timeline {
  readonly transcript: Transcript;
  /** Oldest first. */
  private others: wire.OtherMessage[] = [];
  private moreOthers = false;
  /** By session id, how far another conversation has been read since it was fetched. */
  private readonly marks = new Map<string, number>();

  constructor(
    private readonly shelf: Shelf,
    private readonly call: Link["call"],
    /** A guest has no other conversations, and no other device to tell what has been read. */
    private readonly signedIn: boolean,
    /** As it was when this page joined it. */
    readonly session?: wire.Session,
  ) {
    this.transcript = new Transcript(Math.max(0, (session?.seq ?? 0) - PAGE_SIZE));
  }

  get hasOlder(): boolean {
    return this.transcript.hasOlder || this.moreOthers;
  }

  /** In the order of time, from the point where neither source has a page missing. */
  get messages(): Shown[] {
    const others = [...this.others];
    const merged: Shown[] = [];
    for (const message of this.transcript.messages) {
      while (others[0] && others[0].at < message.at) merged.push(others.shift()!);
      merged.push(message);
    }
    const start = Math.max(this.ownStart, this.othersStart);
    return [...merged, ...others].filter(({ at }) => at >= start);
  }

  get unread(): Shown[] {
    const seen = this.shelf.get<number>("seen") ?? 0;
    return [
      ...this.others.filter(({ unread, seq, session_id }) => unread && seq > (this.marks.get(session_id) ?? 0)),
      ...this.transcript.messages.filter(({ seq }) => seq > seen),
    ].filter(isReply);
  }

  markRead(): void {
    const unread = this.unread;
    this.noteSeen(this.transcript.through);
    if (!this.signedIn) return;
    const latest = new Map(unread.map(({ session_id, seq }) => [session_id, seq]));
    for (const [session_id, seq] of latest) {
      if (session_id) this.marks.set(session_id, seq);
      void this.call("read", { session_id, seq });
    }
  }

  /** Read on some device. */
  noteRead({ session_id, seq }: wire.ReadMark): void {
    if (session_id === this.session?.session_id) this.noteSeen(seq);
    else this.marks.set(session_id, Math.max(seq, this.marks.get(session_id) ?? 0));
  }

  addOthers(messages: wire.OtherMessage[]): void {
    const byKey = new Map([...this.others, ...messages].map((one) => [keyOf(one), one]));
    this.others = [...byKey.values()].sort((a, b) => a.at - b.at || a.seq - b.seq);
  }

  /** The newest page. It is asked for at every connect, which also subscribes to what comes later. */
  async loadOthers(): Promise<void> {
    const ack = this.signedIn && (await this.call("other_history", { limit: PAGE_SIZE }));
    if (!ack || !ack.ok) return;
    // With a gap between what is known and this page, paging starts again.
    const [first] = ack.messages;
    if (first && !this.others.some((known) => keyOf(known) === keyOf(first))) {
      this.others = this.others.filter(({ at }) => at > first.at);
      this.moreOthers = ack.more;
    }
    this.addOthers(ack.messages);
  }

  async loadOlder(): Promise<boolean> {
    if (this.othersStart > this.ownStart) {
      const ack = await this.call("other_history", { before: this.othersStart, limit: PAGE_SIZE });
      if (!ack.ok) return false;
      this.addOthers(ack.messages);
      this.moreOthers = ack.more;
      return true;
    }
    const ack = await this.call("history", { before: this.transcript.messages[0]?.seq, limit: PAGE_SIZE });
    if (ack.ok) this.transcript.addOlder(ack.messages);
    return ack.ok;
  }

  private get ownStart(): number {
    return this.transcript.hasOlder ? this.transcript.messages[0]!.at : 0;
  }

  private get othersStart(): number {
    return this.moreOthers ? this.others[0]!.at : 0;
  }

  private noteSeen(seq: number): void {
    if (seq > (this.shelf.get<number>("seen") ?? 0)) this.shelf.set("seen", seq);
  }
}
