/** A form of single settings: keeping what is typed, and saving it without overwriting a colleague's. */
import type { ComponentChildren } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { FlowForm, FlowSetting } from "../../../core/wire";
import { Failure } from "../../failure";
import { t } from "../../text/catalogue";
import { Facts } from "../../ui/Facts";
import { toast } from "../../ui/Toasts";
import { s } from "../text";
import { Theirs } from "../Theirs";
import { holdForm, type UnsavedForm, unsavedNow } from "./unsaved";
import { saveChanges } from "./useFlow";

/** One value of the flow, as the field of this name shows it and gives it back. */
export interface Setting {
  label: string;
  path: string[];
  field: string;
  read: (form: FlowForm) => FlowSetting["value"];
  typed: (fields: FormData) => FlowSetting["value"];
}

type Place = Omit<UnsavedForm, "values">;
type Values = Record<string, string | boolean>;

interface Saving {
  save: (fields: FormData) => Promise<void>;
  action: string;
  /** Belongs inside the form. */
  status: ComponentChildren;
  /** Drops what was typed. */
  forget: () => void;
}

export const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b);

const inputOf = (form: HTMLFormElement, name: string) => form.elements.namedItem(name) as HTMLInputElement | null;
const valueOf = (input: HTMLInputElement) => (input.type === "checkbox" ? input.checked : input.value);

/** Puts unsaved values back into the form around it, and holds them as they change. */
function Kept({ place, changed }: { place: Place; changed: (fields: FormData) => Setting[] }) {
  const mark = useRef<HTMLInputElement>(null);
  const id = place.at.join("/");
  useEffect(() => {
    for (const [name, value] of Object.entries((unsavedNow().forms[id]?.values ?? {}) as Values)) {
      const input = inputOf(mark.current!.form!, name);
      if (!input) continue;
      if (typeof value === "boolean") input.checked = value;
      else input.value = value;
      input.dispatchEvent(new Event("input"));
    }
  }, []);
  useEffect(() => {
    const form = mark.current!.form!;
    const keep = () => {
      const values = changed(new FormData(form)).map(({ field }) => [field, valueOf(inputOf(form, field)!)]);
      holdForm(id, values.length ? { ...place, values: Object.fromEntries(values) } : undefined);
    };
    keep();
    form.addEventListener("input", keep);
    return () => form.removeEventListener("input", keep);
  });
  return <input ref={mark} type="hidden" />;
}

/** Only what was changed is written, into the latest text. So two editors meet only on the very same setting. */
export function useSaving(settings: Setting[], form: FlowForm, place: Place): Saving {
  const [clash, setClash] = useState<{ form: FlowForm; settings: Setting[] }>();
  const changedIn = (fields: FormData) => settings.filter(({ read, typed }) => !same(read(form), typed(fields)));
  const forget = () => holdForm(place.at.join("/"), undefined);

  async function save(fields: FormData) {
    const changed = changedIn(fields);
    if (!changed.length) return toast(s.nothingChanged);
    await saveChanges(({ form: latest = form }) => {
      const contested = changed.filter(({ read }) => !same(read(latest), read(form)));
      const shown = (one: Setting) =>
        clash?.settings.some(({ path }) => same(path, one.path)) && same(one.read(clash.form), one.read(latest));
      if (!contested.every(shown)) {
        setClash({ form: latest, settings: contested });
        throw new Failure("contested", s.changedMeanwhile);
      }
      return changed.map(({ path, typed }) => ({ path, value: typed(fields), remove: typed(fields) === undefined }));
    });
    setClash(undefined);
    forget();
  }

  const inWords = (value: FlowSetting["value"]) =>
    typeof value === "boolean" ? (value ? "✓" : "—") : [value ?? "—"].flat().join("\n") || "—";
  const status = (
    <>
      <Kept place={place} changed={changedIn} />
      {clash && (
        <Theirs>
          <Facts
            of={clash.settings.map(({ label, read }) => [label, <p class="text">{inWords(read(clash.form))}</p>])}
          />
        </Theirs>
      )}
    </>
  );
  return { save, status, forget, action: clash ? t.saveOverTheirs : s.saveToDraft };
}
