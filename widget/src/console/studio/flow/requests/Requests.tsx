import type { RequestFields, RequestForms } from "../../../../core/wire";
import { language } from "../../../preferences";
import { href } from "../../../route";
import { t } from "../../../text/catalogue";
import { Badge } from "../../../ui/Badge";
import { Icon } from "../../../ui/Icon";
import { icons } from "../../../ui/icons";
import { Empty, Loaded } from "../../../ui/States";
import { Table } from "../../../ui/Table";
import { useLoad } from "../../../ui/useLoad";
import { RemoveButton } from "../../Confirm";
import { s } from "../../text";
import { Toolbar } from "../../Toolbar";
import { holdForm, useUnsaved } from "../unsaved";
import { type FormProps, saveChanges } from "../useFlow";
import { actionName, awaitsShop, capitalised, changesTo, formsIn, NEW, writes } from "./forms";
import { RequestEditor } from "./RequestEditor";
import { r } from "./text";

function List({ forms }: { forms: RequestForms }) {
  const unsaved = useUnsaved().forms;
  const isBuiltIn = (row: RequestFields) => Number(forms.taught.includes(row.name!));
  const begun = unsaved[`requests/${NEW}`];

  async function remove(row: RequestFields) {
    await saveChanges(({ source }) => changesTo(source, row));
    holdForm(`requests/${row.name}`, undefined);
  }

  const title = (row: RequestFields) => (
    <>
      <a href={href("flow", "requests", row.name!)}>{row.title}</a>{" "}
      {unsaved[`requests/${row.name}`] && <Badge tone="warn">{s.notSaved}</Badge>}
    </>
  );
  const asked = ({ details = [] }: RequestFields) =>
    capitalised(details.flatMap(({ required, label }) => (required ? [label] : [])).join(t.comma)) || "—";
  const then = ({ tool, approval }: RequestFields) =>
    writes(tool, forms) && !awaitsShop(tool, forms) && approval !== "never"
      ? r.afterApproval(actionName(tool, forms))
      : actionName(tool, forms);
  const removal = (row: RequestFields) => (
    <RemoveButton name={row.title} hint={r.removeHint(row.title)} remove={() => remove(row)} />
  );

  return (
    <>
      <Toolbar hint={r.hint}>
        <a class="button primary" href={href("flow", "requests", NEW)}>
          <Icon path={icons.plus} />
          <span>{r.add}</span>
        </a>
      </Toolbar>
      {begun && (
        <p class="notice warn unsaved">
          {s.notSaved} <a href={href("flow", ...begun.at)}>{begun.label}</a>
        </p>
      )}
      {forms.requests.length ? (
        <Table
          label={s.flowTabs.requests}
          rows={forms.requests.toSorted((a, b) => isBuiltIn(a) - isBuiltIn(b))}
          rowKey={(row) => row.name!}
          columns={[
            { title: s.request, cell: title },
            { title: r.asksFor, cell: asked },
            { title: r.then, kind: "minor", cell: then },
            { title: t.actions, kind: "actions", cell: removal },
          ]}
        />
      ) : (
        <Empty icon={icons.ticket} title={r.none} />
      )}
    </>
  );
}

export function Requests({ source, form, route }: FormProps) {
  const loaded = useLoad(() => formsIn(source), [source, language.value]);
  const name = route.parts[1];
  return (
    <Loaded from={loaded}>
      {(forms) => (
        <>
          {!forms.runs && <p class="notice warn">{r.doesNotRun}</p>}
          {name ? (
            <RequestEditor key={name} name={name} forms={forms} source={source} teams={form.teams} />
          ) : (
            <List forms={forms} />
          )}
        </>
      )}
    </Loaded>
  );
}
