/** What the tabs of the settings page share. */
import { useState } from "preact/hooks";
import type { DeskRules, DeskSetup } from "../../../core/wire";
import { useDesk } from "../../desk/desk";
import { t } from "../../text/catalogue";
import { teamName } from "../../text/names";
import { Button } from "../../ui/Button";
import { w } from "../text";

export interface Editing {
  setup: DeskSetup;
  save: (change: Partial<DeskRules>) => Promise<void>;
}

export const saveButton = (busy: boolean) => (
  <Button submit look="primary" busy={busy}>
    {t.save}
  </Button>
);

interface TicksProps {
  legend: string;
  name: string;
  options: [value: string, title: string][];
  ticked: readonly string[] | undefined;
  hint?: string;
}

export function Ticks({ legend, name, options, ticked, hint }: TicksProps) {
  return (
    <fieldset>
      <legend>{legend}</legend>
      {options.map(([value, title]) => (
        <label key={value} class="check">
          <input type="checkbox" name={name} value={value} defaultChecked={ticked?.includes(value)} />
          {title}
        </label>
      ))}
      {hint && <small>{hint}</small>}
    </fieldset>
  );
}

export function TeamTicks({ ticked }: { ticked: string[] | undefined }) {
  const teams = new Set([...useDesk().queues.roster.value.teams, ...(ticked ?? [])]);
  const options = [...teams].map((team): [string, string] => [team, teamName(team)]);
  return <Ticks legend={t.teams} name="teams" options={options} ticked={ticked} hint={w.noneIsAll} />;
}

interface SelectProps {
  name: string;
  options: Record<string, string>;
  initial: string;
  /** From the `Field` around it. */
  id?: string;
  "aria-label"?: string;
  "aria-describedby"?: string;
}

/** Keeps what was chosen when its form is drawn again. */
export function Select({ options, initial, ...attributes }: SelectProps) {
  const [value, setValue] = useState(initial);
  return (
    <select {...attributes} value={value} onChange={(event) => setValue(event.currentTarget.value)}>
      {Object.entries(options).map(([option, title]) => (
        <option key={option} value={option}>
          {title}
        </option>
      ))}
    </select>
  );
}
