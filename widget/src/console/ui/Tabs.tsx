import { href, type Route } from "../route";
import "./tabs.css";

/** The tab that the route's first part names, or else the first. */
export function tabIn<T extends string>(route: Route, tabs: Record<T, unknown>): T {
  const names = Object.keys(tabs) as T[];
  return names.find((name) => name === route.parts[0]) ?? names[0]!;
}

/** Links to the parts of a page, at `#/page/tab`. */
export function Tabs({ label, route, tabs }: { label: string; route: Route; tabs: Record<string, string> }) {
  const current = tabIn(route, tabs);
  return (
    <nav class="tabs" aria-label={label}>
      {Object.entries(tabs).map(([name, title]) => (
        <a key={name} href={href(route.page, name)} aria-current={name === current ? "page" : undefined}>
          {title}
        </a>
      ))}
    </nav>
  );
}
