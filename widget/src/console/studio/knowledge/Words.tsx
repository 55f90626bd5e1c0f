import { useState } from "preact/hooks";
import type { WordFields, WordList, WordView } from "../../../core/wire";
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
import { changing } from "../draft";
import { wordsOf } from "../lines";
import { RemoveButton } from "../Confirm";
import { s } from "../text";
import { Theirs } from "../Theirs";
import { SearchBox, Toolbar } from "../Toolbar";
import { useItem } from "./useItem";

function fieldsIn(form: FormData): WordFields {
  return { text: typed(form, "text"), synonyms: wordsOf(typed(form, "synonyms")), product: form.has("product") };
}

function WordDialog({ word, onSaved, onClose }: { word?: WordView; onSaved: () => void; onClose: () => void }) {
  const { save, action, theirs } = useItem("words", word, onSaved);
  return (
    <FormDialog
      title={word ? t.editThing(word.text) : s.newWord}
      action={action}
      onSubmit={(form) => save(fieldsIn(form))}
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
    await changing(api.delete(`words/${word.id}?revision=${word.revision}`)).finally(words.reload);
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
