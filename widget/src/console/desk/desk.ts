import { batch, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { DeliveryChanged, FileLimits, Review, Roster, Snapshot, Staff, StaffMessage } from "../../core/wire";
import { w } from "../channels/words";
import { explain, hasCode } from "../failure";
import { currentQueue } from "../inbox/places";
import { go, href } from "../route";
import { t } from "../text/catalogue";
import { customerName } from "../text/names";
import { toast } from "../ui/Toasts";
import { alertToDeadline, alertToMessage, watchForWork } from "./alerts";
import { Assist } from "./assist";
import { Drafts, heldInDrafts } from "./drafts";
import { Link } from "./link";
import { oneAtATime } from "./oneAtATime";
import { Opened } from "./opened";
import { heldInOutboxes, Outbox } from "./outbox";
import { Queues } from "./queues";
import { TicketNews } from "./tickets";
import { Uploads } from "./uploads";

const SYNC_MS = 30_000;
const TICK_MS = 5000;
const ASKED_AT_ONCE = 1000;

/** All that one sign-in knows. Signing out drops it whole, so the next user of the browser sees none of it. */
export class Desk {
  readonly link: Link;
  readonly queues = new Queues();
  readonly tickets = new TicketNews();
  readonly opened = signal<Opened | undefined>(undefined);
  /** Counts snapshots. Whatever events do not keep fresh is loaded again when it rises. */
  readonly epoch = signal(0);
  // These belong to an account, and the first snapshot says which.
  drafts!: Drafts;
  assist!: Assist;
  outbox!: Outbox;
  uploads!: Uploads;
  fileLimits!: FileLimits;
  readonly wrapUpReasons = signal<string[]>([]);
  /** The conversation last claimed from this page, whose arrival is no news. */
  claimed?: string;
  private readonly ended = new AbortController();

  constructor(readonly token: string) {
    this.link = new Link(token);
    this.link.listen({
      snapshot: (snapshot) => this.start(snapshot),
      roster: (roster) => this.staffChanged(roster),
      message: (message) => this.heard(message),
      delivery: (change) => this.deliveryChanged(change),
      typing: ({ session_id, on }) => this.ifOpen(session_id)?.setTyping(on),
      conversation: (row) => {
        this.queues.rowChanged(row);
        this.touched(row.session_id);
      },
      erased: ({ session_ids }) => this.forget(session_ids),
      deadline: (deadline) => this.queues.deadlineChanged(deadline),
      deadline_passed: (passed) => {
        this.queues.tick();
        alertToDeadline(this, passed);
      },
      ticket: ({ session_id }) => session_id && this.touched(session_id),
      ticket_changed: (change) => this.tickets.changed(change, this.queues.me.peek()?.id),
      reminder: (reminder) => this.tickets.remind(reminder),
      review: (review) => this.toDecide(review),
      review_changed: (review) => this.toDecide(review),
      review_closed: (review) => {
        this.queues.reviewClosed(review);
        this.touched(review.session_id);
      },
    });
    const untilEnded = { signal: this.ended.signal };
    const timers = [setInterval(() => void this.sync(), SYNC_MS), setInterval(() => this.queues.tick(), TICK_MS)];
    const stopWatching = this.link.state.subscribe((state) => state === "offline" && this.queues.expectSnapshot());
    this.ended.signal.addEventListener("abort", () => {
      timers.forEach(clearInterval);
      stopWatching();
      this.link.close();
    });
    addEventListener("online", () => void this.sync(), untilEnded);
    document.addEventListener("visibilitychange", () => document.hidden || void this.sync(), untilEnded);
  }

  /** Known once `epoch` is above 0, and no page is drawn before that. */
  get me(): Staff {
    return this.queues.me.value!;
  }

  readonly sync = oneAtATime(async () => {
    this.queues.expectSnapshot();
    try {
      this.start(await this.link.call("sync", {}));
    } catch (error) {
      if (hasCode(error, "offline", "timeout") && !this.ended.signal.aborted) this.link.reconnect();
    }
  });

  // The server follows the conversation that it opened last, so two calls must not race.
  readonly reopen = oneAtATime(async () => this.opened.peek()?.load());

  open(sessionId: string | undefined): void {
    if (sessionId === this.opened.peek()?.id) return;
    this.opened.value = sessionId === undefined ? undefined : new Opened(sessionId, this.link, this.queues);
    void this.reopen();
  }

  /** Shows what an action has changed, without counting on its event. */
  async settle(sessionId: string): Promise<void> {
    await this.reopen();
    const row = this.ifOpen(sessionId)?.row.peek();
    if (row) this.queues.rowChanged(row);
  }

  close(): void {
    this.ended.abort();
  }

  private start(snapshot: Snapshot): void {
    const first = this.epoch.peek() === 0;
    if (first) this.adopt(snapshot.me.id);
    this.fileLimits = snapshot;
    this.wrapUpReasons.value = snapshot.wrap_up_reasons ?? [];
    batch(() => {
      this.queues.start(snapshot);
      this.tickets.start(snapshot);
      this.assist.available.value = snapshot.assists ?? false;
      this.epoch.value++;
    });
    if (first) this.ended.signal.addEventListener("abort", watchForWork(this));
    void this.opened.peek()?.transcript.refresh();
    void this.reopen();
    void this.outbox.flush();
    // The next snapshot asks again.
    this.forgetErasedMeanwhile().catch(() => undefined);
  }

  /** Leaves nothing of these conversations on the screen or in the browser. */
  forget(sessionIds: string[]): void {
    const open = this.opened.peek()?.id;
    batch(() => {
      this.queues.forget(sessionIds);
      if (open && sessionIds.includes(open)) {
        this.open(undefined);
        go(href("inbox", currentQueue()), { replace: true });
        toast(t.wasErased);
      }
      this.tickets.refresh();
    });
    if (!this.epoch.peek()) return;
    for (const id of sessionIds) {
      this.uploads.cancelAll(id);
      this.assist.dismiss(id);
      this.drafts.discard(id);
      this.outbox.discardAll(id);
    }
  }

  /** For an erasure that this page did not hear of. */
  private async forgetErasedMeanwhile(): Promise<void> {
    const held = new Set([this.opened.peek()?.row.peek()?.session_id ?? [], heldInDrafts(), heldInOutboxes()].flat());
    if (!held.size) return;
    const { session_ids } = await this.link.call("which_erased", { session_ids: [...held].slice(0, ASKED_AT_ONCE) });
    if (session_ids.length) this.forget(session_ids);
  }

  private adopt(staffId: string): void {
    this.drafts = new Drafts(staffId);
    this.assist = new Assist(this.drafts);
    this.uploads = new Uploads(this.token, this.drafts);
    this.ended.signal.addEventListener("abort", () => this.uploads.cancelAll());
    this.outbox = new Outbox(
      staffId,
      this.link,
      async ({ session_id }) => this.ifOpen(session_id)?.transcript.catchUp(),
      ({ session_id }, error) => this.ifOpen(session_id) ?? toast(t.notSentBecause(explain(error)), "bad"),
    );
  }

  private heard(message: StaffMessage): void {
    alertToMessage(this, message);
    const opened = this.ifOpen(message.session_id);
    if (message.role === "customer") opened?.setTyping(false);
    void opened?.transcript.catchUp();
    // A turn may have named an order, which has no event of its own.
    if (message.role === "bot" || message.kind === "ticket") this.touched(message.session_id);
  }

  /** The reviews of a team that has lost its last member, or gained its first, change hands. */
  private staffChanged(roster: Roster): void {
    const served = () => [...(this.queues.served.peek() ?? [])].sort().join("\n");
    const before = served();
    this.queues.rosterChanged(roster);
    if (this.epoch.peek() && served() !== before) void this.sync();
  }

  private deliveryChanged({ session_id, position, delivery }: DeliveryChanged): void {
    const opened = this.ifOpen(session_id);
    const row = this.queues.rows.peek().get(session_id);
    if (opened) void opened.transcript.reread(position);
    else if (delivery.state === "refused" && row && this.queues.isMine(row))
      toast(w.replyRefused(customerName(row)), "bad");
  }

  private toDecide(review: Review): void {
    this.queues.reviewOpened(review);
    this.touched(review.session_id);
  }

  private touched(sessionId: string): void {
    if (this.ifOpen(sessionId)) void this.reopen();
  }

  private ifOpen(sessionId: string): Opened | undefined {
    const opened = this.opened.peek();
    return opened?.id === sessionId ? opened : undefined;
  }
}

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): Desk {
  return useContext(DeskContext)!;
}
