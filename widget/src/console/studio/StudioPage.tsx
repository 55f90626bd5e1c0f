import type { ComponentChildren, ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { href, type Route } from "../route";
import { Page } from "../ui/Page";
import { tabIn, Tabs } from "../ui/Tabs";
import { changeCount, draft, refreshDraft } from "./draft";
import { s } from "./text";

interface Props<T extends string> {
  title: string;
  hint: string;
  route: Route;
  tabs: Record<T, string>;
  views: Record<T, ComponentType<{ route: Route }>>;
  actions?: ComponentChildren;
  /** Stands above every tab. */
  notice?: ComponentChildren;
  /** When it changes, the tab starts afresh. */
  viewKey?: string;
}

/** Says that edits are not live yet, and leads on to trying and publishing them. */
export function DraftLinks({ onTry }: { onTry?: () => void }) {
  const count = draft.value ? changeCount(draft.value) : 0;
  if (!count) return null;
  return (
    <>
      <span class="muted draft-count">{s.unpublished(count)}</span>
      <a class="button" href={href("publish", "playground")} onClick={onTry}>
        {s.tryIt}
      </a>
      <a class="button primary" href={href("publish")}>
        {s.goPublish}
      </a>
    </>
  );
}

export function StudioPage<T extends string>({ route, tabs, views, notice, viewKey, ...page }: Props<T>) {
  const tab = tabIn(route, tabs);
  const View: ComponentType<{ route: Route }> = views[tab];
  // A failure shows in the tab itself, which asks the same server.
  useEffect(() => void refreshDraft().catch(() => undefined), [tab]);
  return (
    <Page {...page}>
      <Tabs label={page.title} route={route} tabs={tabs} />
      {notice}
      <View key={viewKey} route={route} />
    </Page>
  );
}
