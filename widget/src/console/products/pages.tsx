import { useState } from "preact/hooks";
import { addPage } from "../registry";
import type { Route } from "../route";
import { FileButton } from "../studio/Toolbar";
import { Page } from "../ui/Page";
import { tabIn, Tabs } from "../ui/Tabs";
import { useLoad } from "../ui/useLoad";
import { ImportDialog } from "./ImportDialog";
import { List, TAG } from "./List";
import "./products.css";
import { Gaps, Interest } from "./reports";
import { refreshCatalogue } from "./state";
import { Versions } from "./Versions";
import { w } from "./words";

const VIEWS = { list: List, interest: Interest, gaps: Gaps, versions: Versions };

function Products({ route }: { route: Route }) {
  const [file, setFile] = useState<File>();
  const tab = tabIn(route, w.tabs);
  const View = VIEWS[tab];
  useLoad(refreshCatalogue, [tab]);
  return (
    <Page title={w.page} hint={w.hint} actions={<FileButton onFile={setFile}>{w.import}</FileButton>}>
      <Tabs label={w.page} route={route} tabs={w.tabs} />
      <View />
      {file && <ImportDialog file={file} onFile={setFile} onClose={() => setFile(undefined)} />}
    </Page>
  );
}

addPage({ name: "products", title: () => w.page, icon: TAG, order: 35, adminOnly: true, view: Products });
