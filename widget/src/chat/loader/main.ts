// The script that a site embeds: the launcher and `window.Kefu`. The chat itself is fetched when first needed.
import { type App, type AppScript, type Host, type PublicEvents, SMALL_SCREEN, type Visitor } from "../host";
import { Shelf } from "../shelf";
import { createFrame } from "./frame";
import { chooseLook, fetchConfig, type Overrides } from "./look";
import { forgetEveryone, hasBusiness, visitorOf } from "./visitors";

type Listener = (payload: unknown) => void;

const RUNNING = Symbol.for("kefu");
const CONFIG_WAIT_MS = 2000;
const globals = window as { Kefu?: object; [RUNNING]?: boolean };

/** What `/chat` takes from its address. */
function readAddress(): Overrides {
  const given: Overrides = Object.fromEntries(new URLSearchParams(location.search));
  // Anybody can write a link, and must not be able to put words in the shop's mouth with it.
  if (!given.preview) delete given.greeting;
  // Out of the address, which gets copied and shared, and into the history entry, which outlives a reload.
  const identity = new URLSearchParams(location.hash.slice(1)).get("identity");
  if (identity) history.replaceState({ identity }, "", location.pathname + location.search);
  given.identity = (history.state as Overrides | null)?.identity;
  return given;
}

/** Whether the panel was open on this tab's previous page. */
function stayOpen(key: string, open?: boolean): boolean {
  try {
    if (open !== undefined) sessionStorage.setItem(key, open ? "1" : "");
    return !!sessionStorage.getItem(key) && !matchMedia(SMALL_SCREEN).matches;
  } catch {
    return false;
  }
}

function start(tag: HTMLScriptElement) {
  const base = new URL(".", tag.src);
  const page = tag.dataset.mode === "page";
  const given = page ? readAddress() : tag.dataset;
  const pageLanguage = page ? "" : document.documentElement.lang;
  const shelf = new Shelf(`kefu:${base.href}`);
  const frame = createFrame(tag.nonce);
  const listeners = new Set<[string, Listener]>();
  let app: App | undefined;
  let lastLogout = shelf.get("logout");
  let unread = 0;
  let loading = false;
  let failed = false;
  let destroyed = false;

  const host: Host = {
    base,
    shelf,
    page,
    stage: frame.stage,
    preview: !!given.preview,
    look: chooseLook(given, pageLanguage),
    open: page || stayOpen(shelf.prefix),
    takeFocus: page,
    visitor: { user: "" },
    context: { orderId: given.orderId },
    addStyle: frame.addStyle,
    setOpen(open) {
      if (page || destroyed || open === host.open) return;
      const hadFocus = document.activeElement === frame.element;
      host.open = host.takeFocus = open;
      failed = false;
      stayOpen(shelf.prefix, open);
      update();
      if (!open && hadFocus) frame.launcher.focus();
      host.emit(open ? "open" : "close", undefined);
    },
    setUnread(count) {
      if (count === unread) return;
      unread = count;
      draw();
      host.emit("unread", { count });
    },
    becomeGuest: () => become({ user: "" }),
    emit(name, payload) {
      // Later, so that a listener which throws or calls back in cannot break the chat.
      for (const [wanted, listener] of listeners) if (wanted === name) queueMicrotask(() => listener(payload));
    },
  };

  const draw = () => frame.draw(host.look, { open: host.open, unread, loading, failed });

  function update() {
    if (destroyed) return;
    if (app) app.update();
    else if (!loading && !failed && (host.open || hasBusiness(shelf, host.visitor))) loadApp();
    draw();
  }

  function loadApp() {
    const script: AppScript = document.createElement("script");
    script.src = new URL(`static/widget-app.js?v=${APP_VERSION}`, base).href;
    script.nonce = tag.nonce;
    script.onload = script.onerror = () => {
      loading = false;
      script.remove();
      if (destroyed) return;
      app = script.mount?.(host);
      if (!app) {
        failed = host.open;
        host.open = page;
      }
      draw();
    };
    loading = true;
    document.head.append(script);
  }

  function become(visitor: Visitor) {
    if (host.visitor.user) {
      host.context = {};
      if (page) history.replaceState(null, "");
    }
    host.visitor = visitor;
    update();
  }

  function identify(jwt: string, inherits: boolean) {
    const visitor = visitorOf(jwt, inherits);
    if (visitor?.user === host.visitor.user) {
      host.visitor.jwt = jwt;
      update();
    } else if (visitor) {
      become(visitor);
    } else {
      if (host.visitor.user) host.becomeGuest();
      console.warn("Kefu: identify() needs a JWT with a `sub`.");
      host.emit("error", { code: "bad_identity", message: "Not a JWT with a `sub`." });
    }
  }

  /** Another tab wrote to storage, or this page came back from the browser's history. */
  function followOtherTabs(event?: Event) {
    if (event instanceof StorageEvent && event.key?.startsWith(shelf.prefix) === false) return;
    if (lastLogout === shelf.get("logout")) return update();
    lastLogout = shelf.get("logout");
    host.becomeGuest();
  }

  // Beside <body>, whose transforms, filters and replacement by a router would otherwise reach the chat.
  const attach = () => destroyed || document.documentElement.append(frame.element);
  const reveal = () => (frame.root.hidden = false);
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", attach);
  else attach();
  if (page) frame.launcher.remove();
  frame.launcher.onclick = () => host.setOpen(!host.open);
  addEventListener("storage", followOtherTabs);
  addEventListener("pageshow", followOtherTabs);
  // A link could carry a stranger's identity, so on /chat it never takes over a guest's conversation.
  if (given.identity) identify(given.identity, !page);
  update();
  setTimeout(reveal, CONFIG_WAIT_MS);
  void fetchConfig(base).then((config) => {
    host.look = chooseLook(given, pageLanguage, config);
    reveal();
    update();
  });

  return {
    open: () => host.setOpen(true),
    close: () => host.setOpen(false),
    identify: (jwt: string) => identify(jwt, true),
    logout() {
      forgetEveryone(shelf);
      host.setOpen(false);
      followOtherTabs();
    },
    setContext(context?: Record<string, unknown>) {
      host.context = { ...context };
      update();
    },
    on<Name extends keyof PublicEvents>(name: Name, listener: (payload: PublicEvents[Name]) => void) {
      const entry: [string, Listener] = [name, listener as Listener];
      listeners.add(entry);
      return () => void listeners.delete(entry);
    },
    destroy() {
      if (destroyed) return;
      destroyed = true;
      globals[RUNNING] = false;
      app?.destroy();
      listeners.clear();
      frame.element.remove();
      removeEventListener("storage", followOtherTabs);
      removeEventListener("pageshow", followOtherTabs);
    },
  };
}

if (!globals[RUNNING]) {
  globals[RUNNING] = true;
  globals.Kefu = start(document.currentScript as HTMLScriptElement);
  dispatchEvent(new Event("kefu:ready"));
}
