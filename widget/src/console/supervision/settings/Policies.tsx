import { useState } from "preact/hooks";
import type { DeadlineTarget, SlaPolicy, Tier } from "../../../core/wire";
import { useDesk } from "../../desk/desk";
import { named, t } from "../../text/catalogue";
import { teamName } from "../../text/names";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Empty } from "../../ui/States";
import { type Column, Table } from "../../ui/Table";
import { w } from "../text";
import { type Editing, Select, TeamTicks, Ticks } from "./editing";

const TARGETS: DeadlineTarget[] = ["first_reply", "resolution", "ticket"];
const UP = "M12 19V5M6 11l6-6 6 6";
const unitOf = (seconds: number) => (seconds % 1800 === 0 && seconds >= 3600 ? 3600 : 60);
const priorityName = (least: number) => w.priorities[least] ?? w.priorityFrom(least);

function entered(form: FormData): SlaPolicy {
  const targets = TARGETS.filter((target) => typed(form, `${target}_s`)).map((target): [string, number] => [
    `${target}_s`,
    Number(typed(form, `${target}_s`)) * Number(typed(form, `${target}_unit`)),
  ]);
  return {
    ...Object.fromEntries(targets),
    ...(typed(form, "escalate_to") && { escalate_to: typed(form, "escalate_to") }),
    name: typed(form, "name"),
    teams: form.getAll("teams") as string[],
    tiers: form.getAll("tiers") as Tier[],
    min_priority: Number(typed(form, "min_priority")),
    business_hours: form.has("business_hours"),
    warn_percent: Number(typed(form, "warn_percent")),
    make_urgent: form.has("make_urgent"),
  };
}

function Target({ target, seconds }: { target: DeadlineTarget; seconds: number | undefined }) {
  const unit = seconds ? unitOf(seconds) : target === "first_reply" ? 60 : 3600;
  return (
    <div class="with-unit">
      <Field label={w.targets[target]} hint={w.targetHints[target]}>
        <input name={`${target}_s`} type="number" min={0} step="any" defaultValue={seconds ? seconds / unit : ""} />
      </Field>
      <Select name={`${target}_unit`} aria-label={w.unitOf(w.targets[target])} options={w.units} initial={`${unit}`} />
    </div>
  );
}

interface EditorProps {
  policy: SlaPolicy | undefined;
  onSave: (policy: SlaPolicy) => Promise<void>;
  onClose: () => void;
}

function Editor({ policy, onSave, onClose }: EditorProps) {
  const { teams } = useDesk().queues.roster.value;
  const least = policy?.min_priority ?? 0;
  return (
    <FormDialog
      title={policy ? t.editThing(policy.name) : w.newPolicy}
      action={t.save}
      onSubmit={(form) => onSave(entered(form))}
      onClose={onClose}
    >
      <Field label={w.name}>
        <input name="name" required maxLength={64} autocomplete="off" defaultValue={policy?.name} />
      </Field>
      {TARGETS.map((target) => (
        <Target key={target} target={target} seconds={policy?.[`${target}_s`]} />
      ))}
      <label class="check">
        <input type="checkbox" name="business_hours" defaultChecked={policy?.business_hours ?? true} />
        {w.businessHours}
      </label>
      <TeamTicks ticked={policy?.teams} />
      <Ticks
        legend={w.tiers}
        name="tiers"
        options={Object.entries(t.tiers)}
        ticked={policy?.tiers}
        hint={w.noneIsAll}
      />
      <div class="fields">
        <Field label={w.priority}>
          <Select
            name="min_priority"
            options={{ ...w.priorities, [least]: priorityName(least) }}
            initial={`${least}`}
          />
        </Field>
        <Field label={w.warnPercent}>
          <input
            name="warn_percent"
            type="number"
            required
            min={1}
            max={99}
            defaultValue={policy?.warn_percent ?? 80}
          />
        </Field>
      </div>
      <Field label={w.escalateTo} hint={w.escalateHint}>
        <Select
          name="escalate_to"
          options={{ "": w.keepTeam, ...Object.fromEntries(teams.map((team) => [team, teamName(team)])) }}
          initial={policy?.escalate_to ?? ""}
        />
      </Field>
      <label class="check">
        <input type="checkbox" name="make_urgent" defaultChecked={policy?.make_urgent} />
        {w.makeUrgent}
      </label>
    </FormDialog>
  );
}

function covers({ teams, tiers, min_priority }: SlaPolicy): string {
  const parts = [
    teams.map(teamName),
    tiers.map((tier) => named(t.tiers, tier)),
    min_priority ? [priorityName(min_priority)] : [],
  ];
  return parts.flatMap((names) => names.join(t.comma) || []).join(" · ") || w.everything;
}

/** Behind a policy for all work, a narrower one would never be reached. */
function withNew(policies: SlaPolicy[], policy: SlaPolicy): SlaPolicy[] {
  const coversAll = (one: SlaPolicy) => !one.teams.length && !one.tiers.length && !one.min_priority;
  const first = coversAll(policy) ? -1 : policies.findIndex(coversAll);
  return policies.toSpliced(first < 0 ? policies.length : first, 0, policy);
}

const limit = (target: DeadlineTarget): Column<SlaPolicy> => ({
  title: w.targets[target],
  kind: "number",
  cell: (policy) => {
    const seconds = policy[`${target}_s`];
    return seconds
      ? (unitOf(seconds) === 60 ? t.minutes : t.hours)(Number((seconds / unitOf(seconds)).toFixed(2)))
      : "–";
  },
});

export function Policies({ setup, save }: Editing) {
  const { policies } = setup.rules;
  const [editing, setEditing] = useState<{ policy?: SlaPolicy }>();
  const [removing, setRemoving] = useState<SlaPolicy>();
  const without = (policy: SlaPolicy) => policies.filter((other) => other !== policy);
  const put = (policy: SlaPolicy) =>
    save({
      policies: editing?.policy ? policies.with(policies.indexOf(editing.policy), policy) : withNew(policies, policy),
    });

  const name = (policy: SlaPolicy) => (
    <>
      <b>{policy.name}</b> {!policy.business_hours && <small>{w.roundTheClock}</small>}
    </>
  );
  const whenMissed = ({ escalate_to, make_urgent }: SlaPolicy) =>
    [escalate_to && `→ ${teamName(escalate_to)}`, make_urgent && t.urgent].filter(Boolean).join(" · ") || "–";
  const actions = (policy: SlaPolicy) => {
    const moveUp = () => save({ policies: without(policy).toSpliced(policies.indexOf(policy) - 1, 0, policy) });
    return (
      <>
        {policy !== policies[0] && (
          <Button small look="quiet" icon={UP} label={w.moveUp(policy.name)} onClick={moveUp} />
        )}
        <Button
          small
          look="quiet"
          icon={icons.edit}
          label={t.editThing(policy.name)}
          onClick={() => setEditing({ policy })}
        />
        <Button
          small
          look="quiet"
          icon={icons.trash}
          label={t.deleteThing(policy.name)}
          onClick={() => setRemoving(policy)}
        />
      </>
    );
  };

  return (
    <section class="stack">
      <div class="page-head">
        <div>
          <h2>{w.policies}</h2>
          <p>{w.policiesHint}</p>
        </div>
        <Button look="primary" icon={icons.plus} onClick={() => setEditing({})}>
          {w.newPolicy}
        </Button>
      </div>
      {policies.length ? (
        <Table
          stacked
          label={w.policies}
          rows={policies}
          rowKey={(policy) => policy.name}
          columns={[
            { title: w.name, cell: name },
            { title: w.covers, cell: covers },
            ...TARGETS.map(limit),
            { title: w.whenMissed, cell: whenMissed },
            { title: t.actions, kind: "actions", cell: actions },
          ]}
        />
      ) : (
        <Empty icon={icons.clock} title={w.noPolicies} hint={w.noPoliciesHint} />
      )}
      {editing && <Editor policy={editing.policy} onSave={put} onClose={() => setEditing(undefined)} />}
      {removing && (
        <FormDialog
          danger
          title={t.deleteThing(removing.name)}
          action={t.delete}
          onSubmit={() => save({ policies: without(removing) })}
          onClose={() => setRemoving(undefined)}
        >
          <p>{w.deletePolicyHint}</p>
        </FormDialog>
      )}
    </section>
  );
}
