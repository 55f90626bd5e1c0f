import { useEffect, useErrorBoundary } from "preact/hooks";
import { useDesk } from "../desk/desk";
import { type PageEntry, pages } from "../registry";
import { href, redirect, route } from "../route";
import { t } from "../text/catalogue";
import { Button } from "../ui/Button";
import { icons } from "../ui/icons";
import { Empty, Failed } from "../ui/States";
import { Rail } from "./Rail";

/** A page that throws leaves the rail, and so the inbox, within reach. */
function Guarded({ page }: { page: PageEntry }) {
  const [error, reset] = useErrorBoundary((thrown) => reportError(thrown)) as [unknown, () => void];
  return error ? <Failed error={error} retry={reset} /> : <page.view route={route.value} />;
}

/** The bare address shows the inbox, unless a page turns out to be listed ahead of it. */
async function land(allowed: PageEntry[]): Promise<void> {
  await Promise.allSettled(allowed.map((page) => page.prepare?.() ?? Promise.resolve()));
  const first = allowed.find((page) => !page.unlisted);
  if (first?.prepare) redirect("", href(first.name));
}

export function Shell() {
  const desk = useDesk();
  const { role } = desk.me;
  const allowed = pages.filter((page) =>
    page.adminOnly ? role === "admin" : !page.forSupervisors || role !== "agent",
  );
  useEffect(() => void land(allowed), [role]);
  const current = allowed.find((page) => page.name === (route.value.page || "inbox"));
  return (
    <div class="shell">
      <Rail allowed={allowed.filter((page) => !page.unlisted)} current={current} />
      <main>
        {desk.link.state.value === "offline" && (
          <div class="outage" role="alert">
            <span>{t.reconnecting}</span>
            <Button small onClick={() => desk.link.reconnect()}>
              {t.retry}
            </Button>
          </div>
        )}
        {current ? (
          <Guarded key={current.name} page={current} />
        ) : (
          <Empty icon={icons.search} title={t.noSuchPage}>
            <a href={href("inbox")}>{t.inbox}</a>
          </Empty>
        )}
      </main>
    </div>
  );
}
