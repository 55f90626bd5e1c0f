"""Changes to a flow as it runs, turned into changes to its file, which may only extend a shipped one."""

from collections.abc import Sequence
from typing import Any

from bot.refusal import Refusal
from bot.studio.yaml_edit import rewritten, same
from bot.wire.flows import FlowChange, FlowSetting
from graph.flow.extending import extended, inherited, merged, merges
from graph.flow.source import Source
from graph.lang.catalogue import FlowNote

Row = dict[str, Any]


def changed(text: str, settings: Sequence[FlowSetting] = (), changes: Sequence[FlowChange] = ()) -> str:
    """Raises `FlowInvalid` for a text that is not YAML, or not a flow at all."""
    if not settings and not changes:
        return text
    source = Source(text)
    extended(source)
    own = source.data
    for setting in settings:
        own = _with(own, FlowChange(**dict(setting)))
    if changes:
        own = _with_changes(own, changes)
    return rewritten(text, source.data, own)


def _with_changes(own: Row, changes: Sequence[FlowChange]) -> Row:
    base = inherited(own)
    wanted = merged(base, own) if base else own
    for change in changes:
        if change.path[0] == "extends":
            raise Refusal("bad_setting", FlowNote("edit.by_hand"))
        wanted = _with(wanted, change)
    if not base:
        return wanted
    own = _overlay(base, own, wanted)
    # A row that is given its own title inherits nothing any more, so the rest of it must be written out.
    return _overlay(inherited(own), own, wanted)


def _with(data: Any, change: FlowChange, depth: int = 0) -> Any:
    key, mapping = change.path[depth], data if isinstance(data, dict) else {}
    if change.remove and key not in mapping:
        return data
    if depth + 1 < len(change.path):
        return mapping | {key: _with(mapping.get(key), change, depth + 1)}
    if change.remove:
        return {name: value for name, value in mapping.items() if name != key}
    return mapping | {key: change.value}


def _overlay(base: Row, own: Row, wanted: Row) -> Row:
    """What the file must say for `base` to become `wanted`. What it says already stays, needed or not."""
    written: Row = {}
    for key in {**own, **wanted, **base}:
        under, mine, value = base.get(key), own.get(key), wanted.get(key)
        if value is None:
            if key in base or (key in own and mine is None):
                written[key] = None
        elif merges(under, value) and value.get("type") == base[key].get("type"):
            if key == "cases" and list(value) != [name for name in base[key] | value if name in value]:
                raise Refusal("bad_setting", FlowNote("edit.inherited_order"))
            inner = _overlay(base[key], mine if isinstance(mine, dict) else {}, value)
            if inner or mine == {}:
                written[key] = inner
        elif mine is not None or not same(under, value):
            written[key] = value
    # The file's own keys take the order that was asked for, in the places that they have.
    added = iter([key for key in wanted if key in written and key not in base])
    order = [next(added) if key in wanted and key not in base else key for key in written]
    return {key: written[key] for key in order}
