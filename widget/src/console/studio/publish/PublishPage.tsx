import type { Route } from "../../route";
import { UnsavedNotice } from "../flow/UnsavedNotice";
import { StudioPage } from "../StudioPage";
import { s } from "../text";
import { Cases } from "../trials/Cases";
import { OneNode } from "../trials/OneNode";
import { Playground } from "../trials/Playground";
import { Changes } from "./Changes";
import { Experiments } from "./Experiments";
import { History } from "./History";

const views = {
  changes: Changes,
  playground: Playground,
  node: OneNode,
  cases: Cases,
  experiments: Experiments,
  history: History,
};

export function PublishPage({ route }: { route: Route }) {
  return (
    <StudioPage
      title={s.tryAndPublish}
      hint={s.publishHint}
      route={route}
      tabs={s.publishTabs}
      views={views}
      notice={<UnsavedNotice />}
    />
  );
}
