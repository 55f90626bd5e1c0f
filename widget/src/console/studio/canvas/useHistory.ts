/** Edits show at once, and are written into the working text one after another. Undo puts an earlier text back whole. */
import { useEffect, useMemo, useReducer } from "preact/hooks";
import { Failure } from "../../failure";
import { api } from "../../http";
import { toastFailure } from "../../ui/Toasts";
import { changeFlow, typeFlow, type WorkingFlow } from "../flow/useFlow";
import { picked } from "../places/sideFlows";
import { p } from "../places/text";
import { changesBetween, type Row, same } from "./data";
import type { Places } from "./layout";

const MOST_STEPS = 200;
const TYPING_PAUSE_MS = 300;

interface Step {
  data: Row;
  places: Places;
  /** Known once it has been written. */
  source?: string | undefined;
  /** Edits in a row with the same `field` are one step. */
  field?: string | undefined;
}

class History {
  private steps: Step[];
  private at = 0;
  private readonly picked = picked.peek();
  private written: Step;
  private stored: Places;
  private queue = Promise.resolve();
  waiting = 0;

  constructor(
    first: Step,
    private readonly flow: string,
    private readonly redraw: () => void,
  ) {
    this.steps = [(this.written = first)];
    this.stored = first.places;
  }

  get now(): Step {
    return this.steps[this.at]!;
  }

  can(by: -1 | 1): boolean {
    return this.at + by in this.steps;
  }

  go(by: -1 | 1): void {
    if (!this.can(by)) return;
    this.at += by;
    this.now.field = undefined;
    this.write(this.now);
  }

  edit(change: Omit<Step, "source">): void {
    if (same(change.data, this.now.data) && same(change.places, this.now.places)) return;
    const continues = change.field !== undefined && change.field === this.now.field;
    this.steps = [...this.steps.slice(0, this.at + Number(!continues)), { ...change }].slice(-MOST_STEPS);
    this.at = this.steps.length - 1;
    this.write(this.now);
  }

  /** The text was changed elsewhere, and an undo must not take that back unseen. */
  restart(data: Row, source: string): void {
    this.steps = [(this.written = { data, source, places: this.now.places })];
    this.at = 0;
    this.redraw();
  }

  async settled(): Promise<void> {
    while (this.waiting) await this.queue;
  }

  private write(step: Step): void {
    this.waiting++;
    this.redraw();
    this.queue = this.queue
      .then(() => this.send(step))
      .catch(toastFailure)
      .finally(() => {
        this.waiting--;
        this.redraw();
      });
  }

  private async send(step: Step): Promise<void> {
    if (step.field && step === this.now) await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
    if (!this.steps.includes(step)) return;
    try {
      if (picked.peek() !== this.picked) throw new Failure("switched", p.switched);
      const changes = changesBetween(this.written.data, step.data);
      if (step.source !== undefined) typeFlow(step.source);
      else step.source = changes.length ? (await changeFlow(changes)).source : this.written.source;
    } catch (error) {
      // What is drawn must be what the text says.
      const earlier = this.steps.filter((one) => one.source !== undefined && one !== this.written);
      this.steps = [...earlier, this.written];
      this.at = earlier.length;
      throw error;
    }
    this.written = step;
    const { places } = this.now;
    if (same(places, this.stored)) return;
    await api.put("canvas/places", { flow: this.flow, places });
    this.stored = places;
  }
}

export function useHistory({ source, view }: WorkingFlow, name: string, places: Places): History {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  const history = useMemo(() => new History({ data: view.data ?? {}, source, places }, name, () => redraw(0)), []);
  useEffect(() => {
    if (!history.waiting && view.source === source && source !== history.now.source)
      history.restart(view.data ?? {}, source);
  }, [source, view]);
  useEffect(() => {
    const warn = (event: Event) => history.waiting && event.preventDefault();
    function onKey(event: KeyboardEvent) {
      const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
      // These keep the browser's own undo, since what is typed in them is not in the flow.
      if (
        (key !== "z" && key !== "y") ||
        (event.target as Element).closest("dialog, .node-search, .playground-composer")
      )
        return;
      event.preventDefault();
      history.go(key === "y" || event.shiftKey ? 1 : -1);
    }
    const leaving = new AbortController();
    addEventListener("beforeunload", warn, leaving);
    // On the window, since an undo may remove the control that had the focus.
    addEventListener("keydown", onKey, leaving);
    return () => leaving.abort();
  }, []);
  return history;
}
