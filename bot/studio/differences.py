"""What a change did, field by field and line by line."""

import difflib
from collections.abc import Iterator
from datetime import datetime

from bot.flows.sides import SideFlow
from bot.studio.draft import Body, action_of, key_of
from bot.wire.draft import DiffField, DiffItem, DiffLine
from bot.wire.staff import Canned
from kb.entry import Entry

_CONTEXT_LINES = 2
# Shown only when nothing else has changed.
_BOOKKEEPING = ("updated_at", "source", "kind", "learnt")
# What stands in place of an entry's topics.
_AUTOMATIC, _UNLINKED = "(automatic)", "(none)"


def difference(before: Body | Canned | None, after: Body | Canned | None) -> DiffItem:
    item = before if after is None else after
    assert item is not None
    old, new = _fields(before), _fields(after)
    if isinstance(before, Entry) and isinstance(after, Entry):
        old["topics"], new["topics"] = (fields["topics"] or [_AUTOMATIC] for fields in (old, new))
    names = [name for name in _fields(item) if old.get(name, []) != new.get(name, [])]
    shown = [name for name in names if name not in _BOOKKEEPING] or names
    fields = [DiffField(name=name, lines=list(_lines(old.get(name, []), new.get(name, [])))) for name in shown]
    action = action_of(before, after)
    if isinstance(item, Canned):
        return DiffItem(subject="canned", id=item.id, title=item.shortcut, action=action, fields=fields)
    subject, item_id = key_of(item)
    if isinstance(item, SideFlow):
        return DiffItem(subject=subject, id=item_id, title=item.name, action=action, fields=fields)
    title = "" if isinstance(item, str) else item.question if isinstance(item, Entry) else item.text
    return DiffItem(subject=subject, id=item_id, title=title, action=action, fields=fields)


def _fields(item: Body | Canned | None) -> dict[str, list[str]]:
    if item is None:
        return {}
    if isinstance(item, str):
        return {"yaml": item.splitlines()}
    if isinstance(item, SideFlow):
        return {"where": list(item.where), "position": [str(item.position)], "yaml": item.source.splitlines()}
    fields = {name: _as_lines(value) for name, value in item if name not in ("id", "revision")}
    return fields | {"topics": [_UNLINKED]} if isinstance(item, Entry) and item.topics == () else fields


def _as_lines(value: object) -> list[str]:
    if isinstance(value, tuple):
        return list(value)
    if isinstance(value, datetime):
        return [value.isoformat(" ", "seconds")]
    return ["✓"] if value is True else str(value or "").splitlines()


def _lines(old: list[str], new: list[str]) -> Iterator[DiffLine]:
    for at, group in enumerate(difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(_CONTEXT_LINES)):
        if at:
            yield DiffLine(mark="gap", text="")
        for tag, old_from, old_to, new_from, new_to in group:
            yield from (DiffLine(mark="same" if tag == "equal" else "removed", text=t) for t in old[old_from:old_to])
            if tag != "equal":
                yield from (DiffLine(mark="added", text=text) for text in new[new_from:new_to])
