// The script that a site embeds: the launcher and `window.Kefu`. The chat itself is fetched when first needed.
import { type App, type AppScript, type Host, type PublicEvents, SMALL_SCREEN, type Visitor } from "../host";
import { Shelf } from "../shelf";
import { keepIdentity, readIdentity, readQuery } from "./address";
import { enterChatEntry, leaveChatEntry, onChatEntry } from "./back";
import { createFrame } from "./frame";
import { chooseLook, fetchConfig } from "./look";
import { forgetEveryone, hasBusiness, hasSpoken, hasUnread, visitorOf } from "./visitors";

type Listener = (payload: unknown) => void;

const RUNNING = Symbol.for("kefu");
const CONFIG_WAIT_MS = 2000;
const globals = window as { Kefu?: object; [RUNNING]?: boolean };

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
  const given = page ? readQuery() : tag.dataset;
  const pageLanguage = page ? "" : document.documentElement.lang;
  const shelf = new Shelf(`kefu:${base.href}`);
  const frame = createFrame(tag.nonce);
  const listeners = new Set<[string, Listener]>();
  let app: App | undefined;
  let lastLogout = shelf.get("logout");
  let linked: string | undefined;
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
    open: page || onChatEntry() || stayOpen(shelf.prefix),
    takeFocus: page,
    visitor: { user: "" },
    context: { orderId: given.orderId, productId: given.productId },
    addStyle: frame.addStyle,
    setOpen(open, byCustomer) {
      if (page || destroyed || open === host.open) return;
      const hadFocus = document.activeElement === frame.element;
      host.open = host.takeFocus = open;
      failed = false;
      stayOpen(shelf.prefix, open);
      if (open) enterChatEntry();
      else leaveChatEntry(byCustomer);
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
    become,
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
        leaveChatEntry(failed);
      }
      draw();
    };
    loading = true;
    document.head.append(script);
  }

  function become(visitor: Visitor) {
    if (host.visitor.user && host.visitor.user !== visitor.user) {
      host.context = {};
      host.question = undefined;
      if (linked && linked !== visitor.jwt) keepIdentity(null);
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
      void lookForReplies(visitor, jwt);
    } else {
      if (host.visitor.user) become({ user: "" });
      console.warn("Kefu: identify() needs a JWT with a `sub`.");
      host.emit("error", { code: "bad_identity", message: "Not a JWT with a `sub`." });
    }
  }

  async function lookForReplies(visitor: Visitor, jwt: string) {
    const own = shelf.of(visitor.user);
    if (host.open || hasSpoken(own) || !(await hasUnread(base, jwt)) || host.visitor !== visitor) return;
    own.set("spoke", true);
    update();
  }

  /** The page has loaded, got another fragment, or come back from the browser's history. */
  function followAddress() {
    const before = linked;
    linked = readIdentity(shelf.get("logout"));
    if (linked === before) return;
    // A link could carry a stranger's identity, so it never takes over a guest's conversation unasked.
    if (linked) identify(linked, false);
    else become({ user: "" });
  }

  /** Another tab wrote to storage, or this page came back from the browser's history. */
  function followOtherTabs(event?: Event) {
    if (event instanceof StorageEvent && event.key?.startsWith(shelf.prefix) === false) return;
    if (lastLogout === shelf.get("logout")) return update();
    lastLogout = shelf.get("logout");
    become({ user: "" });
  }

  const followed: [string, (event: Event) => void][] = [
    ["storage", followOtherTabs],
    ["pageshow", followOtherTabs],
  ];
  if (page) followed.push(["hashchange", followAddress], ["pageshow", followAddress]);
  else followed.push(["popstate", () => matchMedia(SMALL_SCREEN).matches && host.setOpen(onChatEntry())]);

  // Beside <body>, whose transforms, filters and replacement by a router would otherwise reach the chat.
  const attach = () => destroyed || document.documentElement.append(frame.element);
  const reveal = () => (frame.root.hidden = false);
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", attach);
  else attach();
  if (page) frame.launcher.remove();
  frame.launcher.onclick = () => host.setOpen(!host.open, true);
  for (const [type, listener] of followed) addEventListener(type, listener);
  if (page) followAddress();
  else if (given.identity) identify(given.identity, true);
  update();
  setTimeout(reveal, CONFIG_WAIT_MS);
  void fetchConfig(base, page ? document.referrer : location.href).then((config) => {
    host.look = chooseLook(given, pageLanguage, config);
    reveal();
    update();
  });

  return {
    open: () => host.setOpen(true),
    close: () => host.setOpen(false),
    ask(text: string) {
      host.question = text;
      host.setOpen(true);
      update();
    },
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
      leaveChatEntry();
      for (const [type, listener] of followed) removeEventListener(type, listener);
    },
  };
}

if (!globals[RUNNING]) {
  globals[RUNNING] = true;
  globals.Kefu = start(document.currentScript as HTMLScriptElement);
  dispatchEvent(new Event("kefu:ready"));
}
