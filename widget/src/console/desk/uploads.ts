import { type Signal, signal } from "@preact/signals";
import { formatSize, sizeLimit, uploadFile } from "../../core/files";
import type { FileLimits } from "../../core/wire";
import { explain, Failure } from "../failure";
import { BASE } from "../http";
import { language } from "../preferences";
import { t } from "../text/catalogue";
import { toast } from "../ui/Toasts";
import type { Drafts, Mode } from "./drafts";

export interface Uploading {
  key: number;
  sessionId: string;
  mode: Mode;
  name: string;
  progress: Signal<number>;
  cancel: () => void;
}

// The server words these in the reader's language, with the file's name and the limit.
const WORDED = ["too_large", "bad_file", "bad_image"];

/** Files on their way into drafts, in the order that they were given. They go on while the agent reads another chat. */
export class Uploads {
  private readonly all = signal<Uploading[]>([]);
  private last = Promise.resolve();
  private count = 0;

  constructor(
    private readonly token: string,
    private readonly drafts: Drafts,
  ) {}

  of(sessionId: string, mode: Mode): Uploading[] {
    return this.all.value.filter((each) => each.sessionId === sessionId && each.mode === mode);
  }

  add(sessionId: string, mode: Mode, files: File[], limits: FileLimits): void {
    for (const file of files) {
      const held = this.drafts.files(sessionId, mode).length + this.of(sessionId, mode).length;
      const limit = sizeLimit(file, limits);
      if (held >= limits.max_attachments) return toast(t.tooManyFiles(limits.max_attachments), "bad");
      if (file.size > limit) toast(t.fileTooLarge(file.name, formatSize(limit)), "bad");
      else this.queue(sessionId, mode, file);
    }
  }

  cancelAll(sessionId?: string): void {
    for (const each of this.all.peek()) if (!sessionId || each.sessionId === sessionId) each.cancel();
  }

  private queue(sessionId: string, mode: Mode, file: File): void {
    const abort = new AbortController();
    const { name } = file;
    const remove = () => {
      abort.abort();
      this.all.value = this.all.peek().filter((other) => other !== item);
    };
    const item: Uploading = { key: this.count++, sessionId, mode, name, progress: signal(0), cancel: remove };
    this.all.value = [...this.all.peek(), item];
    this.last = this.last.then(async () => {
      if (!this.all.peek().includes(item)) return;
      const ack = await uploadFile(BASE, this.token, file, {
        name,
        sessionId,
        language: language.peek(),
        signal: abort.signal,
        onProgress: (fraction) => (item.progress.value = fraction),
      });
      if (abort.signal.aborted) return;
      if (ack.ok) this.drafts.setFiles(sessionId, mode, [...this.drafts.files(sessionId, mode), ack]);
      else {
        const { code, message } = ack.error;
        const worded = WORDED.includes(code) && message !== code;
        toast(worded ? message : t.notAttached(name, explain(new Failure(code, message))), "bad");
      }
      remove();
    });
  }
}
