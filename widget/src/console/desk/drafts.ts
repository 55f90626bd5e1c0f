import { signal } from "@preact/signals";
import { keysUnder, recall, remember } from "../storage";

export type Mode = "reply" | "note";

/** A reply and a note are kept apart, so that switching between them cannot send a note to the customer. */
export interface Draft {
  mode: Mode;
  reply: string;
  note: string;
  /** An uploaded image and the mode that it was added in. */
  image?: { id: string; mode: Mode };
}

const BLANK: Draft = { mode: "reply", reply: "", note: "" };

/** What one account has typed and not sent, by conversation. */
export class Drafts {
  private readonly all = signal(new Map<string, Draft>());
  private readonly prefix: string;

  constructor(staffId: string) {
    this.prefix = `draft:${staffId}:`;
    this.all.value = new Map(
      keysUnder(this.prefix).map((key) => [key.slice(this.prefix.length), { ...BLANK, ...(recall(key) as Draft) }]),
    );
  }

  of(sessionId: string): Draft {
    return this.all.value.get(sessionId) ?? BLANK;
  }

  change(sessionId: string, changes: Partial<Draft>): void {
    const draft = { ...this.of(sessionId), ...changes };
    this.all.value = new Map(this.all.value).set(sessionId, draft);
    remember(this.prefix + sessionId, draft.reply || draft.note || draft.image ? draft : undefined);
  }

  /** Adds a paragraph to what is there. */
  append(sessionId: string, mode: Mode, text: string): void {
    this.change(sessionId, { mode, [mode]: [this.of(sessionId)[mode].trimEnd(), text].filter(Boolean).join("\n") });
  }

  forget(): void {
    for (const key of keysUnder(this.prefix)) remember(key, undefined);
  }
}
