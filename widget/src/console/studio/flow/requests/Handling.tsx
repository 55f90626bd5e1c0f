import type { RequestFields } from "../../../../core/wire";
import { named, t } from "../../../text/catalogue";
import { teamName } from "../../../text/names";
import { Field } from "../../../ui/Form";
import { s } from "../../text";
import { actionName, capitalised, numberIn, SHOP_ACTION, writes } from "./forms";
import type { PartProps } from "./RequestEditor";
import { r } from "./text";

type Option = [value: string, words: string];

interface PickProps {
  label: string;
  hint?: string | undefined;
  required?: boolean;
  value: string | undefined;
  options: Option[];
  onPick: (value: string | undefined) => void;
}

function Pick({ label, hint, required, value = "", options, onPick }: PickProps) {
  // What the flow's text says stays on offer, though the form could not have written it.
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return (
    <Field label={label} hint={hint}>
      <select required={required} value={value} onChange={(event) => onPick(event.currentTarget.value || undefined)}>
        {all.map(([each, words]) => (
          <option key={each} value={each}>
            {words}
          </option>
        ))}
      </select>
    </Field>
  );
}

interface TicksProps<T> {
  legend: string;
  hint?: string;
  options: [T, string][];
  ticked: T[] | undefined;
  onTick: (ticked: T[]) => void;
}

function Ticks<T extends string>({ legend, hint, options, ticked = [], onTick }: TicksProps<T>) {
  const toggle = (name: T) =>
    onTick(ticked.includes(name) ? ticked.filter((each) => each !== name) : [...ticked, name]);
  return (
    <fieldset>
      <legend>{legend}</legend>
      {options.map(([name, words]) => (
        <label key={name} class="check">
          <input type="checkbox" checked={ticked.includes(name)} onChange={() => toggle(name)} />
          {words}
        </label>
      ))}
      {hint && <small class="ticks-hint">{hint}</small>}
    </fieldset>
  );
}

function Arguments({ request, forms, change }: PartProps) {
  const parameters = forms.tools.find(({ name }) => name === request.tool)?.parameters ?? [];
  const options: Option[] = [
    ["", r.notSent],
    ...(request.details ?? []).map(({ name, label }): Option => [`{details.${name}}`, capitalised(label)]),
    ["{customer.id}", r.customerId],
    ["{ticket.reference}", r.reference],
  ];
  return (
    parameters.length > 0 && (
      <div class="fields">
        {parameters.map(({ name, description, required }) => (
          <Pick
            key={name}
            label={r.sent(description || name)}
            // One that the flow's text gives as a number or a list is not shown.
            required={required && request.tool !== forms.requests.find((each) => each.name === request.name)?.tool}
            value={request.arguments?.[name]}
            options={options}
            onPick={(value = "") => change({ arguments: { ...request.arguments, [name]: value } })}
          />
        ))}
      </div>
    )
  );
}

export function Handling({ teams, ...part }: PartProps & { teams: string[] }) {
  const { request, forms, change } = part;
  const { tool, approval = "always", states, window_days } = request;
  const saved = forms.requests.find(({ name }) => name === request.name);
  const tools = [undefined, forms.has_shop ? SHOP_ACTION : undefined, ...forms.tools.map(({ name }) => name)];
  const hasOrder = request.details?.some(({ name }) => ["order", "parcel"].includes(name)) && forms.has_shop;
  const isOwn = !forms.taught.includes(request.name ?? "");
  const shopHint = `${r.shopHint} ${request.name ? r.shopName(request.name) : ""}`;
  type State = NonNullable<typeof states>[number];
  return (
    <>
      <div class="fields">
        <Pick
          label={r.action}
          hint={tool === SHOP_ACTION && isOwn ? shopHint : undefined}
          value={tool}
          options={[...new Set([...tools, saved?.tool])].map((name) => [name ?? "", actionName(name, forms)])}
          onPick={(tool) => change({ tool, arguments: (tool === saved?.tool && saved?.arguments) || {} })}
        />
        <Pick
          label={t.team}
          value={request.team}
          options={[
            ["", s.usualTeam(teamName(teams[0] ?? ""))],
            ...teams.map((name): Option => [name, teamName(name)]),
          ]}
          onPick={(team) => change({ team })}
        />
        {writes(tool, forms) && (
          <Pick
            label={r.approval}
            value={approval}
            options={Object.entries(r.approvals).filter(([name]) => name !== "other" || saved?.approval === name)}
            onPick={(approval) => change({ approval: approval as RequestFields["approval"] })}
          />
        )}
      </div>
      {approval === "unless" && (
        <div class="fields">
          <Field label={r.below}>
            <input
              name="below"
              type="number"
              min={0.01}
              step={0.01}
              defaultValue={request.below}
              onInput={(event) => change({ below: numberIn(event.currentTarget) })}
            />
          </Field>
          <Ticks
            legend={r.tiers}
            options={(["vip", "enterprise"] as const).map((tier) => [tier, named(t.tiers, tier)])}
            ticked={request.tiers}
            onTick={(tiers) => change({ tiers })}
          />
        </div>
      )}
      <Arguments {...part} />
      {!!(hasOrder || states?.length || window_days) && (
        <>
          <Ticks
            legend={r.states}
            hint={r.statesHint}
            options={Object.entries(forms.order_states) as [State, string][]}
            ticked={states}
            onTick={(states) => change({ states })}
          />
          <Field label={r.window} hint={r.windowHint}>
            <input
              name="window_days"
              type="number"
              min={1}
              max={36500}
              placeholder={r.noLimit}
              defaultValue={window_days}
              onInput={(event) => change({ window_days: numberIn(event.currentTarget) })}
            />
          </Field>
        </>
      )}
    </>
  );
}
