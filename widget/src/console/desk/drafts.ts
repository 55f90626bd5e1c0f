import { signal } from "@preact/signals";
import type { Attachment } from "../../core/wire";
import { keysUnder, recall, remember } from "../storage";

export type Mode = "reply" | "note";

/** A reply and a note are kept apart, so that switching between them cannot send a note to the customer. */
export interface Draft {
  mode: Mode;
  reply: string;
  note: string;
  /** Already uploaded. */
  files: Record<Mode, Attachment[]>;
}

const BLANK: Draft = { mode: "reply", reply: "", note: "", files: { reply: [], note: [] } };

const conversationOf = (key: string) => key.slice(key.lastIndexOf(":") + 1);

/** The conversations for which this browser keeps a draft, of any account. */
export const heldInDrafts = () => keysUnder("draft:").map(conversationOf);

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
    const { reply, note, files } = draft;
    remember(this.prefix + sessionId, reply || note || files.reply.length || files.note.length ? draft : undefined);
  }

  files(sessionId: string, mode: Mode): Attachment[] {
    return this.of(sessionId).files[mode];
  }

  setFiles(sessionId: string, mode: Mode, files: Attachment[]): void {
    this.change(sessionId, { files: { ...this.of(sessionId).files, [mode]: files } });
  }

  /** Adds a paragraph to what is there. */
  append(sessionId: string, mode: Mode, text: string): void {
    this.change(sessionId, { mode, [mode]: [this.of(sessionId)[mode].trimEnd(), text].filter(Boolean).join("\n") });
  }

  /** With the drafts that other accounts left in this browser. */
  discard(sessionId: string): void {
    for (const key of keysUnder("draft:")) if (conversationOf(key) === sessionId) remember(key, undefined);
    this.all.value = new Map([...this.all.peek()].filter(([id]) => id !== sessionId));
  }

  forget(): void {
    for (const key of keysUnder(this.prefix)) remember(key, undefined);
  }
}
