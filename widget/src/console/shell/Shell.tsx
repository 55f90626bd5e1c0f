import { useErrorBoundary, useLayoutEffect, useState } from "preact/hooks";
import { useDesk } from "../desk/desk";
import { type PageEntry, pages } from "../registry";
import { href, route } from "../route";
import { useShortcut } from "../shortcuts";
import { t } from "../text/catalogue";
import { Avatar, presenceOf } from "../ui/Avatar";
import { Button } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { Empty, Failed } from "../ui/States";
import { toast, toastFailure } from "../ui/Toasts";
import { AccountDialog } from "./AccountDialog";
import { ShortcutsDialog } from "./ShortcutsDialog";

/** A page that throws leaves the rail, and so the inbox, within reach. */
function Guarded({ page }: { page: PageEntry }) {
  const [error, reset] = useErrorBoundary((thrown) => reportError(thrown)) as [unknown, () => void];
  return error ? <Failed error={error} retry={reset} /> : <page.view route={route.value} />;
}

function Rail({ allowed, current }: { allowed: PageEntry[]; current: PageEntry | undefined }) {
  const desk = useDesk();
  const { me, queues } = desk;
  const [dialog, setDialog] = useState<"account" | "shortcuts">();
  const presence = presenceOf({ ...me, connected: desk.link.state.value === "online" });
  const work = queues.waiting.value.length + queues.reviews.value.length + queues.owed.value;
  const title = [work ? `(${work})` : "", current?.title(), "· Kefu"].filter(Boolean).join(" ");
  useLayoutEffect(() => void (document.title = title), [title]);

  async function setAway(away: boolean) {
    await desk.link.call("presence", { away });
    await desk.sync();
    toast(away ? t.nowAway : t.nowOnline);
  }
  useShortcut("away", () => setAway(!me.away).catch(toastFailure));

  return (
    <nav class="rail" aria-label={t.product}>
      <span class="logo">
        <Icon path={icons.smile} />
      </span>
      <div class="rail-pages">
        {allowed.map((page) => (
          <a key={page.name} href={href(page.name)} aria-current={page === current ? "page" : undefined}>
            <Icon path={page.icon} />
            <span>{page.title()}</span>
            {page.name === "inbox" && work > 0 && <b class="count">{work > 99 ? "99+" : work}</b>}
          </a>
        ))}
      </div>
      <Button
        look="quiet"
        class="rail-help"
        icon={icons.keyboard}
        label={t.shortcuts}
        shortcut="help"
        onClick={() => setDialog("shortcuts")}
      />
      <button class="rail-me" title={t.account} aria-haspopup="dialog" onClick={() => setDialog("account")}>
        <Avatar seed={me.id} name={me.display_name} presence={presence} />
        <span class="unseen">{t.account}</span>
        <span>{t.presence[presence]}</span>
      </button>
      {dialog === "account" && <AccountDialog setAway={setAway} onClose={() => setDialog(undefined)} />}
      {dialog === "shortcuts" && <ShortcutsDialog onClose={() => setDialog(undefined)} />}
    </nav>
  );
}

export function Shell() {
  const desk = useDesk();
  const allowed = pages.filter((page) => !page.adminOnly || desk.me.role === "admin");
  const current = allowed.find((page) => page.name === (route.value.page || "inbox"));
  return (
    <div class="shell">
      <Rail allowed={allowed} current={current} />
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
