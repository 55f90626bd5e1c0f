import type { Route } from "../../route";
import { DraftLinks, StudioPage } from "../StudioPage";
import { s } from "../text";
import { Entries } from "./Entries";
import { MissingTopics } from "./MissingTopics";
import { Suggestions } from "./Suggestions";
import { Words } from "./Words";

export function KnowledgePage({ route }: { route: Route }) {
  return (
    <StudioPage
      title={s.knowledge}
      hint={s.editsAreDrafts}
      route={route}
      tabs={s.knowledgeTabs}
      views={{ entries: Entries, topics: MissingTopics, suggestions: Suggestions, words: Words }}
      actions={<DraftLinks />}
    />
  );
}
