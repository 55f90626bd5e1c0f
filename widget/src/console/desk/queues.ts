import { batch, computed, signal } from "@preact/signals";
import type { Conversation, Deadline, Review, ReviewClosed, Roster, Snapshot, Staff } from "../../core/wire";

/** A message that was left keeps its place while its customer is back with the bot. */
export const isWaiting = (row: Conversation) => row.status === "queued" || (row.status === "bot" && row.left_message);
const waitingSince = (row: Conversation) => row.queued_at ?? row.updated_at;

function byPriorityThenWait(a: Conversation, b: Conversation): number {
  return b.priority - a.priority || waitingSince(a) - waitingSince(b) || a.session_id.localeCompare(b.session_id);
}

/** Customers who are owed a reply come first. */
function byNeedOfReply(a: Conversation, b: Conversation): number {
  if (a.unanswered_since === undefined || b.unanswered_since === undefined) {
    const owed = Number(b.unanswered_since !== undefined) - Number(a.unanswered_since !== undefined);
    return owed || b.updated_at - a.updated_at;
  }
  return b.priority - a.priority || a.unanswered_since - b.unanswered_since;
}

/** The desk as the last snapshot had it, brought forward by events. */
export class Queues {
  readonly me = signal<Staff | undefined>(undefined);
  readonly roster = signal<Roster>({ staff: [], teams: [] });
  /** By the server's clock, since an agent's may be minutes out. */
  readonly now = signal(0);
  // A row that has left the queues stays until the next snapshot, so that an older copy cannot bring it back.
  readonly rows = signal(new Map<string, Conversation>());
  /** Lists that no event keeps fresh are read again when it changes. */
  readonly erased = signal(new Set<string>());
  private readonly pauses = signal(new Map<string, Review>());
  private readonly deadlines = signal(new Map<string, Deadline>());
  /** By the id of their ticket or conversation, the soonest first. */
  private readonly deadlinesByWork = computed(() => {
    const found = new Map<string | undefined, Deadline[]>();
    for (const deadline of [...this.deadlines.value.values()].sort((a, b) => a.due_at - b.due_at)) {
      const id = deadline.ticket_id ?? deadline.session_id;
      found.set(id, [...(found.get(id) ?? []), deadline]);
    }
    return found;
  });
  private readonly overdueAfter = signal(Infinity);
  private skew = 0;
  private sinceAsked: (() => void)[] = [];

  readonly waiting = computed(() =>
    this.pressingFirst(this.where((row) => this.canTake(row)).sort(byPriorityThenWait)),
  );
  readonly mine = computed(() => this.pressingFirst(this.where((row) => this.isMine(row)).sort(byNeedOfReply)));
  readonly owed = computed(() => this.mine.value.filter((row) => row.unanswered_since !== undefined).length);
  readonly others = computed(() =>
    this.pressingFirst(
      this.where((row) => (row.status === "agent" ? !this.isMine(row) : isWaiting(row) && !this.canTake(row))).sort(
        byNeedOfReply,
      ),
    ),
  );
  /** Every review, the snoozed ones too. */
  readonly pending = computed(() =>
    this.pressingFirst([...this.pauses.value.values()].sort((a, b) => b.priority - a.priority || a.since - b.since)),
  );
  readonly reviews = computed(() => this.pending.value.filter((review) => review.snoozed_until === undefined));
  /** The teams that have somebody, or undefined while an account with no team serves them all. */
  readonly served = computed(() => {
    const enabled = this.roster.value.staff.filter((member) => !member.disabled);
    return enabled.every(({ teams }) => teams.length) ? new Set(enabled.flatMap(({ teams }) => teams)) : undefined;
  });

  /** Work that nobody serves is everybody's. */
  isUnserved(team: string | undefined): boolean {
    return Boolean(team && this.served.value?.has(team) === false);
  }

  isMine(row: Conversation): boolean {
    return row.status === "agent" && row.agent_id === this.me.value?.id;
  }

  canTake(row: Conversation): boolean {
    const teams = this.me.value?.teams ?? [];
    return isWaiting(row) && (!teams.length || !row.team || teams.includes(row.team) || this.isUnserved(row.team));
  }

  /** For how many seconds a person has owed this customer a word. */
  wait(row: Conversation): number | undefined {
    const since = isWaiting(row) ? waitingSince(row) : row.status === "agent" ? row.unanswered_since : undefined;
    return since === undefined ? undefined : this.now.value - since;
  }

  isOverdue(row: Conversation): boolean {
    // An SLA knows better than the one limit for everybody.
    if (this.deadlinesOf(row.session_id).some(({ target }) => target === "first_reply")) return false;
    return (this.wait(row) ?? -1) >= this.overdueAfter.value;
  }

  deadlinesOf(id: string): Deadline[] {
    return this.deadlinesByWork.value.get(id) ?? [];
  }

  /** The soonest deadline of this conversation or ticket that is near or missed. */
  pressing(id: string): Deadline | undefined {
    return this.deadlinesOf(id).find((deadline) => deadline.warn_at <= this.now.value);
  }

  staff(id: string | undefined): Staff | undefined {
    return this.roster.value.staff.find((member) => member.id === id);
  }

  load(member: Staff): number {
    return this.where((row) => row.status === "agent" && row.agent_id === member.id).length;
  }

  /** Whichever is newer, this copy or the one that events have brought. */
  newest(row: Conversation): Conversation {
    const known = this.rows.value.get(row.session_id);
    return known && known.revision >= row.revision ? known : row;
  }

  tick(): void {
    this.now.value = Date.now() / 1000 + this.skew;
  }

  /** Events from here on may be newer than the snapshot that is on its way, so they are played over it. */
  expectSnapshot(): void {
    this.sinceAsked = [];
  }

  start(snapshot: Snapshot): void {
    batch(() => {
      this.me.value = snapshot.me;
      this.roster.value = snapshot;
      this.rows.value = new Map(snapshot.conversations.map((row) => [row.session_id, row]));
      this.pauses.value = new Map(snapshot.reviews.map((review) => [review.ticket_id, review]));
      this.deadlines.value = new Map(snapshot.deadlines.map((deadline) => [deadline.id, deadline]));
      this.overdueAfter.value = snapshot.overdue_after_s;
      this.skew = snapshot.now - Date.now() / 1000;
      this.tick();
      for (const change of this.sinceAsked.splice(0)) change();
    });
  }

  rowChanged(row: Conversation): void {
    this.apply(() => {
      // An erasure closes it, and that news may come second.
      if (row.status === "closed" && this.erased.value.has(row.session_id) && !this.rows.value.has(row.session_id))
        return;
      if (this.newest(row) === row) this.rows.value = new Map(this.rows.value).set(row.session_id, row);
    });
  }

  forget(sessionIds: string[]): void {
    const kept = <T extends { session_id?: string }>(all: Map<string, T>) =>
      new Map([...all].filter(([, { session_id = "" }]) => !sessionIds.includes(session_id)));
    this.erased.value = new Set([...this.erased.value, ...sessionIds]);
    this.apply(() => {
      this.rows.value = kept(this.rows.value);
      this.pauses.value = kept(this.pauses.value);
      this.deadlines.value = kept(this.deadlines.value);
    });
  }

  reviewOpened(review: Review): void {
    this.apply(() => (this.pauses.value = new Map(this.pauses.value).set(review.ticket_id, review)));
  }

  reviewClosed({ ticket_id, pause_id }: ReviewClosed): void {
    this.apply(() => {
      const left = new Map(this.pauses.value);
      if (left.get(ticket_id)?.pause_id === pause_id && left.delete(ticket_id)) this.pauses.value = left;
    });
  }

  deadlineChanged(deadline: Deadline): void {
    this.apply(() => {
      const running = new Map(this.deadlines.value).set(deadline.id, deadline);
      if (!deadline.running) running.delete(deadline.id);
      this.deadlines.value = running;
    });
  }

  rosterChanged(roster: Roster): void {
    this.apply(() => {
      this.roster.value = roster;
      this.me.value = this.staff(this.me.value?.id) ?? this.me.value;
    });
  }

  private apply(change: () => void): void {
    this.sinceAsked.push(change);
    batch(change);
  }

  /** The rest keep their order. */
  private pressingFirst<T extends Conversation | Review>(items: T[]): T[] {
    const due = (item: T) => this.pressing("ticket_id" in item ? item.ticket_id : item.session_id)?.due_at ?? Infinity;
    return items.sort((a, b) => due(a) - due(b) || 0);
  }

  private where(wanted: (row: Conversation) => boolean): Conversation[] {
    return [...this.rows.value.values()].filter(wanted);
  }
}
