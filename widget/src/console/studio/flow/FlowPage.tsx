import type { Route } from "../../route";
import { DraftLinks, StudioPage } from "../StudioPage";
import { s } from "../text";
import { Editor } from "./Editor";
import { Examples } from "./Examples";
import { Prompts } from "./Prompts";
import { Settings } from "./Settings";
import { Texts } from "./Texts";
import { FlowClash, withForm } from "./useFlow";

const views = {
  settings: withForm(Settings),
  texts: withForm(Texts),
  examples: withForm(Examples),
  prompts: withForm(Prompts),
  editor: Editor,
};

export function FlowPage({ route }: { route: Route }) {
  return (
    <>
      <StudioPage
        title={s.flow}
        hint={s.editsAreDrafts}
        route={route}
        tabs={s.flowTabs}
        views={views}
        actions={<DraftLinks />}
      />
      <FlowClash />
    </>
  );
}
