/** Work on the flow that is not in the draft yet. The browser keeps it for each account, so a reload loses nothing. */
import { type Signal, signal } from "@preact/signals";
import { useDesk } from "../../desk/desk";
import { recall, remember, whenAnotherTabChanges } from "../../storage";
import { MAIN, picked } from "../places/sideFlows";

export interface UnsavedText {
  source: string;
  basedOn: { source: string; revision: string };
}

export interface UnsavedForm {
  label: string;
  /** The parts of the Flow page's address that show it. */
  at: string[];
  values: unknown;
}

interface Unsaved {
  text?: UnsavedText | undefined;
  forms: Record<string, UnsavedForm>;
}

const NOTHING: Unsaved = { forms: {} };
let key = "";
let held: Signal<Unsaved> = signal(NOTHING);

const keyOf = (account: string, flow: string) => (flow === MAIN ? `flow:${account}` : `flow:${account}:${flow}`);

/** A page must call this before the functions below, because it says whose work they hold. */
export function useUnsaved(): Unsaved {
  const mine = keyOf(useDesk().me.id, picked.value);
  if (mine !== key) {
    const stored = () => (recall(mine) as Unsaved | undefined) ?? NOTHING;
    const work = signal(stored());
    whenAnotherTabChanges(mine, () => (work.value = stored()));
    [key, held] = [mine, work];
  }
  return held.value;
}

/** The work on each of these flows, whichever is picked. */
export function useUnsavedOf(flows: string[]): [string, Unsaved][] {
  const [account, current] = [useDesk().me.id, useUnsaved()];
  const stored = (flow: string) => (recall(keyOf(account, flow)) as Unsaved | undefined) ?? NOTHING;
  return flows.map((flow) => [flow, flow === picked.value ? current : stored(flow)]);
}

/** For a flow that is removed, whose name may be used again. */
export function useForgetUnsaved(): (flow: string) => void {
  const account = useDesk().me.id;
  return (flow) => {
    remember(keyOf(account, flow), undefined);
    if (key === keyOf(account, flow)) key = "";
  };
}

export const unsavedNow = () => held.peek();

function hold(work: Unsaved) {
  if (JSON.stringify(work) === JSON.stringify(held.peek())) return;
  held.value = work;
  remember(key, work.text || Object.keys(work.forms).length ? work : undefined);
}

export const holdText = (text: UnsavedText | undefined) => hold({ ...held.peek(), text });

/** Undefined forgets the form. */
export function holdForm(id: string, form: UnsavedForm | undefined): void {
  const others = Object.entries(held.peek().forms).filter(([name]) => name !== id);
  hold({ ...held.peek(), forms: form ? { ...held.peek().forms, [id]: form } : Object.fromEntries(others) });
}
