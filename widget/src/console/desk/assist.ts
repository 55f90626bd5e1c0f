import { signal } from "@preact/signals";
import type { Assistance } from "../../core/wire";
import { api } from "../http";
import { language } from "../preferences";
import type { Drafts, Mode } from "./drafts";

export type Task = "draft" | "summary" | "translation";

export interface Help {
  task: Task;
  /** Neither of these while the model is at work. */
  answer?: Assistance;
  error?: unknown;
  /** Once its text is in the box: what was there before. */
  before?: string;
}

export const boxFor = (task: Task): Mode => (task === "summary" ? "note" : "reply");

/** What the language model was last asked for, by conversation. */
export class Assist {
  readonly available = signal(false);
  private readonly all = signal(new Map<string, Help>());

  constructor(private readonly drafts: Drafts) {}

  of(sessionId: string): Help | undefined {
    return this.all.value.get(sessionId);
  }

  /** The answer goes into the box only if the agent is `watching`: their next Enter could otherwise send it unread. */
  async ask(sessionId: string, task: Task, watching: () => boolean): Promise<void> {
    const asked: Help = { task };
    const draft = this.drafts.of(sessionId);
    const body = { draft: {}, summary: { language: language.peek() }, translation: { text: draft.reply } }[task];
    this.set(sessionId, asked);
    const outcome = await api.post<Assistance>(`conversations/${sessionId}/assist/${task}`, body).then(
      (answer) => ({ answer }),
      (error: unknown) => ({ error }),
    );
    if (this.of(sessionId) !== asked) return;
    this.set(sessionId, { task, ...outcome });
    const now = this.drafts.of(sessionId);
    if (watching() && now.mode === draft.mode && now[now.mode] === draft[now.mode]) this.use(sessionId, true);
  }

  /** A translation takes its original's place, but never that of words typed since. */
  use(sessionId: string, untouched = false): void {
    const help = this.of(sessionId);
    const text = help?.answer?.text;
    if (!help || !text) return;
    const mode = boxFor(help.task);
    const before = this.drafts.of(sessionId)[mode];
    if (help.task === "translation" && untouched) this.drafts.change(sessionId, { mode, [mode]: text });
    else this.drafts.append(sessionId, mode, text);
    this.set(sessionId, { ...help, before });
  }

  undo(sessionId: string): void {
    const help = this.of(sessionId);
    if (help?.before !== undefined) this.drafts.change(sessionId, { [boxFor(help.task)]: help.before });
    this.dismiss(sessionId);
  }

  /** Once a box has been sent, there is nothing of it to check or undo. */
  sent(sessionId: string, mode: Mode): void {
    const help = this.of(sessionId);
    const waiting =
      help && help.error === undefined && (!help.answer || (help.answer.text && help.before === undefined));
    if (help && !waiting && boxFor(help.task) === mode) this.dismiss(sessionId);
  }

  dismiss(sessionId: string): void {
    this.set(sessionId, undefined);
  }

  private set(sessionId: string, help: Help | undefined): void {
    const all = new Map(this.all.peek());
    if (help) all.set(sessionId, help);
    else all.delete(sessionId);
    this.all.value = all;
  }
}
