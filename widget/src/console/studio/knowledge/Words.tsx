import { useState } from "preact/hooks";
import type { WordList, WordView } from "../../../shared/wire";
import { api } from "../../http";
import { t } from "../../text/catalogue";
import { Badge } from "../../ui/Badge";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty, Loaded } from "../../ui/States";
import { Table } from "../../ui/Table";
import { toast } from "../../ui/Toasts";
import { More, usePaged } from "../../ui/usePaged";
import { useSettled } from "../../ui/useSettled";
import { DraftMark } from "../Difference";
import { changing, refusedAs } from "../draft";
import { wordsOf } from "../lines";
import { RemoveButton } from "../Confirm";
import { s } from "../text";
import { Theirs } from "../Theirs";
import { SearchBox, Toolbar } from "../Toolbar";

const pathOf = (word: WordView) => `words/${encodeURIComponent(word.id)}`;

function WordDialog({ word, onSaved, onClose }: { word?: WordView; onSaved: () => void; onClose: () => void }) {
  const [latest, setLatest] = useState(word);
  const theirs = latest === word ? undefined : latest;

  async function save(form: FormData) {
    const synonyms = wordsOf(typed(form, "synonyms"));
    const body = { text: typed(form, "text"), synonyms, product: form.has("product"), revision: latest?.revision };
    try {
      await changing(latest ? api.put(pathOf(latest), body) : api.post("words", body));
    } catch (error) {
      if (refusedAs(error, "not_found")) setLatest(undefined);
      if (latest && refusedAs(error, "conflict")) setLatest(await api.get<WordView>(pathOf(latest)));
      throw error;
    } finally {
      onSaved();
    }
    toast(s.savedToDraft);
  }

  return (
    <FormDialog
      title={word ? t.editThing(word.text) : s.newWord}
      action={theirs ? t.saveOverTheirs : word && !latest ? s.saveAsNew : s.saveToDraft}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label={s.word} hint={s.wordHint}>
        <input name="text" required maxLength={100} autocomplete="off" defaultValue={word?.text} />
      </Field>
      <Field label={s.fields.synonyms} hint={s.synonymsHint}>
        <textarea name="synonyms" rows={4} defaultValue={word?.synonyms.join("\n")} />
      </Field>
      <label class="check">
        <input name="product" type="checkbox" defaultChecked={word?.product} />
        {s.isProduct}
      </label>
      {theirs && (
        <Theirs>
          <p>
            {[theirs.text, ...theirs.synonyms].join(t.comma)} {theirs.product && <Badge>{s.fields.product}</Badge>}
          </p>
        </Theirs>
      )}
    </FormDialog>
  );
}

export function Words() {
  const [text, setText] = useState("");
  const q = useSettled(text, 200);
  const words = usePaged<WordList>("words", { q });
  const [editing, setEditing] = useState<{ word?: WordView }>();

  async function remove(word: WordView) {
    await changing(api.delete(`${pathOf(word)}?revision=${word.revision}`)).finally(words.reload);
    toast(word.draft === "added" ? s.removed : s.removedInDraft);
  }

  const name = (word: WordView) => (
    <div class="studio-row">
      <b>{word.text}</b>
      {word.product && <Badge>{s.fields.product}</Badge>}
      <DraftMark action={word.draft} />
    </div>
  );
  const actions = (word: WordView) => (
    <>
      <Button
        small
        look="quiet"
        icon={icons.edit}
        label={t.editThing(word.text)}
        onClick={() => setEditing({ word })}
      />
      <RemoveButton name={word.text} remove={() => remove(word)} />
    </>
  );
  return (
    <>
      <Toolbar>
        <SearchBox label={s.searchWords} onInput={setText} />
        <div class="buttons">
          <Button look="primary" icon={icons.plus} onClick={() => setEditing({})}>
            {s.newWord}
          </Button>
        </div>
      </Toolbar>
      <Loaded from={words}>
        {({ items }) =>
          items.length ? (
            <div>
              <Table
                label={s.knowledgeTabs.words}
                rows={items}
                rowKey={(word) => word.id}
                columns={[
                  { title: s.word, cell: name },
                  { title: s.fields.synonyms, cell: (word) => word.synonyms.join(t.comma) },
                  { title: t.actions, kind: "actions", cell: actions },
                ]}
              />
              <More of={words} />
            </div>
          ) : q ? (
            <Empty icon={icons.search} title={t.nothingFound} />
          ) : (
            <Empty icon={icons.transfer} title={s.noWords} hint={s.noWordsHint} />
          )
        }
      </Loaded>
      {editing && <WordDialog {...editing} onSaved={words.reload} onClose={() => setEditing(undefined)} />}
    </>
  );
}
