/** The draft's side flows, and which flow the Flow page edits. */
import { signal } from "@preact/signals";
import type { SideFlowList, SideFlowView } from "../../../core/wire";
import { api } from "../../http";
import { recall, remember } from "../../storage";

export const MAIN = "main";
const PICKED = "picked-flow";

export const sideFlows = signal<SideFlowView[]>([]);
export const picked = signal((recall(PICKED) as string | undefined) ?? MAIN);

export function setPicked(name: string): void {
  remember(PICKED, name === MAIN ? undefined : name);
  picked.value = name;
}

/** Takes the answer of any call that lists them. */
export async function following(call: Promise<SideFlowList>): Promise<SideFlowView[]> {
  const { items } = await call;
  sideFlows.value = items;
  if (!items.some(({ name }) => name === picked.peek())) setPicked(MAIN);
  return items;
}

export const loadSideFlows = () => following(api.get<SideFlowList>("side-flows"));

/** For a route that serves any flow. */
export const ofFlow = (path: string, name: string) =>
  name === MAIN ? path : `${path}?flow=${encodeURIComponent(name)}`;
