/** Which flow runs where: adding a side flow, saying where it runs, ordering and removing it. */
import { useState } from "preact/hooks";
import type { SideFlowEdit, SideFlowList, SideFlowView } from "../../../core/wire";
import { api } from "../../http";
import { go, href } from "../../route";
import { Button } from "../../ui/Button";
import { FormDialog } from "../../ui/Dialog";
import { Field, typed } from "../../ui/Form";
import { icons } from "../../ui/icons";
import { Loaded } from "../../ui/States";
import { type Column, Table } from "../../ui/Table";
import { toast } from "../../ui/Toasts";
import { useLoad } from "../../ui/useLoad";
import { RemoveButton } from "../Confirm";
import { DraftMark } from "../Difference";
import { changing } from "../draft";
import { useForgetUnsaved } from "../flow/unsaved";
import { pickFlow } from "../flow/useFlow";
import { studioIcons } from "../icons";
import { s } from "../text";
import { Toolbar } from "../Toolbar";
import { placesOf, RulesField, rulesIn } from "./rules";
import { following, loadSideFlows, MAIN, sideFlows } from "./sideFlows";
import { p } from "./text";

const COPY = "copy:";
const pathOf = ({ name }: SideFlowView) => `side-flows/${encodeURIComponent(name)}`;

async function save(call: Promise<SideFlowList>): Promise<void> {
  await following(changing(call)).catch(async (error: unknown) => {
    // After a conflict, the next try starts from the colleague's change.
    await loadSideFlows();
    throw error;
  });
  toast(s.savedToDraft);
}

const change = (side: SideFlowView, edit: Omit<SideFlowEdit, "revision">) =>
  save(api.put(pathOf(side), { ...edit, revision: side.revision }));

async function open(name: string): Promise<void> {
  await pickFlow(name);
  go(href("flow"));
}

function AddDialog({ onClose }: { onClose: () => void }) {
  async function add(form: FormData) {
    const start = typed(form, "start");
    const from = start.startsWith(COPY) ? { copy_of: start.slice(COPY.length) } : { shipped: start };
    await save(api.post("side-flows", { name: typed(form, "name"), where: rulesIn(form), ...from }));
    // The next edit is meant for it.
    await pickFlow(sideFlows.peek().at(-1)!.name);
  }
  return (
    <FormDialog title={p.add} action={s.saveToDraft} onSubmit={add} onClose={onClose}>
      <Field label={p.name}>
        <input name="name" required maxLength={40} autocomplete="off" />
      </Field>
      <RulesField required label={p.runsOn} rules={[]} />
      <Field label={p.startFrom}>
        <select name="start">
          {[MAIN, ...sideFlows.value.map(({ name }) => name)].map((name) => (
            <option key={name} value={COPY + name}>
              {p.copyOf(name === MAIN ? p.main : name)}
            </option>
          ))}
          {Object.entries(p.shipped).map(([name, title]) => (
            <option key={name} value={name}>
              {title}
            </option>
          ))}
        </select>
      </Field>
    </FormDialog>
  );
}

export function Places() {
  const loaded = useLoad(loadSideFlows, []);
  const forgetUnsaved = useForgetUnsaved();
  const [adding, setAdding] = useState(false);
  const [moving, setMoving] = useState<string>();
  const sides = sideFlows.value;
  const moved = sides.find(({ name }) => name === moving);

  async function remove(side: SideFlowView) {
    await save(api.delete(`${pathOf(side)}?revision=${side.revision}`));
    forgetUnsaved(side.name);
  }

  // The last row, which is undefined, is the main flow.
  const columns: Column<SideFlowView | undefined>[] = [
    {
      title: p.flow,
      cell: (side) => (
        <div class="studio-row">
          <b>{side?.name ?? p.main}</b>
          <DraftMark action={side?.draft} />
        </div>
      ),
    },
    {
      title: p.runsOn,
      cell: (side) => (
        <div class="places">
          {side ? placesOf(side.where) : <span class="muted">{sides.length ? p.everywhereElse : p.everywhere}</span>}
          {side && side.taken.length > 0 && <p class="notice warn">{p.taken(placesOf(side.taken))}</p>}
        </div>
      ),
    },
    {
      title: p.actions,
      kind: "actions",
      cell: (side) => (
        <div class="buttons places-actions">
          {side && side !== sides[0] && (
            <Button
              small
              look="quiet"
              icon={studioIcons.up}
              label={p.up(side.name)}
              onClick={() => change(side, { place: sides.indexOf(side) })}
            />
          )}
          {side && (
            <>
              <Button
                small
                look="quiet"
                icon={icons.edit}
                label={p.changePlaces(side.name)}
                onClick={() => setMoving(side.name)}
              />
              <RemoveButton name={side.name} hint={p.removeHint(side.name)} remove={() => remove(side)} />
            </>
          )}
          <Button small label={p.editFlow(side?.name ?? p.main)} onClick={() => open(side?.name ?? MAIN)}>
            {p.edit}
          </Button>
        </div>
      ),
    },
  ];

  return (
    <>
      <Toolbar hint={p.intro}>
        <Button look="primary" icon={icons.plus} onClick={() => setAdding(true)}>
          {p.add}
        </Button>
      </Toolbar>
      <Loaded from={loaded}>
        {() => (
          <Table
            stacked
            label={p.tab}
            columns={columns}
            rows={[...sides, undefined]}
            rowKey={(side) => side?.name ?? MAIN}
          />
        )}
      </Loaded>
      {adding && <AddDialog onClose={() => setAdding(false)} />}
      {moved && (
        <FormDialog
          title={p.changePlaces(moved.name)}
          action={s.saveToDraft}
          onSubmit={(form) => change(moved, { where: rulesIn(form) })}
          onClose={() => setMoving(undefined)}
        >
          <RulesField required label={p.runsOn} rules={moved.where} />
        </FormDialog>
      )}
    </>
  );
}
