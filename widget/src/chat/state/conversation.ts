import { type Ack, refusal } from "../../core/calls";
import { uploadImage } from "../../core/images";
import type * as wire from "../../core/wire";
import type { Host, Visitor } from "../host";
import { hasSpoken } from "../loader/visitors";
import type { Shelf } from "../shelf";
import { pageContext } from "./context";
import { Link } from "./link";
import { isSpoken, Outbox, type Outgoing } from "./outbox";
import { shrink } from "./shrink";
import { Transcript } from "./transcript";

const PAGE_SIZE = 40;
// In case the event that ends it is lost.
const TYPING_LASTS_MS = 15_000;
const TYPING_EVERY_MS = 3000;

/** One visitor's chat: everything that the panel shows, and everything that it can do. */
export class Conversation {
  readonly visitor: Visitor;
  readonly shelf: Shelf;
  readonly outbox: Outbox;
  link?: Link;
  transcript = new Transcript();
  status: wire.Status = { status: "bot" };
  /** Up to this seq, messages were there before this page joined. */
  newsAfter = 0;
  private sessionId?: string;
  private syncing = false;
  private peerTyping?: number;
  private typedAt = 0;
  private sentContext = "";
  private contextStored: Promise<unknown> = Promise.resolve();
  /** Messages up to here were meant for a person, so the bot owes them no reply. */
  private settledThrough = 0;
  private closed = false;

  constructor(
    readonly host: Host,
    private readonly changed: () => void,
  ) {
    this.visitor = host.visitor;
    this.shelf = host.shelf.of(host.visitor.user);
    this.outbox = new Outbox(
      this.shelf.within(host.preview ? "preview" : "outbox"),
      (item) => this.deliver(item),
      changed,
    );
  }

  get online(): boolean {
    return this.link?.state === "online";
  }

  get withBot(): boolean {
    return this.status.status === "bot" || this.status.status === "closed";
  }

  get unread(): wire.Message[] {
    const seen = this.shelf.get<number>("seen") ?? 0;
    return this.transcript.messages.filter((message) => message.seq > seen && message.role !== "customer");
  }

  /** Who is writing. The bot counts from the moment of sending, with no wait for the server to say so. */
  get writer(): "bot" | "agent" | undefined {
    if (!this.online) return undefined;
    if (!this.withBot) return this.peerTyping && this.status.status === "agent" ? "agent" : undefined;
    const sending = this.outbox.items.some((item) => item.event === "send" && !item.failure);
    const owed = this.status.status === "bot" && (this.transcript.unanswered ?? 0) > this.settledThrough;
    return sending || owed || this.peerTyping ? "bot" : undefined;
  }

  /** Follows the host. A visitor who has only looked at the launcher costs the server nothing. */
  update(): void {
    if (this.host.preview) return;
    if (this.host.open || hasSpoken(this.shelf)) this.link ??= this.connect();
    if (this.link?.canIdentify) this.link.reconnect();
    if (this.online && this.host.open) void this.sendContext();
  }

  /** The tab is in front again. A phone may have frozen its socket, and another tab has sent its own context. */
  wake(): void {
    this.sentContext = "";
    if (this.online) void this.sync();
    else this.link?.reconnect();
  }

  close(): void {
    this.closed = true;
    this.link?.close();
    this.outbox.items = [];
    clearTimeout(this.peerTyping);
  }

  markRead(): void {
    if (this.transcript.through > (this.shelf.get<number>("seen") ?? 0))
      this.shelf.set("seen", this.transcript.through);
  }

  say(text: string, file?: Blob): void {
    this.noteTyping(false);
    this.act({ event: "send", text }, file);
  }

  leaveMessage(text: string, contact: string): void {
    this.act({ event: "leave_message", text, contact });
  }

  /** Pressing again while it is on its way adds nothing. */
  request(event: "handoff" | "leave_queue"): void {
    if (this.outbox.items.some((item) => item.event === event && !item.failure)) return;
    for (const failed of this.outbox.items.filter((item) => !isSpoken(item) && item.failure))
      this.outbox.remove(failed.client_id);
    this.act({ event, text: "" });
  }

  noteTyping(on: boolean): void {
    const due = on ? Date.now() - this.typedAt > TYPING_EVERY_MS : this.typedAt > 0;
    if (!due || this.status.status !== "agent") return;
    this.typedAt = on ? Date.now() : 0;
    void this.call("typing", { on });
  }

  async loadOlder(): Promise<boolean> {
    const transcript = this.transcript;
    const ack = await this.call("history", { before: transcript.messages[0]?.seq, limit: PAGE_SIZE });
    if (ack.ok) transcript.addOlder(ack.messages);
    this.changed();
    return ack.ok;
  }

  async giveFeedback(seq: number, helpful: boolean): Promise<boolean> {
    return this.amendIf(await this.call("feedback", { seq, helpful }), seq, { helpful });
  }

  async rate(seq: number, score: number, comment: string): Promise<boolean> {
    return this.amendIf(await this.call("rate", { seq, score, comment }), seq, { score });
  }

  private amendIf(ack: Ack<object>, seq: number, change: Partial<wire.Message>): boolean {
    if (ack.ok) this.transcript.amend(seq, change);
    this.changed();
    return ack.ok;
  }

  private act(action: Pick<Outgoing, "event" | "text" | "contact">, file?: Blob): void {
    if (this.host.preview) return;
    this.shelf.set("spoke", true);
    this.outbox.add(action, file);
  }

  private readonly call: Link["call"] = async (event, payload) => {
    const link = this.link;
    if (link?.state !== "online" || this.closed) return refusal("offline");
    const ack = await link.call(event, payload);
    // Silence on a socket that looks open means that it is not.
    if (!ack.ok && ack.error.code === "timeout" && this.online && !this.closed) link.reconnect();
    return ack;
  };

  private connect(): Link {
    return new Link(this.host, this.visitor, this.shelf, {
      resume: (id) => (id && id === this.sessionId ? { after: this.transcript.through } : { tail: PAGE_SIZE }),
      session: (session) => this.begin(session),
      message: (message) => this.receive(message),
      status: (status) => this.setStatus(status),
      head: (head) => this.reach(head),
      typing: ({ on }) => this.setPeerTyping(on),
      changed: this.changed,
    });
  }

  private begin(session: wire.Session): void {
    // A seq that went backwards means a server restored from a backup.
    if (session.session_id !== this.sessionId || session.seq < this.transcript.through) {
      this.sessionId = session.session_id;
      this.transcript = new Transcript(Math.max(0, session.seq - PAGE_SIZE));
      this.newsAfter = session.seq;
      this.settledThrough = 0;
    }
    if (session.seq) this.shelf.set("spoke", true);
    this.sentContext = "";
    this.setStatus(session);
    this.outbox.restore();
    this.update();
    void this.outbox.flush();
  }

  private receive(message: wire.Message): void {
    if (!this.sessionId) return;
    for (const { seq, role, kind, text, client_id } of this.transcript.add(message)) {
      if (role === "customer" && client_id) this.outbox.remove(client_id);
      if (role !== "customer") this.setPeerTyping(false);
      if (seq > this.newsAfter) this.host.emit("message", { seq, role, kind, text });
    }
    if (this.transcript.hasGap) void this.sync();
    this.changed();
  }

  private reach(head: wire.Head): void {
    this.setStatus(head);
    if (head.seq > this.transcript.through) void this.sync();
    void this.outbox.flush();
  }

  private async sync(): Promise<void> {
    if (this.syncing) return;
    this.syncing = true;
    const after = this.transcript.through;
    const ack = await this.call("sync", { after });
    this.syncing = false;
    if (!ack.ok) return;
    this.setStatus(ack);
    const behind = this.transcript.hasGap || ack.seq > this.transcript.through;
    if (behind && this.transcript.through > after) await this.sync();
  }

  private setStatus({ status, position, agent_name }: wire.Status): void {
    const next = { status, position, agent_name };
    if (!this.withBot) this.settledThrough = this.transcript.through;
    if (status !== this.status.status) this.setPeerTyping(false);
    if (JSON.stringify(next) !== JSON.stringify(this.status)) this.host.emit("status", { ...next });
    this.status = next;
    this.changed();
  }

  private setPeerTyping(on: boolean): void {
    clearTimeout(this.peerTyping);
    this.peerTyping = on ? setTimeout(() => this.setPeerTyping(false), TYPING_LASTS_MS) : undefined;
    this.changed();
  }

  private sendContext(): Promise<unknown> {
    const context = pageContext(this.host);
    if (JSON.stringify(context) !== this.sentContext) {
      this.sentContext = JSON.stringify(context);
      this.contextStored = this.call("context", context);
    }
    return this.contextStored;
  }

  private async deliver(item: Outgoing): Promise<Ack<{ seq?: number }>> {
    const session = this.link?.session;
    if (!session || !this.online) return refusal("offline");
    const { event, client_id, text, contact } = item;
    const file = this.outbox.files.get(client_id);
    if (file && !item.image) {
      const small = await shrink(file, session.max_upload_bytes);
      if (small.size > session.max_upload_bytes) return refusal("too_large");
      const uploaded = await uploadImage(this.host.base, session.token, small);
      // While the socket lives nothing would prompt another try, and later messages would wait behind this one.
      if (!uploaded.ok) return uploaded.error.code === "offline" && this.online ? refusal("upload_failed") : uploaded;
      item.image = { id: uploaded.id, width: uploaded.width, height: uploaded.height };
    }
    // First, so that the turn knows the page's order.
    await this.sendContext();
    const ack: Ack<{ seq?: number }> = await this.call(event, { client_id, text, contact, image_id: item.image?.id });
    // Its `message` event came long ago, on a page that has since been reloaded.
    if (ack.ok && ack.seq && ack.seq <= this.transcript.through) this.outbox.remove(client_id);
    return ack;
  }
}
