/** The draft's flow, and saving settings into it without overwriting a colleague's. */
import type { ComponentChildren, ComponentType } from "preact";
import { useState } from "preact/hooks";
import type { FlowDraft, FlowForm, FlowSetting } from "../../../core/wire";
import { Failure } from "../../failure";
import { api } from "../../http";
import { language } from "../../preferences";
import { href } from "../../route";
import { t } from "../../text/catalogue";
import { Facts } from "../../ui/Facts";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { changing } from "../draft";
import { s } from "../text";
import { Theirs } from "../Theirs";

export const loadFlow = () => api.get<FlowDraft>("flows/draft");

export function titleOf({ name, title }: { name: string; title: Record<string, string> }): string {
  const words = title[language.value] ?? name;
  // Titles are written for the middle of a sentence.
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export interface FormProps {
  form: FlowForm;
  reload: () => void;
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
  return function Tab() {
    const flow = useLoad(loadFlow, []);
    return <Loaded from={flow}>{({ form }) => (form ? <View form={form} reload={flow.reload} /> : <Faulty />)}</Loaded>;
  };
}

/** One value of the flow, as a field shows it and gives it back. */
export interface Setting {
  label: string;
  path: string[];
  read: (form: FlowForm) => FlowSetting["value"];
  typed: (fields: FormData) => FlowSetting["value"];
}

interface Saving {
  save: (fields: FormData) => Promise<void>;
  action: string;
  theirs: ComponentChildren;
}

const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

/** Only what was changed is written, into the latest text. So two editors meet only on the very same setting. */
export function useSaving(settings: Setting[], { form, reload }: FormProps): Saving {
  const [clash, setClash] = useState<{ form: FlowForm; settings: Setting[] }>();

  async function save(fields: FormData) {
    const changed = settings.filter(({ read, typed }) => !same(read(form), typed(fields)));
    if (!changed.length) return toast(s.nothingChanged);
    const { source, revision, form: latest = form } = await loadFlow();
    const contested = changed.filter(({ read }) => !same(read(latest), read(form)));
    const shown = (one: Setting) =>
      clash?.settings.some(({ path }) => same(path, one.path)) && same(one.read(clash.form), one.read(latest));
    if (!contested.every(shown)) {
      setClash({ form: latest, settings: contested });
      throw new Failure("contested", s.changedMeanwhile);
    }
    const values = changed.map(({ path, typed }) => ({ path, value: typed(fields) }));
    await changing(api.put("flows/draft", { source, revision, settings: values }));
    setClash(undefined);
    reload();
    toast(s.savedToDraft);
  }

  const inWords = (value: FlowSetting["value"]) =>
    typeof value === "boolean" ? (value ? "✓" : "—") : [value ?? "—"].flat().join("\n") || "—";
  const theirs = clash && (
    <Theirs>
      <Facts of={clash.settings.map(({ label, read }) => [label, <p class="text">{inWords(read(clash.form))}</p>])} />
    </Theirs>
  );
  return { save, theirs, action: clash ? t.saveOverTheirs : s.saveToDraft };
}
