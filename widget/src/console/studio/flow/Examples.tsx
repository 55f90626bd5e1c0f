import { useState } from "preact/hooks";
import type { FlowIntent } from "../../../core/wire";
import { go, href } from "../../route";
import { t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Table } from "../../ui/Table";
import { linesOf, textOf } from "../lines";
import { s } from "../text";
import { FileButton, Toolbar } from "../Toolbar";
import { type FormProps, titleOf } from "./useFlow";
import { useSaving } from "./useSaving";

interface Taught {
  table: "intents" | "requests";
  row: FlowIntent;
}

function ExamplesDialog({ table, row, onClose, ...props }: FormProps & Taught & { onClose: () => void }) {
  const [text, setText] = useState(row.examples.join("\n"));
  const { save, action, status, forget } = useSaving(
    [
      {
        label: s.ownExamples,
        path: [table, row.name, "examples"],
        field: "examples",
        read: (form) => form[table].find(({ name }) => name === row.name)?.examples,
        typed: (fields) => [...new Set(linesOf(typed(fields, "examples")))],
      },
    ],
    props.form,
    { label: `${s.flowTabs.examples}: ${titleOf(row)}`, at: ["examples", table, row.name] },
  );
  const append = async (file: File) => setText(linesOf(`${text}\n${await textOf(file)}`).join("\n"));
  return (
    <FormDialog keepsWork title={titleOf(row)} action={action} onSubmit={save} onClose={() => (forget(), onClose())}>
      <Field label={s.ownExamples} hint={s.examplesFieldHint}>
        <textarea name="examples" rows={10} value={text} onInput={(event) => setText(event.currentTarget.value)} />
      </Field>
      <div>
        <FileButton small accept=".txt,text/plain" onFile={append}>
          {s.addFromFile}
        </FileButton>
      </div>
      {status}
    </FormDialog>
  );
}

export function Examples(props: FormProps) {
  const [, kind, name] = props.route.parts;
  const table: Taught["table"] = kind === "intents" ? kind : "requests";
  const row = props.form[table].find((each) => each.name === name);
  const editing = row && { table, row };
  const examples = (row: FlowIntent) => (
    <p class={row.examples.length ? "clamped" : "muted"}>{row.examples.join(" / ") || "—"}</p>
  );
  return (
    <>
      <Toolbar hint={s.examplesHint} />
      {(["intents", "requests"] as const).map(
        (table) =>
          props.form[table].length > 0 && (
            <div key={table} class="examples">
              <Table<FlowIntent>
                label={s.taught[table]}
                rows={props.form[table]}
                rowKey={(row) => row.name}
                columns={[
                  { title: s.taught[table], cell: (row) => <b>{titleOf(row)}</b> },
                  { title: s.ownExamples, cell: examples },
                  {
                    title: t.actions,
                    kind: "actions",
                    cell: (row) => (
                      <Button
                        small
                        look="quiet"
                        icon={icons.edit}
                        label={t.editThing(titleOf(row))}
                        onClick={() => go(href("flow", "examples", table, row.name))}
                      />
                    ),
                  },
                ]}
              />
            </div>
          ),
      )}
      {editing && <ExamplesDialog {...props} {...editing} onClose={() => go(href("flow", "examples"))} />}
    </>
  );
}
