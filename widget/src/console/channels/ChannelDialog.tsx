import { useRef } from "preact/hooks";
import type { ChannelField, ChannelView } from "../../core/wire";
import { Failure } from "../failure";
import { api } from "../http";
import { Dialog, FormDialog } from "../ui/Dialog";
import { Facts } from "../ui/Facts";
import { Field, typed } from "../ui/Form";
import { CallbackAddress } from "./CallbackAddress";
import { w, worded } from "./words";

function Input({ field: { name, kind, label, help, required, options, value, is_set } }: { field: ChannelField }) {
  if (kind === "switch")
    return (
      <div class="field">
        <label class="check">
          <input type="checkbox" name={name} defaultChecked={value === "true"} />
          {worded(label)}
        </label>
        {help && <small>{worded(help)}</small>}
      </div>
    );
  return (
    <Field label={worded(label)} hint={worded(help) || undefined}>
      {kind === "choice" ? (
        <select name={name} required={required}>
          {[...(value ? [] : [""]), ...options].map((option) => (
            <option key={option} selected={option === value}>
              {option}
            </option>
          ))}
        </select>
      ) : kind === "secret" ? (
        <input
          name={name}
          type="password"
          // Or the browser fills in the admin's own password.
          autocomplete="new-password"
          required={required && !is_set}
          placeholder={is_set ? w.secretKept : undefined}
        />
      ) : (
        <input
          name={name}
          inputMode={kind === "number" ? "decimal" : "text"}
          autocomplete="off"
          autocapitalize="off"
          spellcheck={false}
          required={required}
          // A default is shown and not saved, so that it can change with the other fields.
          defaultValue={is_set ? value : undefined}
          placeholder={is_set ? undefined : value}
        />
      )}
    </Field>
  );
}

function wrongField(error: unknown, fields: ChannelField[]): ChannelField | undefined {
  return fields.find(({ name }) => error instanceof Failure && error.fields[0]?.field === name);
}

interface Props {
  channel: ChannelView;
  onSaved: (saved: ChannelView) => void;
  onClose: () => void;
}

export function ChannelDialog({ channel, onSaved, onClose }: Props) {
  const { name, fields, help, source } = channel;
  const title = worded(channel.title);
  const guidance = help && <p class="text muted">{worded(help)}</p>;
  const more = useRef<HTMLDetailsElement>(null);
  const optional = fields.filter(({ required }) => !required);

  async function save(form: FormData) {
    const valueOf = ({ name, kind }: ChannelField) => (kind === "switch" ? String(form.has(name)) : typed(form, name));
    const values = Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
    try {
      onSaved(await api.put<ChannelView>(`channels/${name}`, { values }));
    } catch (error) {
      const field = wrongField(error, fields);
      if (!field) throw error;
      if (more.current && !field.required) more.current.open = true;
      document.querySelector<HTMLElement>(`dialog [name="${field.name}"]`)?.focus();
      if (values[field.name]?.trim()) throw error;
      // It may be empty, but not with what the other fields say.
      const ask = field.kind === "secret" && field.is_set ? w.enterAgain : w.fillIn;
      throw new Failure("needed", ask(worded(field.label)));
    }
  }

  if (source === "settings")
    return (
      <Dialog title={title} onClose={onClose}>
        <div class="form">
          <p class="notice">{w.fromSettings}</p>
          <Facts of={fields.map(({ label, value, is_set }) => [worded(label), value ?? (is_set && w.secretHidden)])} />
          {guidance}
        </div>
      </Dialog>
    );
  return (
    <FormDialog title={title} action={w.saveAndTest} onSubmit={save} onClose={onClose}>
      {guidance}
      {fields.map((field) => field.required && <Input key={field.name} field={field} />)}
      {optional.length > 0 && (
        <details class="folded" ref={more}>
          <summary>{w.moreSettings}</summary>
          <div class="stack">
            {optional.map((field) => (
              <Input key={field.name} field={field} />
            ))}
          </div>
        </details>
      )}
      <CallbackAddress channel={channel} />
    </FormDialog>
  );
}
