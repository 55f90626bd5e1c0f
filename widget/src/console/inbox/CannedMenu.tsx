import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Canned, CannedList } from "../../core/wire";
import { explain } from "../failure";
import { api } from "../http";
import { href } from "../route";
import { t } from "../text/catalogue";
import { useLoad } from "../ui/useLoad";

const MOST_SHOWN = 50;
const MENU_ID = "canned-menu";
// A Chinese input method types "、" for the slash key.
const ASKED = /(?:^|\n)[/／、]([^\n/]{0,64})$/;

function matching(replies: Canned[], query: string): Canned[] {
  const fold = (text: string) => text.normalize("NFKC").toLowerCase();
  const wanted = fold(query).trim();
  const rank = ({ shortcut, text }: Canned) =>
    [
      fold(shortcut) === wanted,
      fold(shortcut).startsWith(wanted),
      fold(shortcut + "\n" + text).includes(wanted),
    ].indexOf(true);
  return replies
    .filter((reply) => rank(reply) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, MOST_SHOWN);
}

/** The menu that a slash at the start of the last line opens. Picking a reply puts it in that line's place. */
export function useCannedMenu(text: string, setText: (text: string) => void) {
  const query = ASKED.exec(text)?.[1];
  const [dismissed, setDismissed] = useState(false);
  const [cursor, setCursor] = useState({ query, index: 0 });
  const open = query !== undefined && !dismissed;
  useEffect(() => void (query === undefined && setDismissed(false)), [query]);
  const loaded = useLoad(async () => (await api.get<CannedList>("canned")).items, [], open);
  const replies = open ? matching(loaded.value ?? [], query) : [];
  const active = cursor.query === query ? Math.min(cursor.index, replies.length - 1) : 0;
  const pick = (reply: Canned) => setText(text.slice(0, text.length - (query ?? "").length - 1) + reply.text);

  /** Whether the key was the menu's. Enter always is, so that a mistyped shortcut never reaches the customer. */
  function takes({ key, shiftKey }: KeyboardEvent): boolean {
    if (!open || shiftKey) return false;
    const reply = replies[active];
    const step = { ArrowDown: 1, ArrowUp: -1 }[key];
    if (key === "Escape") setDismissed(true);
    else if (step && reply) setCursor({ query, index: (active + step + replies.length) % replies.length });
    else if ((key === "Enter" || key === "Tab") && reply) pick(reply);
    else return key === "Enter";
    return true;
  }

  const none = loaded.error
    ? explain(loaded.error)
    : !loaded.value
      ? t.loading
      : loaded.value.length
        ? t.noCannedMatch
        : t.noCanned;
  return {
    takes,
    aria: replies.length ? { "aria-controls": MENU_ID, "aria-activedescendant": `${MENU_ID}-${active}` } : {},
    view: open && <Menu replies={replies} active={active} none={none} pick={pick} />,
  };
}

interface MenuProps {
  replies: Canned[];
  active: number;
  none: string;
  pick: (reply: Canned) => void;
}

function Menu({ replies, active, none, pick }: MenuProps) {
  const list = useRef<HTMLUListElement>(null);
  useLayoutEffect(() => void list.current?.children[active]?.scrollIntoView({ block: "nearest" }), [active]);
  if (!replies.length) {
    return (
      <p class="canned-menu none" role="status">
        {none} <a href={href("replies")}>{t.manageCanned}</a>
      </p>
    );
  }
  return (
    <ul
      class="canned-menu"
      id={MENU_ID}
      role="listbox"
      aria-label={t.canned}
      ref={list}
      onMouseDown={(event) => event.preventDefault()}
    >
      {replies.map((reply, index) => (
        <li
          key={reply.id}
          id={`${MENU_ID}-${index}`}
          role="option"
          aria-selected={index === active}
          onClick={() => pick(reply)}
        >
          <b>/{reply.shortcut}</b> <span>{reply.text}</span>
        </li>
      ))}
    </ul>
  );
}
