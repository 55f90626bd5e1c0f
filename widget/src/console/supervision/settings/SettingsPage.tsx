import { useState } from "preact/hooks";
import type { DeskRules, DeskSetup } from "../../../core/wire";
import { WrapUpReasons } from "../../customers/WrapUp";
import { useDesk } from "../../desk/desk";
import { Failure } from "../../failure";
import { api } from "../../http";
import type { Route } from "../../route";
import { t } from "../../text/catalogue";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, Form, typed } from "../../ui/Form";
import { Page } from "../../ui/Page";
import { Loaded } from "../../ui/States";
import { tabIn, Tabs } from "../../ui/Tabs";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { w } from "../text";
import { Hours } from "./Hours";
import { Policies } from "./Policies";
import { Recipients } from "./Recipients";
import { type Editing, saveButton } from "./editing";

function Assignment({ setup: { rules }, save }: Editing) {
  const waits = Object.keys(w.waits) as (keyof typeof w.waits)[];
  const entered = (form: FormData) => Object.fromEntries(waits.map((name) => [name, Number(typed(form, name))]));
  return (
    <div class="card">
      <Form onSubmit={(form) => save({ ...entered(form), auto_assign: form.has("auto_assign") })} buttons={saveButton}>
        <div>
          <label class="check">
            <input type="checkbox" name="auto_assign" defaultChecked={rules.auto_assign} />
            {w.autoAssign}
          </label>
          <small>{w.autoAssignHint}</small>
        </div>
        {waits.map((name) => (
          <Field key={name} label={w.waits[name]}>
            <input name={name} type="number" required min={1} step="any" defaultValue={rules[name]} />
          </Field>
        ))}
      </Form>
    </div>
  );
}

const PARTS = { policies: Policies, hours: Hours, assignment: Assignment, wrapUp: WrapUpReasons, alerts: Recipients };

export function SettingsPage({ route }: { route: Route }) {
  const desk = useDesk();
  const tab = tabIn(route, PARTS);
  const loaded = useLoad(() => api.get<DeskSetup>("desk"), [tab]);
  const [resetting, setResetting] = useState(false);
  const Part = PARTS[tab];

  function changed() {
    toast(t.saved);
    loaded.reload();
    void desk.sync();
  }

  /** Another admin's change to another tab is no reason to refuse this one. */
  async function save(seen: DeskRules, change: Partial<DeskRules>) {
    const { rules, revision } = await api.get<DeskSetup>("desk");
    const keys = Object.keys(change) as (keyof DeskRules)[];
    if (keys.some((key) => JSON.stringify(rules[key]) !== JSON.stringify(seen[key]))) {
      throw new Failure("changed_meanwhile", w.changedMeanwhile);
    }
    await api.patch("desk", { ...change, revision });
    changed();
  }

  return (
    <Page title={w.settingsTitle} hint={w.settingsHint}>
      <Tabs label={w.settingsTitle} route={route} tabs={w.settingsTabs} />
      <Loaded from={loaded}>
        {(setup) => (
          <>
            <Part key={setup.revision} setup={setup} save={(change) => save(setup.rules, change)} />
            {setup.changed.length > 0 && tab !== "alerts" && (
              <div class="card-head">
                <small>{w.overridesFile}</small>
                <Button small look="quiet" onClick={() => setResetting(true)}>
                  {w.reset}
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
      {resetting && (
        <FormDialog
          danger
          title={w.reset}
          action={t.delete}
          onSubmit={() => api.delete("desk").then(changed)}
          onClose={() => setResetting(false)}
        >
          <p>{w.resetHint}</p>
        </FormDialog>
      )}
    </Page>
  );
}
