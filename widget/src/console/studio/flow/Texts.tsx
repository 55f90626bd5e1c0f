import { useState } from "preact/hooks";
import type { FlowText } from "../../../core/wire";
import { language } from "../../preferences";
import { go, href } from "../../route";
import { named, t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty } from "../../ui/States";
import { Table } from "../../ui/Table";
import { s } from "../text";
import { SearchBox, Toolbar } from "../Toolbar";
import { TextPreview } from "./TextPreview";
import type { FormProps } from "./useFlow";
import { useSaving } from "./useSaving";

const LANGUAGES = ["zh", "en"] as const;
const groupOf = ({ key }: FlowText) => named(s.textGroups, key.split(".")[0] ?? key);

function TextDialog({ text, onClose, ...props }: FormProps & { text: FlowText; onClose: () => void }) {
  const [now, setNow] = useState(text);
  const { save, action, status, forget } = useSaving(
    LANGUAGES.map((code) => ({
      label: t.languages[code],
      path: ["texts", code, text.key],
      field: code,
      read: (form) => form.texts.find(({ key }) => key === text.key)?.[code],
      typed: (fields) => typed(fields, code),
    })),
    props.form,
    { label: `${s.flowTabs.texts}: ${groupOf(text)}`, at: ["texts", text.key] },
  );
  return (
    <FormDialog
      keepsWork
      title={t.editThing(text.key)}
      action={action}
      onSubmit={save}
      onClose={() => (forget(), onClose())}
    >
      {LANGUAGES.map((code) => (
        <Field key={code} label={t.languages[code]}>
          <textarea
            name={code}
            lang={code}
            required
            rows={4}
            defaultValue={text[code]}
            onInput={({ currentTarget: { value } }) => setNow((last) => ({ ...last, [code]: value }))}
          />
        </Field>
      ))}
      {text.zh.includes("{") && <small>{s.placeholdersHint}</small>}
      <TextPreview text={now} />
      {status}
    </FormDialog>
  );
}

export function Texts(props: FormProps) {
  const { texts } = props.form;
  const [search, setSearch] = useState("");
  const [group, setGroup] = useState("");
  const editing = texts.find(({ key }) => key === props.route.parts[1]);
  const wanted = search.trim().toLowerCase();
  const found = texts.filter(
    (text) => ["", groupOf(text)].includes(group) && Object.values(text).join("\n").toLowerCase().includes(wanted),
  );
  const edit = (text: FlowText) => (
    <Button
      small
      look="quiet"
      icon={icons.edit}
      label={t.editThing(text.key)}
      onClick={() => go(href("flow", "texts", text.key))}
    />
  );
  return (
    <>
      <Toolbar>
        <SearchBox label={s.searchTexts} onInput={setSearch} />
        <select aria-label={s.usedFor} onChange={(event) => setGroup(event.currentTarget.value)}>
          <option value="">{s.allTexts}</option>
          {[...new Set(texts.map(groupOf))].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Toolbar>
      {found.length ? (
        <Table
          label={s.flowTabs.texts}
          rows={found}
          rowKey={({ key }) => key}
          columns={[
            { title: s.botSays, cell: (text) => <p class="text">{text[language.value]}</p> },
            { title: s.usedFor, kind: "minor", cell: (text) => <span class="muted whole">{groupOf(text)}</span> },
            { title: t.actions, kind: "actions", cell: edit },
          ]}
        />
      ) : (
        <Empty icon={icons.search} title={t.nothingFound} />
      )}
      {editing && <TextDialog {...props} text={editing} onClose={() => go(href("flow", "texts"))} />}
    </>
  );
}
