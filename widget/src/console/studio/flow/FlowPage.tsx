import type { Route } from "../../route";
import { useLoad } from "../../ui/useLoad";
import { FlowSelect } from "../places/FlowSelect";
import { Places } from "../places/Places";
import { locationOn, placesOf } from "../places/rules";
import { loadSideFlows, MAIN, picked, sideFlows } from "../places/sideFlows";
import { p } from "../places/text";
import { CanvasTab } from "../FlowDrawing";
import { DraftLinks, StudioPage } from "../StudioPage";
import { s } from "../text";
import { goTo } from "../trials/rehearsal";
import { Editor } from "./Editor";
import { Examples } from "./Examples";
import { Prompts } from "./Prompts";
import { RequestsTab } from "./RequestsTab";
import { Settings } from "./Settings";
import { Texts } from "./Texts";
import { FlowClash, pickFlow, withForm } from "./useFlow";

const views = {
  requests: withForm(RequestsTab),
  settings: withForm(Settings),
  texts: withForm(Texts),
  examples: withForm(Examples),
  prompts: withForm(Prompts),
  canvas: CanvasTab,
  editor: Editor,
  places: Places,
};

export function FlowPage({ route }: { route: Route }) {
  useLoad(loadSideFlows, []);
  const side = sideFlows.value.find(({ name }) => name === picked.value);
  return (
    <>
      <StudioPage
        viewKey={route.parts[0] === "places" ? MAIN : picked.value}
        title={side ? `${s.flow} · ${side.name}` : s.flow}
        hint={side ? `${p.runsOnThese(placesOf(side.where))} ${s.editsAreDrafts}` : s.editsAreDrafts}
        route={route}
        tabs={{ ...s.flowTabs, places: p.tab }}
        views={views}
        actions={
          <>
            <FlowSelect label={p.editing} value={picked.value} onChange={pickFlow} />
            <DraftLinks onTry={() => sideFlows.value.length && goTo(side ? locationOn(side) : {})} />
          </>
        }
      />
      <FlowClash />
    </>
  );
}
