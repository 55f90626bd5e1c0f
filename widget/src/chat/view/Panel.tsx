import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { isComposing } from "../../core/enter";
import { SMALL_SCREEN } from "../host";
import { mayInherit } from "../state/accounts";
import { Composer } from "./Composer";
import { Holder } from "./Holder";
import { Icon } from "./Icon";
import { Log } from "./Log";
import { Lightbox } from "./Picture";
import { type ChatProps, isTouch } from "./props";
import { useAttachments } from "./useAttachments";
import { useElapsed } from "./useElapsed";

// A quick connection is not worth a banner.
const CONNECTING_SHOWS_AFTER_MS = 1500;

/** Follows the part of the screen that a phone's keyboard leaves, and says whether the panel fills it. */
function useVisibleArea(panel: { current: HTMLElement | null }): boolean {
  const [small, setSmall] = useState(false);
  useLayoutEffect(() => {
    const area = window.visualViewport;
    const fit = () => {
      setSmall(matchMedia(SMALL_SCREEN).matches);
      // Pinching shrinks the area too, and must magnify the chat rather than squeeze it.
      if (!area || area.scale > 1.01) return;
      panel.current?.style.setProperty("--area-top", `${area.offsetTop}px`);
      panel.current?.style.setProperty("--area-height", `${area.height}px`);
    };
    fit();
    area?.addEventListener("resize", fit);
    area?.addEventListener("scroll", fit);
    return () => {
      area?.removeEventListener("resize", fit);
      area?.removeEventListener("scroll", fit);
    };
  }, []);
  return small;
}

function keepTabInside(event: KeyboardEvent, panel: HTMLElement) {
  const stops = [...panel.querySelectorAll<HTMLElement>("button:enabled, textarea:enabled")].filter(
    (stop) => stop.offsetParent,
  );
  const [from, to] = event.shiftKey ? [stops[0], stops.pop()] : [stops.pop(), stops[0]];
  if (event.target !== from && !(event.shiftKey && event.target === panel)) return;
  event.preventDefault();
  to?.focus();
}

function Header({ chat, words, title }: ChatProps & { title: string }) {
  const { host } = chat;
  const [broken, setBroken] = useState("");
  const avatar = host.look.avatar;
  return (
    <div class="header">
      <span class="avatar">
        {avatar && avatar !== broken ? (
          <img src={avatar} alt="" referrerpolicy="no-referrer" onError={() => setBroken(avatar)} />
        ) : (
          <Icon name={chat.withBot ? "bot" : "person"} />
        )}
      </span>
      <div class="heading">
        <div class="title" role="heading" aria-level={host.page ? 1 : 2}>
          {title}
        </div>
        <div class="subtitle">{words.subtitle[chat.status.status]}</div>
      </div>
      {host.preview && <span class="tag">{words.preview}</span>}
      {!host.page && (
        <button class="tool" aria-label={words.close} onClick={() => host.setOpen(false, true)}>
          <Icon name="close" />
        </button>
      )}
    </div>
  );
}

export function Panel({ chat, words }: ChatProps) {
  const { host } = chat;
  const panel = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const [enlarged, setEnlarged] = useState<string>();
  const attachments = useAttachments({ chat, words });
  const modal = useVisibleArea(panel) && !host.page;
  const title = host.look.title || words.title;
  const link = chat.link?.state;
  const slowToConnect = useElapsed(CONNECTING_SHOWS_AFTER_MS, link);
  const trouble = link && link !== "online" && (link !== "connecting" || slowToConnect) && words.link[link];
  const focus = () => (isTouch() ? panel : field).current?.focus({ preventScroll: true });

  useEffect(() => {
    if (host.takeFocus && !host.preview) focus();
    host.takeFocus = false;
  }, []);
  useEffect(() => {
    if (!host.page) return;
    document.title = title;
    document.documentElement.lang = words.tag;
  }, [title, words]);

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Escape" && !isComposing(event)) host.setOpen(false, true);
    if (event.key === "Tab" && modal && panel.current) keepTabInside(event, panel.current);
  }

  return (
    <div
      ref={panel}
      class={host.page ? "panel page" : "panel"}
      {...(host.page ? { role: "main" } : { role: "dialog", "aria-modal": modal })}
      aria-label={title}
      tabIndex={-1}
      data-link={link}
      onKeyDown={onKeyDown}
      {...attachments.dropTarget}
    >
      <Header chat={chat} words={words} title={title} />
      <div class="connection" role="status">
        {trouble}
      </div>
      {mayInherit(host) && (
        <div class="inherit note">
          {words.guestChat}
          <button class="link" onClick={() => host.become({ ...host.visitor, inherits: true })}>
            {words.inherit}
          </button>
        </div>
      )}
      <Log chat={chat} words={words} enlarge={setEnlarged} refocus={focus} />
      <div class="footer">
        <Composer chat={chat} words={words} field={field} attachments={attachments}>
          <Holder chat={chat} words={words} refocus={focus} />
        </Composer>
      </div>
      {attachments.hovering && <div class="drop">{words.dropHere}</div>}
      {enlarged && <Lightbox url={enlarged} words={words} close={() => setEnlarged(undefined)} />}
    </div>
  );
}
