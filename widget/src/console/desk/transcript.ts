import { signal } from "@preact/signals";
import type { StaffMessage, Transcript as Wanted } from "../../core/wire";
import type { Link } from "./link";
import { oneAtATime } from "./oneAtATime";

const PAGE = 50;
const MOST_HELD = 200;

export interface Stretch {
  messages: StaffMessage[];
  older: boolean;
  newer: boolean;
}

/**
 * An unbroken stretch of one conversation's log, never longer than `MOST_HELD`.
 * Positions have gaps, so a lost event cannot be noticed: messages come only from `history`.
 */
export class Transcript {
  readonly stretch = signal<Stretch | undefined>(undefined);
  readonly error = signal<unknown>(undefined);
  /** Whether the reader is at the end. If not, new messages must not push out the ones being read. */
  readonly following = signal(true);
  /** The position of the customer's latest message, which paging back does not lower. */
  readonly lastAsked = signal(0);
  private last = Promise.resolve();

  constructor(
    private readonly link: Link,
    private readonly sessionId: string,
  ) {}

  readonly catchUp = oneAtATime(() =>
    this.change(async (held) => {
      if (!held) return this.newest();
      if (held.newer) return held;
      const page = await this.page({ after: held.messages.at(-1)?.position ?? 0 });
      if (!page.messages.length) return held;
      if (this.following.peek()) return page.more ? this.newest() : extended(held, page.messages, false);
      const fits = held.messages.length + page.messages.length <= MOST_HELD;
      return fits ? extended(held, page.messages, page.more) : { ...held, newer: true };
    }),
  );

  /** Reads the end again, which also brings ratings given since. A reader further up keeps their place. */
  refresh(): Promise<void> {
    return this.following.peek() ? this.change(() => this.newest()) : this.catchUp();
  }

  /** Reads one message again, whose delivery has changed. Events from several workers may come out of order. */
  reread(position: number): Promise<void> {
    return this.change(async (held) => {
      if (!held?.messages.some((message) => message.position === position)) return held;
      const [fresh] = (await this.page({ after: position - 1, limit: 1 })).messages;
      return { ...held, messages: held.messages.map((old) => (old.position === fresh?.position ? fresh : old)) };
    });
  }

  async jumpToEnd(): Promise<void> {
    if (this.stretch.peek()?.newer) await this.change(() => this.newest());
    this.following.value = true;
    await this.catchUp();
  }

  loadOlder(): Promise<void> {
    const before = this.stretch.peek()?.messages[0]?.position;
    return this.change(async (held) => {
      if (!held?.older || held.messages[0]?.position !== before) return held;
      const page = await this.page({ before });
      const all = [...page.messages, ...held.messages];
      return { messages: all.slice(0, MOST_HELD), older: page.more, newer: held.newer || all.length > MOST_HELD };
    });
  }

  loadNewer(): Promise<void> {
    const after = this.stretch.peek()?.messages.at(-1)?.position;
    return this.change(async (held) => {
      if (!held?.newer || held.messages.at(-1)?.position !== after) return held;
      const page = await this.page({ after });
      return extended(held, page.messages, page.more);
    });
  }

  private page(where: Omit<Wanted, "session_id">) {
    return this.link.call("history", { session_id: this.sessionId, limit: PAGE, ...where });
  }

  private async newest(): Promise<Stretch> {
    const { messages, more } = await this.page({});
    return { messages, older: more, newer: false };
  }

  /** Each change starts from the result of the one before. */
  private change(step: (held: Stretch | undefined) => Promise<Stretch | undefined>): Promise<void> {
    return (this.last = this.last.then(async () => {
      try {
        const stretch = await step(this.stretch.peek());
        const asked = stretch?.messages.findLast((message) => message.role === "customer");
        this.lastAsked.value = Math.max(this.lastAsked.peek(), asked?.position ?? 0);
        this.stretch.value = stretch;
        this.error.value = undefined;
      } catch (error) {
        this.error.value = error;
      }
    }));
  }
}

function extended(held: Stretch, added: StaffMessage[], newer: boolean): Stretch {
  const all = [...held.messages, ...added];
  return { messages: all.slice(-MOST_HELD), older: held.older || all.length > MOST_HELD, newer };
}
