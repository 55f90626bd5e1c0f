import { useId, useState } from "preact/hooks";
import { Icon } from "../../ui/Icon";
import { icons } from "../../ui/icons";
import type { Card } from "./cards";
import { c } from "./text";

const MOST = 8;

/** By title first, then by type, name in the file or what it says. */
export function NodeSearch({ cards, onFind }: { cards: Card[]; onFind: (name: string) => void }) {
  const [{ text, at }, setState] = useState({ text: "", at: 0 });
  const id = useId();
  const words = text.trim().toLowerCase();
  const holding = (read: (card: Card) => string) =>
    cards.filter((card) => words && read(card).toLowerCase().includes(words));
  const found = [
    ...new Set([
      ...holding(({ title }) => title),
      ...holding((card) => [card.name, card.subtitle, card.summary].join("\n")),
    ]),
  ].slice(0, MOST);

  function pick(card: Card | undefined) {
    setState({ text: "", at: 0 });
    if (card) onFind(card.name);
  }

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (by && found.length) setState({ text, at: (at + by + found.length) % found.length });
    else if (event.key === "Enter" && found.length) pick(found[at]);
    else return;
    event.preventDefault();
  }

  return (
    <div class="studio-search node-search">
      <Icon path={icons.search} />
      <input
        type="text"
        autocomplete="off"
        // Preact's types allow this role only beside a datalist.
        {...({ role: "combobox" } as object)}
        aria-label={c.findNode}
        aria-controls={id}
        aria-expanded={found.length > 0}
        aria-activedescendant={found.length ? `${id}-${at}` : undefined}
        placeholder={c.findNode}
        value={text}
        onInput={(event) => setState({ text: event.currentTarget.value, at: 0 })}
        onKeyDown={onKeyDown}
        onBlur={() => pick(undefined)}
      />
      <ul
        id={id}
        role="listbox"
        aria-label={c.findNode}
        hidden={!found.length}
        onMouseDown={(event) => event.preventDefault()}
      >
        {found.map((card, index) => (
          <li
            key={card.name}
            id={`${id}-${index}`}
            role="option"
            aria-selected={index === at}
            onClick={() => pick(card)}
          >
            {card.title} <small>{card.subtitle}</small>
          </li>
        ))}
      </ul>
      {words && !found.length && <p role="status">{c.noneFound}</p>}
    </div>
  );
}
