import { useState } from "preact/hooks";
import type { CustomerList, CustomerRecord } from "../../core/wire";
import { api } from "../http";
import { t } from "../text/catalogue";
import { when } from "../text/format";
import { tagsIn } from "../tickets/values";
import { FormDialog } from "../ui/Dialog";
import { Failure } from "../failure";
import { Field, typed } from "../ui/Form";
import { Loaded } from "../ui/States";
import { useLoad } from "../ui/useLoad";
import { useSettled } from "../ui/useSettled";
import { TagsField } from "./Tags";
import { w } from "./text";
import { allContacts, channelsOf, customerPath, linesIn, recordName, SEARCH_DELAY_MS } from "./values";

const CANDIDATES = "6";

export interface Changing {
  record: CustomerRecord;
  onChanged: () => void;
}

type Props = Changing & { onClose: () => void };

export function EditDialog({ record, onChanged, onClose }: Props) {
  const [had] = useState({ name: record.name ?? "", contacts: record.contacts, tags: record.tags });

  function save(form: FormData) {
    const now = {
      name: typed(form, "name").trim(),
      contacts: linesIn(typed(form, "contacts")),
      tags: tagsIn(typed(form, "tags")),
    };
    // What was not touched may have been changed by a colleague, or by the shop.
    const touched = Object.entries(now).filter(
      ([key, value]) => String(value) !== String(had[key as keyof typeof had]),
    );
    return api.patch(customerPath(record.id), Object.fromEntries(touched)).then(onChanged);
  }

  return (
    <FormDialog title={w.edit} action={t.save} onSubmit={save} onClose={onClose}>
      <Field label={w.name} hint={w.nameHint}>
        <input name="name" maxLength={100} defaultValue={had.name} />
      </Field>
      <Field label={w.contacts} hint={w.contactsHint}>
        <textarea name="contacts" rows={3} defaultValue={had.contacts.join("\n")} />
      </Field>
      <TagsField name="tags" initial={had.tags} from="customer-tags" />
    </FormDialog>
  );
}

export function BlockDialog({ record, onChanged, onClose }: Props) {
  const block = (form: FormData) =>
    api.put(`${customerPath(record.id)}/block`, { reason: typed(form, "reason") }).then(onChanged);
  return (
    <FormDialog danger title={`${w.block} · ${recordName(record)}`} action={w.block} onSubmit={block} onClose={onClose}>
      <p>{w.blockHint}</p>
      {record.identities.every(({ kind }) => kind === "guest") && <p class="notice">{w.blockGuestHint}</p>}
      <Field label={w.blockReason}>
        <input name="reason" maxLength={100} />
      </Field>
    </FormDialog>
  );
}

export function MergeDialog({ record, onChanged, onClose }: Props) {
  const [words, setWords] = useState("");
  const [chosen, setChosen] = useState<string>();
  const q = useSettled(words.trim(), SEARCH_DELAY_MS);
  const found = useLoad(
    () => api.get<CustomerList>(`customers?${new URLSearchParams({ q, limit: CANDIDATES }).toString()}`),
    [q],
  );
  const others = found.value?.items.filter(({ id }) => id !== record.id) ?? [];
  const other = others.find(({ id }) => id === chosen);

  async function merge() {
    if (!other) throw new Failure("none_chosen", w.none);
    await api.post(`${customerPath(record.id)}/identities`, { other: other.id });
    onChanged();
  }

  return (
    <FormDialog title={w.mergeTitle} action={w.merge} onSubmit={merge} onClose={onClose}>
      <Field label={w.search}>
        <input
          type="search"
          maxLength={200}
          placeholder={w.searchPlaceholder}
          value={words}
          onInput={(event) => setWords(event.currentTarget.value)}
          onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
        />
      </Field>
      <Loaded from={found}>
        {() => (
          <div class="customer-choices" role="radiogroup" aria-label={w.customers}>
            {others.map((one) => (
              <label key={one.id} class="check">
                <input type="radio" name="other" required checked={one === other} onChange={() => setChosen(one.id)} />
                <span class="customer-lines">
                  {recordName(one)}
                  <small>{[channelsOf(one), ...allContacts(one), when(one.seen_at)].join(" · ")}</small>
                </span>
              </label>
            ))}
            {!others.length && <p class="muted">{w.none}</p>}
          </div>
        )}
      </Loaded>
      {other && !other.blocked !== !record.blocked && <p class="notice warn">{w.mergeBlocks}</p>}
      <small>{w.mergeHint}</small>
    </FormDialog>
  );
}
