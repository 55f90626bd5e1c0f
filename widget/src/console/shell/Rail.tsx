import { useLayoutEffect, useState } from "preact/hooks";
import { useDesk } from "../desk/desk";
import type { PageEntry } from "../registry";
import { href } from "../route";
import { useShortcut } from "../shortcuts";
import { recall, remember } from "../storage";
import { t } from "../text/catalogue";
import { Avatar, presenceOf } from "../ui/Avatar";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Icon } from "../ui/Icon";
import { icons } from "../ui/icons";
import { toast, toastFailure } from "../ui/Toasts";
import { useMedia } from "../ui/useMedia";
import { AccountDialog } from "./AccountDialog";
import { ShortcutsDialog } from "./ShortcutsDialog";

// Where rail.css lays the rail along the foot of the screen.
const PHONE = "(max-width: 47.99rem)";
const PLACES_ON_A_PHONE = 4;

function Count({ of }: { of: number }) {
  return of > 0 ? <b class="count">{of > 99 ? "99+" : of}</b> : null;
}

/** An agent who only answers chats sees nothing else. */
function usePagesInUse(allowed: PageEntry[], current: PageEntry | undefined): PageEntry[] {
  const desk = useDesk();
  const key = (page: PageEntry) => `used:${desk.me.id}:${page.name}`;
  useLayoutEffect(() => (current?.onceUsed ? remember(key(current), true) : undefined), [current]);
  if (desk.me.role !== "agent") return allowed;
  return allowed.filter((page) => !page.onceUsed || page === current || page.count?.(desk) || recall(key(page)));
}

export function Rail({ allowed, current }: { allowed: PageEntry[]; current: PageEntry | undefined }) {
  const desk = useDesk();
  const { me, queues } = desk;
  const [dialog, setDialog] = useState<"account" | "shortcuts" | "pages">();
  const dismiss = () => setDialog(undefined);
  const wanted = usePagesInUse(allowed, current);
  const inRail =
    useMedia(PHONE) && allowed.length > PLACES_ON_A_PHONE ? wanted.slice(0, PLACES_ON_A_PHONE - 1) : wanted;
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

  const link = (page: PageEntry) => (
    <a
      key={page.name}
      class="rail-item"
      href={href(page.name)}
      aria-current={page === current ? "page" : undefined}
      onClick={dismiss}
    >
      <Icon path={page.icon} />
      <span>{page.title()}</span>
      <Count of={page.name === "inbox" ? work : (page.count?.(desk) ?? 0)} />
    </a>
  );

  return (
    <nav class="rail" aria-label={t.product}>
      <span class="logo">
        <Icon path={icons.smile} />
      </span>
      <div class="rail-pages">
        {inRail.map(link)}
        {inRail.length < allowed.length && (
          <button
            class="rail-item"
            aria-haspopup="dialog"
            aria-current={current && !inRail.includes(current) ? "page" : undefined}
            onClick={() => setDialog("pages")}
          >
            <Icon path={icons.grid} />
            <span>{t.more}</span>
          </button>
        )}
      </div>
      <Button
        look="quiet"
        class="rail-help"
        icon={icons.keyboard}
        label={t.shortcuts}
        shortcut="help"
        onClick={() => setDialog("shortcuts")}
      />
      <button class="rail-item rail-me" title={t.account} aria-haspopup="dialog" onClick={() => setDialog("account")}>
        <Avatar seed={me.id} name={me.display_name} presence={presence} />
        <span class="unseen">{t.account}</span>
        <span>{t.presence[presence]}</span>
      </button>
      {dialog === "account" && <AccountDialog setAway={setAway} onClose={dismiss} />}
      {dialog === "shortcuts" && <ShortcutsDialog onClose={dismiss} />}
      {dialog === "pages" && (
        <Dialog title={t.allPages} onClose={dismiss}>
          <div class="all-pages">{allowed.map(link)}</div>
        </Dialog>
      )}
    </nav>
  );
}
