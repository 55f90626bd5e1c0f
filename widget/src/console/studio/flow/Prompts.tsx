import { named } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { Field, Form, typed } from "../../ui/Form";
import { Fold } from "../Difference";
import { draft } from "../draft";
import { linesOf } from "../lines";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import type { FormProps } from "./useFlow";
import { useSaving } from "./useSaving";

const ROWS = { context: 3, role: 2, task: 3, constraints: 10 };
const PARTS = Object.keys(ROWS) as (keyof typeof ROWS)[];

function Prompt({ name, ...props }: FormProps & { name: string }) {
  const prompt = props.form.prompts[name];
  const { save, action, status } = useSaving(
    PARTS.map((part) => ({
      label: s.promptParts[part],
      path: ["prompts", name, part],
      field: part,
      read: (form) => form.prompts[name]?.[part],
      typed: (fields) => (part === "constraints" ? linesOf(typed(fields, part)) : typed(fields, part)),
    })),
    props.form,
    { label: `${s.flowTabs.prompts}: ${named(s.promptNames, name)}`, at: ["prompts", name] },
  );
  return (
    <Form
      onSubmit={save}
      buttons={(busy) => (
        <Button submit look="primary" busy={busy}>
          {action}
        </Button>
      )}
    >
      {PARTS.map((part) => (
        <Field key={part + String(prompt?.[part])} label={s.promptParts[part]} hint={s.promptHints[part]}>
          <textarea name={part} rows={ROWS[part]} defaultValue={[prompt?.[part]].flat().join("\n")} />
        </Field>
      ))}
      {status}
    </Form>
  );
}

export function Prompts(props: FormProps) {
  return (
    <>
      {draft.value?.model === false ? <p class="notice">{s.noModel}</p> : <Toolbar hint={s.promptsHint} />}
      <div class="folds">
        {Object.keys(props.form.prompts).map((name) => (
          <Fold
            key={name}
            open={name === "reply" || name === props.route.parts[1]}
            head={<b>{named(s.promptNames, name)}</b>}
          >
            <Prompt name={name} {...props} />
          </Fold>
        ))}
      </div>
    </>
  );
}
