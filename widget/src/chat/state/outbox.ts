import { type Ack, newClientId } from "../../core/calls";
import type * as wire from "../../core/wire";
import type { Shelf } from "../shelf";

export interface Outgoing {
  event: "send" | "leave_message" | "handoff" | "leave_queue";
  client_id: string;
  /** Milliseconds, by this browser's clock. */
  at: number;
  text: string;
  contact?: string;
  image?: wire.Image;
  /** Set once the server has stored it. */
  seq?: number;
  /** The server's reason for refusing it. */
  failure?: string;
}

// Past this, the customer has moved on, and decides whether it still goes.
const STALE_AFTER_MS = 24 * 3600_000;

export const isSpoken = (item: Outgoing) => item.event === "send" || item.event === "leave_message";

/** What the customer did that the transcript does not show yet. It goes in order, and outlives a reload. */
export class Outbox {
  items: Outgoing[] = [];
  /** Pictures by `client_id`, kept so that the sender's own copy need not be fetched. */
  readonly files = new Map<string, Blob>();
  private flushing = false;

  constructor(
    private readonly shelf: Shelf,
    private readonly deliver: (item: Outgoing) => Promise<Ack<{ seq?: number }>>,
    private readonly changed: () => void,
  ) {
    this.restore();
  }

  /** Takes up what a closed or reloaded tab left. If a live tab sends it too, the server keeps one. */
  restore(): void {
    for (const key of this.shelf.keys()) {
      const item = this.shelf.get<Outgoing>(key);
      if (!item || this.items.some((known) => known.client_id === key)) continue;
      if (Date.now() - item.at > STALE_AFTER_MS) item.failure = "stale";
      if (item.failure && !isSpoken(item)) this.shelf.set(key, undefined);
      else this.items.push(item);
    }
    this.items.sort((a, b) => a.at - b.at);
  }

  add(action: Pick<Outgoing, "event" | "text" | "contact">, file?: Blob): void {
    const at = Math.max(Date.now(), ...this.items.map((earlier) => earlier.at + 1));
    const item = { ...action, client_id: newClientId(), at };
    if (file) this.files.set(item.client_id, file);
    this.items.push(item);
    this.save(item);
    void this.flush();
  }

  retry(item: Outgoing): void {
    this.save(Object.assign(item, { failure: undefined, at: Date.now() }));
    void this.flush();
  }

  remove(clientId: string): void {
    this.items = this.items.filter((item) => item.client_id !== clientId);
    this.shelf.set(clientId, undefined);
    this.changed();
  }

  async flush(): Promise<void> {
    if (this.flushing) return;
    this.flushing = true;
    for (let item; (item = this.items.find((next) => !next.failure && !next.seq));) {
      const ack = await this.deliver(item);
      if (!this.items.includes(item)) continue;
      if (!ack.ok && (ack.error.code === "offline" || ack.error.code === "timeout")) break;
      if (ack.ok && !ack.seq) this.remove(item.client_id);
      else this.save(Object.assign(item, ack.ok ? { seq: ack.seq } : { failure: ack.error.code }));
    }
    this.flushing = false;
  }

  private save(item: Outgoing): void {
    // A picture's bytes do not fit in storage, so its message is kept only once they are uploaded.
    const keep = !item.seq && (item.image ?? !this.files.has(item.client_id));
    this.shelf.set(item.client_id, keep ? item : undefined);
    this.changed();
  }
}
