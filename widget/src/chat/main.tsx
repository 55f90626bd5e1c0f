// The chat itself, which the loader fetches and mounts.
import { render } from "preact";
import type { App, AppScript, Host } from "./host";
import { inheritFromGuest, revokeTokens } from "./state/accounts";
import { sweepBlobs } from "./state/blobs";
import { Conversation } from "./state/conversation";
import { chat as en } from "./text/en";
import { chat as zh } from "./text/zh";
import css from "./view/index.css";
import { Panel } from "./view/Panel";
import { Peek } from "./view/Peek";

function mount(host: Host): App {
  const darkDevice = matchMedia("(prefers-color-scheme: dark)");
  const revoked = new Set<string>();
  let chat: Conversation | undefined;
  // A key, so that nothing typed or drawn for one visitor is there for the next.
  let generation = 0;
  let scheduled = false;

  function draw() {
    scheduled = false;
    if (!chat) return;
    if (host.open && !document.hidden) chat.timeline.markRead();
    const { theme } = host.look;
    host.stage.classList.toggle("dark", theme === "auto" ? darkDevice.matches : theme === "dark");
    const View = host.open ? Panel : Peek;
    render(<View key={generation} chat={chat} words={host.look.language === "zh" ? zh : en} />, host.stage);
    host.setUnread(host.open && !document.hidden ? 0 : chat.timeline.unread.length);
  }

  function drawSoon() {
    // A timer, so that a burst of replayed messages is drawn a few times rather than once each.
    if (!scheduled) setTimeout(draw);
    scheduled = true;
  }

  function update() {
    if (!host.preview) revokeTokens(host, revoked);
    if (chat?.visitor !== host.visitor || chat.link?.superseded) {
      chat?.close();
      if (host.visitor.inherits && chat?.visitor !== host.visitor) inheritFromGuest(host);
      chat = new Conversation(host, drawSoon);
      generation++;
      void sweepBlobs(host.shelf);
    }
    chat.update();
    draw();
  }

  function onVisibility() {
    if (!document.hidden) chat?.wake();
    draw();
  }

  host.addStyle(css);
  darkDevice.addEventListener("change", draw);
  document.addEventListener("visibilitychange", onVisibility);
  update();
  return {
    update,
    destroy() {
      darkDevice.removeEventListener("change", draw);
      document.removeEventListener("visibilitychange", onVisibility);
      chat?.close();
      chat = undefined;
      render(null, host.stage);
    },
  };
}

(document.currentScript as AppScript).mount = mount;
