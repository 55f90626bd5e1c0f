import { computed, signal } from "@preact/signals";
import type { Detail } from "../../core/wire";
import type { Link } from "./link";
import type { Queues } from "./queues";
import { Transcript } from "./transcript";

// A customer who closes the page never says that they have stopped.
const TYPING_LAPSES_MS = 8000;

/** The conversation on the screen. */
export class Opened {
  readonly detail = signal<Detail | undefined>(undefined);
  readonly error = signal<unknown>(undefined);
  readonly typing = signal(false);
  readonly transcript: Transcript;
  readonly row = computed(() => {
    const loaded = this.detail.value?.conversation;
    return loaded ? this.queues.newest(loaded) : this.queues.rows.value.get(this.id);
  });
  private lapse?: number;

  constructor(
    readonly id: string,
    private readonly link: Link,
    private readonly queues: Queues,
  ) {
    this.transcript = new Transcript(link, id);
  }

  async load(): Promise<void> {
    try {
      this.detail.value = await this.link.call("open", { session_id: this.id });
      this.error.value = undefined;
    } catch (error) {
      this.error.value = error;
      return;
    }
    // Only now are its events on their way to us.
    void this.transcript.catchUp();
  }

  setTyping(on: boolean): void {
    this.typing.value = on;
    clearTimeout(this.lapse);
    if (on) this.lapse = setTimeout(() => (this.typing.value = false), TYPING_LAPSES_MS);
  }
}
