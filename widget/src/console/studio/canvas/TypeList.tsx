import type { PaletteType } from "../../../core/wire";
import { Icon } from "../../ui/Icon";
import { typeName } from "../nodeNames";
import { DRAGGED_TYPE } from "./Board";
import { textOf } from "./data";
import { lookOf } from "./looks";
import { c } from "./text";

interface Props {
  types: PaletteType[];
  /** In the palette, types can be dragged. In a dialog, each says what it does. */
  palette?: boolean;
  onPick: (type: PaletteType) => void;
}

/** The palette is one stop for Tab, and the arrow keys walk it. */
function walk(event: KeyboardEvent) {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!by) return;
  const buttons = [...(event.currentTarget as HTMLElement).querySelectorAll("button")];
  buttons[buttons.indexOf(event.target as HTMLButtonElement) + by]?.focus();
  event.preventDefault();
}

export function TypeList({ types, palette = false, onPick }: Props) {
  const groups = Object.entries(c.groups).map(([group, title]) => ({
    group,
    title,
    members: types.filter(({ name }) => lookOf(name).group === group),
  }));
  return (
    <div class="type-list" role="toolbar" aria-orientation="vertical" aria-label={c.palette} onKeyDown={walk}>
      {groups.flatMap(({ group, title, members }) => [
        members.length > 0 && <small key={`${group} title`}>{title}</small>,
        ...members.map((type) => {
          const hint = type.built_in ? c.typeHints[type.name] : textOf(type.parameters.description);
          return (
            <button
              key={type.name}
              type="button"
              data-group={group}
              title={palette ? hint : undefined}
              tabIndex={palette && type !== groups[0]!.members[0] ? -1 : 0}
              draggable={palette}
              onDragStart={(event) => event.dataTransfer?.setData(DRAGGED_TYPE, type.name)}
              onClick={() => onPick(type)}
            >
              <span class="type-icon">
                <Icon path={lookOf(type.name).icon} />
              </span>
              <span>
                {typeName(type.name)} {!palette && <small>{hint}</small>}
              </span>
            </button>
          );
        }),
      ])}
    </div>
  );
}
