import { useState } from "preact/hooks";
import type { CatalogueVersion, CatalogueVersions } from "../../core/wire";
import { api } from "../http";
import { t } from "../text/catalogue";
import { dateAndTime } from "../text/format";
import { Button } from "../ui/Button";
import { FormDialog } from "../ui/Dialog";
import { icons } from "../ui/icons";
import { Empty, Loaded } from "../ui/States";
import { Table } from "../ui/Table";
import { useLoad } from "../ui/useLoad";
import { catalogue, refreshCatalogue } from "./state";
import { w } from "./words";

function whatChanged(made: CatalogueVersion) {
  const counts = (["added", "changed", "removed"] as const).filter((kind) => made[kind]);
  return [
    made.restored === undefined ? made.note : w.restoredFrom(made.restored),
    ...counts.map((kind) => `${w.counts[kind]} ${made[kind]}`),
  ].join(" · ");
}

export function Versions() {
  const versions = useLoad(() => api.get<CatalogueVersions>("catalogue/versions"), [catalogue.value?.version]);
  const [wanted, setWanted] = useState<number>();
  const items = versions.value?.items ?? [];
  const latest = items[0]?.version;
  const action = ({ version }: CatalogueVersion) => (
    <Button small onClick={() => setWanted(version === latest ? version - 1 : version)}>
      {version === latest ? w.undo : w.restore}
    </Button>
  );
  return (
    <>
      <Loaded from={versions}>
        {() =>
          items.length ? (
            <Table
              stacked
              label={w.tabs.versions}
              rows={items}
              rowKey={(made) => String(made.version)}
              columns={[
                { title: w.version, cell: (made) => <b>{`${made.version} · ${w.count(made.products)}`}</b> },
                { title: w.what, cell: whatChanged },
                { title: w.when, cell: (made) => `${made.author} · ${dateAndTime(made.created_at)}` },
                { title: t.actions, kind: "actions", cell: action },
              ]}
            />
          ) : (
            <Empty icon={icons.clock} title={w.noVersions} />
          )
        }
      </Loaded>
      {wanted !== undefined && (
        <FormDialog
          title={w.restoreTitle(wanted)}
          action={w.restore}
          onSubmit={() =>
            api.post(`catalogue/versions/${wanted}/restore`, { version: latest }).finally(() => void refreshCatalogue())
          }
          onClose={() => setWanted(undefined)}
        >
          <p>{w.restoreHint(items.find(({ version }) => version === wanted)?.products ?? 0)}</p>
        </FormDialog>
      )}
    </>
  );
}
