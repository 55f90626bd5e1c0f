/** The working text: the draft's flow and what has not been saved into it yet. Every tab of the Flow page shares it. */
import { signal } from "@preact/signals";
import type { ComponentType } from "preact";
import type { DiffItem, FlowChange, FlowDraft, FlowForm, FlowView } from "../../../core/wire";
import { Failure } from "../../failure";
import { api } from "../../http";
import { language } from "../../preferences";
import { href, type Route } from "../../route";
import { t } from "../../text/catalogue";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { type Loadable, useLoad } from "../../ui/useLoad";
import { useSettled } from "../../ui/useSettled";
import { Difference } from "../Difference";
import { changing, refusedAs, reworded } from "../draft";
import { MAIN, ofFlow, picked, setPicked } from "../places/sideFlows";
import { p } from "../places/text";
import { s } from "../text";
import { holdText, unsavedNow, useUnsaved } from "./unsaved";

export const loadFlow = (name = MAIN) => api.get<FlowDraft>(ofFlow("flows/draft", name));

/** A late answer about one flow must not become the text of the next. */
async function ofPicked(call: (path: string) => Promise<FlowDraft>): Promise<FlowDraft> {
  const name = picked.peek();
  const answer = await call(ofFlow("flows/draft", name));
  if (name !== picked.peek()) throw new Failure("switched", p.switched);
  return answer;
}

const loadPicked = () => ofPicked((path) => api.get(path));

const saved = signal<FlowDraft | undefined>(undefined);
const checked = signal<FlowView | undefined>(undefined);
const clash = signal<{ latest: FlowDraft; difference: DiffItem } | undefined>(undefined);

export const workingText = () => unsavedNow().text?.source ?? saved.peek()!.source;

export interface WorkingFlow {
  source: string;
  /** The latest check. While someone types, it is of an earlier text. */
  view: FlowView;
  unsaved: boolean;
}

async function check(source: string): Promise<void> {
  if ([saved, checked].some((known) => known.peek()?.source === source)) return;
  const view = await api.post<FlowView>("flows/check", { source });
  if (source === unsavedNow().text?.source) checked.value = view;
}

/** A tab calls this once. The functions below may be used when it has a value. */
export function useWorkingFlow(): Loadable<WorkingFlow> {
  const { text } = useUnsaved();
  const loaded = useLoad(async () => {
    const [latest] = await Promise.all([loadPicked(), text && check(text.source)]);
    return (saved.value = latest);
  }, []);
  const settled = useSettled(text?.source, 400);
  const checking = useLoad(() => check(settled!), [settled], !!loaded.value && settled !== undefined);
  const draft = loaded.value && saved.value;
  const source = text?.source ?? draft?.source ?? "";
  const view = source === draft?.source ? draft : (checked.value ?? draft);
  return {
    value: draft && view && { source, view, unsaved: !!text },
    error: loaded.error ?? (text && checking.error),
    reload: () => (loaded.reload(), checking.reload()),
  };
}

/** Replaces the working text, as typing or an undo does. It may have faults. */
export function typeFlow(source: string): void {
  const { source: before, revision } = unsavedNow().text?.basedOn ?? saved.peek()!;
  holdText(source === before ? undefined : { source, basedOn: { source: before, revision } });
}

let queue: Promise<unknown> = Promise.resolve();

function inTurn<T>(work: () => Promise<T>): Promise<T> {
  const done = queue.then(work);
  queue = done.catch(() => undefined);
  return done;
}

/** Turns every tab to another flow. What is unsaved of this one is kept for it. */
export const pickFlow = (name: string) => inTurn(() => Promise.resolve(setPicked(name)));

/** Changes the working text, after any earlier call has. Nothing is saved, and the result may have faults. */
export function changeFlow(changes: FlowChange[]): Promise<FlowView> {
  return inTurn(async () => {
    const view = await api.post<FlowView>("flows/check", { source: workingText(), changes }).catch(reworded);
    checked.value = view;
    typeFlow(view.source);
    return view;
  });
}

async function put(source: string, revision: string, changes: FlowChange[] = []): Promise<void> {
  const latest = await ofPicked((path) => changing(api.put(path, { source, revision, changes })));
  // What was typed during the save is still unsaved.
  const typed = unsavedNow().text?.source ?? source;
  saved.value = latest;
  holdText(undefined);
  if (typed !== source) typeFlow(typed);
  toast(s.savedToDraft);
}

/** Saves the working text into the draft. If the draft has changed meanwhile, `FlowClash` asks what to do. */
export function saveFlow(): Promise<void> {
  return inTurn(async () => {
    const { text } = unsavedNow();
    try {
      if (text) await put(text.source, text.basedOn.revision);
    } catch (error) {
      if (!text || !refusedAs(error, "conflict")) throw error;
      const latest = await loadPicked();
      const texts = { before: text.basedOn.source, after: latest.source };
      clash.value = { latest, difference: await api.post("flows/compare", texts) };
    }
  });
}

/** Saves a form: with the unsaved text if there is one, and else into the draft as it is now, a colleague's work included. */
export async function saveChanges(changesTo: (latest: FlowView) => FlowChange[] | Promise<FlowChange[]>) {
  if (unsavedNow().text) {
    await check(workingText());
    await changeFlow(await changesTo(checked.peek() ?? saved.peek()!));
    return saveFlow();
  }
  const latest = await loadPicked();
  await put(latest.source, latest.revision, await changesTo(latest));
}

export async function revertFlow(): Promise<void> {
  saved.value = await loadPicked();
  holdText(undefined);
}

export function SaveButtons({ flow: { source, view, unsaved } }: { flow: WorkingFlow }) {
  return (
    <div class="buttons">
      {unsaved && <Badge tone="warn">{s.notSaved}</Badge>}
      <Button disabled={!unsaved} onClick={revertFlow}>
        {s.revert}
      </Button>
      <Button
        look="primary"
        disabled={!unsaved || (view.problems.length > 0 && view.source === source)}
        onClick={saveFlow}
      >
        {s.saveToDraft}
      </Button>
    </div>
  );
}

export function FlowClash() {
  if (!clash.value) return null;
  const { latest, difference } = clash.value;
  return (
    <FormDialog
      wide
      danger
      title={s.flowChangedMeanwhile}
      action={t.saveOverTheirs}
      onSubmit={() => put(workingText(), latest.revision)}
      onClose={() => (clash.value = undefined)}
    >
      <p>{s.flowClashHint}</p>
      <Difference item={difference} />
    </FormDialog>
  );
}

export function titleOf({ name, title }: { name: string; title: Record<string, string> }): string {
  const words = title[language.value] ?? name;
  // Titles are written for the middle of a sentence.
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export interface FormProps {
  form: FlowForm;
  /** The text that the form is of. */
  source: string;
  route: Route;
}

export function Faulty() {
  return (
    <Empty icon={icons.alert} title={s.flowHasFaults}>
      <a href={href("flow", "editor")}>{s.flowTabs.editor}</a>
    </Empty>
  );
}

/** A tab that needs the flow's settings, which a flow with faults does not have. */
export function withForm(View: ComponentType<FormProps>) {
  return function Tab({ route }: { route: Route }) {
    return (
      <Loaded from={useWorkingFlow()}>
        {(flow) => (
          <>
            {flow.unsaved && (
              <div class="notice warn unsaved">
                <p class="grow">{s.textUnsaved}</p>
                <SaveButtons flow={flow} />
              </div>
            )}
            {flow.view.form ? <View form={flow.view.form} source={flow.view.source} route={route} /> : <Faulty />}
          </>
        )}
      </Loaded>
    );
  };
}
