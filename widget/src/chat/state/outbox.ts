import { type Ack, newClientId } from "../../core/calls";
import type * as wire from "../../core/wire";
import type { Shelf } from "../shelf";

export interface OutgoingFile {
  /** Of its bytes, which are kept apart. */
  key: string;
  name: string;
  type: string;
  size: number;
  uploaded?: Pick<wire.Attachment, "id">;
  /** Why it can never be sent: the server's words, or a code. */
  refused?: string;
}

export interface Outgoing {
  event: "send" | "leave_message" | "handoff" | "leave_queue";
  client_id: string;
  /** Milliseconds, by this browser's clock. */
  at: number;
  text: string;
  contact?: string;
  files?: OutgoingFile[];
  /** A picture that release 0.1.0 uploaded and left unsent. */
  image?: wire.Image;
  /** Set once the server has stored it. */
  seq?: number;
  /** The server's reason for refusing it. */
  failure?: string;
}

// Past this, the customer has moved on, and decides whether it still goes.
const STALE_AFTER_MS = 24 * 3600_000;
// Sending these again would fail the same way.
const HOPELESS = ["too_long", "empty", "invalid", "file_refused", "blocked"];

export const canRetry = (item: Outgoing) => !!item.failure && !HOPELESS.includes(item.failure);
export const isSpoken = (item: Outgoing) => item.event === "send" || item.event === "leave_message";

/** What the customer did that the transcript does not show yet. It goes in order, and outlives a reload. */
export class Outbox {
  items: Outgoing[] = [];
  private flushing = false;

  constructor(
    private readonly shelf: Shelf,
    private readonly deliver: (item: Outgoing) => Promise<Ack<{ seq?: number }>>,
    private readonly changed: () => void,
  ) {
    this.restore();
  }

  /** A message that failed and may yet go. Those written after it wait, so that they cannot overtake it. */
  get stuck(): Outgoing | undefined {
    return this.items.find((item) => isSpoken(item) && canRetry(item) && item.failure !== "stale");
  }

  /** What is on its way into the transcript, in order. A button's press waits for no stuck message. */
  get moving(): Outgoing[] {
    const stuck = this.stuck;
    const held = stuck ? this.items.slice(this.items.indexOf(stuck)).filter(isSpoken) : [];
    return this.items.filter((item) => !item.failure && !held.includes(item));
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

  add(action: Pick<Outgoing, "event" | "text" | "contact" | "files">): void {
    const at = Math.max(Date.now(), ...this.items.map((earlier) => earlier.at + 1));
    const item = { ...action, client_id: newClientId(), at };
    this.items.push(item);
    this.save(item);
    this.resume();
  }

  /** Gives a stuck message another try. */
  resume(): void {
    const stuck = this.stuck;
    if (stuck) this.save(Object.assign(stuck, { failure: undefined }));
    void this.flush();
  }

  /** Files that were refused are left out. */
  retry(item: Outgoing): void {
    if (item.failure === "stale") item.at = Date.now();
    this.save(Object.assign(item, { failure: undefined, files: item.files?.filter((file) => !file.refused) }));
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
    for (let item; (item = this.moving.find((next) => !next.seq));) {
      const ack = await this.deliver(item);
      if (!this.items.includes(item)) continue;
      if (!ack.ok && (ack.error.code === "offline" || ack.error.code === "timeout")) break;
      if (ack.ok && !ack.seq) this.remove(item.client_id);
      else this.save(Object.assign(item, ack.ok ? { seq: ack.seq } : { failure: ack.error.code }));
    }
    this.flushing = false;
  }

  save(item: Outgoing): void {
    if (this.items.includes(item)) this.shelf.set(item.client_id, item.seq ? undefined : item);
    this.changed();
  }
}
