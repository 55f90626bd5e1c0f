import type { Look } from "../host";
import { launcher as en } from "../text/en";
import { launcher as zh } from "../text/zh";
import css from "./frame.css";
import { palette } from "./palette";

const SVG = "http://www.w3.org/2000/svg";
const BUBBLE =
  "M12 3C6.8 3 2.5 6.7 2.5 11.3c0 2.3 1.1 4.4 2.9 5.9-.1 1.2-.6 2.3-1.3 3.2-.2.3 0 .7.4.7 1.8-.1 3.4-.8 4.6-1.9.9.3 1.9.4 2.9.4 5.2 0 9.5-3.7 9.5-8.3S17.2 3 12 3Z";
const SMILE = "M8.5 12.3c1.8 2.2 5.2 2.2 7 0";
const CHEVRON = "m6 9.5 6 6 6-6";

function add<Tag extends keyof HTMLElementTagNameMap>(parent: Node, tag: Tag, className: string) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }));
}

/** The shadow root, its theme and the launcher: all that shows before the app is fetched. */
export function createFrame(nonce: string | undefined) {
  const element = document.createElement("kefu-chat");
  const shadow = element.attachShadow({ mode: "open" });
  const root = add(shadow, "div", "root");
  const stage = add(root, "div", "stage");
  const launcher = add(root, "button", "launcher");
  const icon = launcher.appendChild(document.createElementNS(SVG, "svg"));
  const badge = add(launcher, "span", "badge");
  const trouble = add(root, "div", "trouble");
  root.hidden = true;
  trouble.setAttribute("role", "alert");
  icon.setAttribute("viewBox", "0 0 24 24");
  icon.setAttribute("aria-hidden", "true");
  for (const path of [BUBBLE, SMILE, CHEVRON])
    icon.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", path);
  // Outside, these seem to come from no text field, so the page's shortcuts would swallow them.
  for (const type of ["keydown", "keypress", "keyup", "paste"])
    root.addEventListener(type, (event) => event.stopPropagation());

  function addStyle(text: string) {
    try {
      // A constructed sheet needs nothing from the page's CSP.
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(text);
      shadow.adoptedStyleSheets = [...shadow.adoptedStyleSheets, sheet];
    } catch {
      shadow.append(Object.assign(document.createElement("style"), { nonce, textContent: text }));
    }
  }

  function draw(look: Look, state: { open: boolean; unread: number; loading: boolean; failed: boolean }) {
    const words = look.language === "zh" ? zh : en;
    root.lang = words.tag;
    root.dataset.position = look.position;
    for (const [name, value] of Object.entries(palette(look.color))) root.style.setProperty(name, value);
    launcher.setAttribute("aria-label", words.label(state.unread));
    launcher.setAttribute("aria-expanded", `${state.open}`);
    launcher.classList.toggle("loading", state.open && state.loading);
    badge.hidden = !state.unread;
    badge.textContent = state.unread > 9 ? "9+" : `${state.unread}`;
    trouble.textContent = state.failed ? words.failed : "";
  }

  addStyle(css);
  return { element, root, stage, launcher, addStyle, draw };
}
