import { computed, signal } from "@preact/signals";
import type { Reminder, Snapshot, TicketChanged, TicketForms } from "../../core/wire";
import { api } from "../http";
import { flowLabels, labelSource } from "../text/names";

// On a busy desk, tickets change faster than a list is worth fetching.
const GATHER_MS = 700;

/** What the desk knows of tickets, besides their reviews. */
export class TicketNews {
  readonly forms = signal<TicketForms | undefined>(undefined);
  readonly reminders = signal<Reminder[]>([]);
  /** The ids of one's own tickets that need their next step. */
  readonly toFollowUp = signal<string[]>([]);
  readonly wanting = computed(
    () => new Set([...this.toFollowUp.value, ...this.reminders.value.map(({ ticket_id }) => ticket_id)]).size,
  );
  /** Rises when any ticket may have changed. */
  readonly changes = signal(0);
  private gathering?: number;

  start({ reminders = [], to_follow_up = [] }: Snapshot): void {
    this.reminders.value = reminders;
    this.toFollowUp.value = to_follow_up;
    this.refresh();
    // The next snapshot tries again.
    labelSource.reload = () => void this.loadForms().catch(() => undefined);
    labelSource.reload();
  }

  async loadForms(): Promise<TicketForms> {
    const forms = await api.get<TicketForms>("ticket-forms");
    if (JSON.stringify(forms) !== JSON.stringify(this.forms.peek())) {
      this.forms.value = forms;
      flowLabels.value = forms.labels;
    }
    return forms;
  }

  changed({ ticket_id, reminds, followed_up_by }: TicketChanged, myId: string | undefined): void {
    if (reminds !== myId) this.forget(ticket_id);
    const others = this.toFollowUp.value.filter((id) => id !== ticket_id);
    this.toFollowUp.value = myId && followed_up_by === myId ? [...others, ticket_id] : others;
    this.gathering ??= setTimeout(() => this.refresh(), GATHER_MS);
  }

  remind(reminder: Reminder): void {
    this.forget(reminder.ticket_id);
    this.reminders.value = [...this.reminders.value, reminder];
  }

  refresh(): void {
    clearTimeout(this.gathering);
    this.gathering = undefined;
    this.changes.value++;
  }

  private forget(ticketId: string): void {
    const left = this.reminders.value.filter((reminder) => reminder.ticket_id !== ticketId);
    if (left.length < this.reminders.value.length) this.reminders.value = left;
  }
}
