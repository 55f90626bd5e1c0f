import { type Ack, refusal } from "../../core/calls";
import type * as wire from "../../core/wire";
import type { Host, Visitor } from "../host";
import { hasSpoken } from "../loader/visitors";
import type { Shelf } from "../shelf";
import { sweepBlobs } from "./blobs";
import { pageContext } from "./context";
import { Link } from "./link";
import { isSpoken, Outbox, type Outgoing } from "./outbox";
import { PAGE_SIZE, Timeline } from "./timeline";
import type { Transcript } from "./transcript";
import { Uploads } from "./uploads";

// In case the event that ends it is lost.
const TYPING_LASTS_MS = 15_000;
const TYPING_EVERY_MS = 3000;

/** One visitor's chat: everything that the panel shows, and everything that it can do. */
export class Conversation {
  readonly visitor: Visitor;
  readonly shelf: Shelf;
  readonly outbox: Outbox;
  readonly uploads: Uploads;
  link?: Link;
  timeline: Timeline;
  status: wire.Status = { status: "bot" };
  /** Files in the composer. They are here so that closing the panel does not lose them. */
  picked: File[] = [];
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
    readonly changed: () => void,
  ) {
    this.visitor = host.visitor;
    this.shelf = host.shelf.of(host.visitor.user);
    this.outbox = new Outbox(
      this.shelf.within(host.preview ? "preview" : "outbox"),
      (item) => this.deliver(item),
      changed,
    );
    this.uploads = new Uploads(host, changed);
    this.timeline = new Timeline(this.shelf, this.call, false);
  }

  get transcript(): Transcript {
    return this.timeline.transcript;
  }

  /** Up to this seq, messages were there before this page joined. */
  get newsAfter(): number {
    return this.timeline.session?.seq ?? 0;
  }

  get online(): boolean {
    return this.link?.state === "online";
  }

  get withBot(): boolean {
    return this.status.status === "bot" || this.status.status === "closed";
  }

  /** Who is writing. The bot counts from the moment of sending, with no wait for the server to say so. */
  get writer(): "bot" | "agent" | undefined {
    if (!this.online) return undefined;
    if (!this.withBot) return this.peerTyping && this.status.status === "agent" ? "agent" : undefined;
    const sending = this.outbox.moving[0]?.event === "send" && !this.uploads.current;
    const owed = this.status.status === "bot" && (this.transcript.unanswered ?? 0) > this.settledThrough;
    return sending || owed || this.peerTyping ? "bot" : undefined;
  }

  /** Follows the host. A visitor who has only looked at the launcher costs the server nothing. */
  update(): void {
    if (this.host.preview) return;
    const question = this.host.question?.trim();
    this.host.question = undefined;
    if (question && !this.outbox.items.some(({ text }) => text === question)) this.say(question);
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
    this.uploads.current?.abort.abort();
    this.outbox.items = [];
    clearTimeout(this.peerTyping);
  }

  say(text: string, files: File[] = []): void {
    this.noteTyping(false);
    if (!this.host.preview) this.act({ event: "send", text, files: files.map((file) => this.uploads.keep(file)) });
  }

  /** The customer deletes an unsent message, or the server has shown it. */
  drop(clientId: string): void {
    const item = this.outbox.items.find((one) => one.client_id === clientId);
    this.outbox.remove(clientId);
    if (item?.files?.length) {
      this.uploads.forget(item);
      void sweepBlobs(this.host.shelf);
    }
    if (item?.failure) this.outbox.resume();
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

  noteClick(seq: number, product_id: string): void {
    void this.call("click", { seq, product_id });
  }

  async loadOlder(): Promise<boolean> {
    const loaded = await this.timeline.loadOlder();
    this.changed();
    return loaded;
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

  private act(action: Pick<Outgoing, "event" | "text" | "contact" | "files">): void {
    if (this.host.preview) return;
    this.shelf.set("spoke", true);
    this.outbox.add(action);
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
      resume: (id) => ({
        ...(id && id === this.timeline.session?.session_id ? { after: this.transcript.through } : { tail: PAGE_SIZE }),
        // What was read offline, or as a guest.
        read: id && this.visitor.user ? this.shelf.get<number>("seen") : undefined,
      }),
      changed: this.changed,
      on: {
        session: (session) => void this.begin(session),
        message: (message) => this.receive(message),
        other_message: (message) => this.receiveOther(message),
        status: (status) => this.setStatus(status),
        head: (head) => this.reach(head),
        typing: ({ on }) => this.setPeerTyping(on),
        read: (mark) => {
          this.timeline.noteRead(mark);
          this.changed();
        },
      },
    });
  }

  private async begin(session: wire.Session): Promise<void> {
    // A seq that went backwards means a server restored from a backup.
    if (session.session_id !== this.timeline.session?.session_id || session.seq < this.transcript.through) {
      this.timeline = new Timeline(this.shelf, this.call, !!this.visitor.user, session);
      this.settledThrough = 0;
    }
    this.timeline.noteRead({ session_id: session.session_id, seq: session.read });
    if (session.seq) this.shelf.set("spoke", true);
    this.sentContext = "";
    this.setStatus(session);
    this.outbox.restore();
    this.update();
    await this.timeline.loadOthers();
    // The conversation that it was stored in has been merged into this one, so sending it again would double it.
    for (const { session_id, client_id } of this.timeline.messages) if (session_id && client_id) this.drop(client_id);
    if (!this.closed) this.outbox.resume();
    this.changed();
  }

  private receiveOther(message: wire.OtherMessage): void {
    if (message.session_id === this.timeline.session?.session_id) return;
    this.timeline.addOthers([message]);
    // An earlier chat has come alive. The server picks the one to carry on when it lets a customer in.
    if (message.channel === "web") this.link?.reconnect();
    this.changed();
  }

  private receive(message: wire.Message): void {
    if (!this.timeline.session) return;
    for (const { seq, role, kind, text, client_id } of this.transcript.add(message)) {
      if (role === "customer" && client_id) this.drop(client_id);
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

  private setStatus({ status, position, agent_name, left_message }: wire.Status): void {
    const next = { status, position, agent_name, left_message };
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
    const { event, client_id, text, contact, files = [] } = item;
    for (const file of files.filter(({ uploaded }) => !uploaded)) {
      const ack = await this.uploads.send(file, session);
      this.outbox.save(item);
      if (!this.outbox.items.includes(item)) return refusal("deleted");
      // While the socket lives nothing would prompt another try, so the customer is offered one.
      if (!ack.ok) return ack.error.code === "offline" && this.online ? refusal("upload_failed") : ack;
    }
    // First, so that the turn knows the page's order.
    await this.sendContext();
    const attachment_ids = files.length ? files.map(({ uploaded }) => uploaded!.id) : undefined;
    const payload = { client_id, text, contact, attachment_ids, image_id: item.image?.id };
    const ack: Ack<{ seq?: number }> = await this.call(event, payload);
    // The uploads have expired, or were for a conversation that has been merged into this one.
    if (!ack.ok && ack.error.code === "not_found") for (const file of files) file.uploaded = undefined;
    // Its `message` event came long ago, on a page that has since been reloaded.
    if (ack.ok && ack.seq && ack.seq <= this.transcript.through) this.drop(client_id);
    return ack;
  }
}
