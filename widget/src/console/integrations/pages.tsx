import { BASE } from "../http";
import { addPage } from "../registry";
import { Page } from "../ui/Page";
import "./integrations.css";
import { Keys } from "./Keys";
import { Webhooks } from "./Webhooks";
import { w } from "./words";

const PLUG = "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4";

function Integrations() {
  const description = (
    <a class="button plain" href={new URL("api/v1/openapi.json", BASE).href} target="_blank" rel="noreferrer">
      {w.description}
    </a>
  );
  return (
    <Page title={w.page} hint={w.hint} actions={description}>
      <Keys />
      <Webhooks />
    </Page>
  );
}

addPage({ name: "integrations", title: () => w.page, icon: PLUG, order: 95, adminOnly: true, view: Integrations });
