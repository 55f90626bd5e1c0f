"""Units of work on the knowledge base. Every change goes through `commit`, and makes a version."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from bot.refusal import Refusal
from bot.store.tables.knowledge import kb_changes, kb_head, kb_items, kb_versions
from kb.entry import Entry
from kb.words import Word

Item: TypeAlias = Entry | Word
_ENTRY, _WORD = "entry", "word"


class Change(NamedTuple):
    """None stands on the side where the item does not exist."""

    before: Item | None
    after: Item | None

    @property
    def item(self) -> Item:
        item = self.after or self.before
        assert item is not None
        return item

    @property
    def key(self) -> tuple[str, str]:
        return _kind(type(self.item)), self.item.id


@dataclass(frozen=True)
class Contents:
    version: int
    entries: list[Entry]
    words: list[Word]


@dataclass(frozen=True)
class Version:
    number: int
    author: str
    note: str
    created_at: float
    added: int
    changed: int
    removed: int


def current_version(conn: Connection) -> int:
    version: int = conn.execute(select(kb_head.c.version)).scalar_one()
    return version


def lock(conn: Connection) -> int:
    """Keep other writers out until this transaction ends. Gives the current version."""
    version: int = conn.execute(select(kb_head.c.version).with_for_update()).scalar_one()
    return version


def contents(conn: Connection) -> Contents:
    version = current_version(conn)
    rows = conn.execute(select(kb_items.c.kind, kb_items.c.body).order_by(kb_items.c.position)).all()
    entries = [Entry.model_validate_json(body) for kind, body in rows if kind == _ENTRY]
    return Contents(version, entries, [Word.model_validate_json(body) for kind, body in rows if kind == _WORD])


def words(conn: Connection) -> list[Word]:
    bodies = conn.scalars(select(kb_items.c.body).where(kb_items.c.kind == _WORD).order_by(kb_items.c.position))
    return list(map(Word.model_validate_json, bodies))


def find(conn: Connection, of: type[Item], item_id: str) -> tuple[Item | None, int]:
    """An item and its revision, which an editor hands back when saving. The revision of a missing item is 0."""
    here = (kb_items.c.kind == _kind(of)) & (kb_items.c.id == item_id)
    row = conn.execute(select(kb_items.c.body, kb_items.c.revision).where(here)).first()
    return (of.model_validate_json(row.body), row.revision) if row else (None, 0)


def removed_entry(conn: Connection, entry_id: str) -> Entry | None:
    """As it was when it was last removed."""
    c = kb_changes.c
    removals = select(c.before).where(c.kind == _ENTRY, c.id == entry_id, c.after.is_(None))
    body = conn.scalar(removals.order_by(c.version.desc()).limit(1))
    return Entry.model_validate_json(body) if body else None


def commit(conn: Connection, changes: Sequence[Change], based_on: int, author: str, note: str) -> int:
    """Make the next version, unless somebody has made one since `based_on`. No changes make none."""
    if lock(conn) != based_on:
        raise Refusal("stale_edit", "the knowledge base was changed meanwhile; try again")
    if not (changes := [change for change in changes if change.before != change.after]):
        return based_on
    version = based_on + 1
    conn.execute(update(kb_head).values(version=version))
    conn.execute(insert(kb_versions).values(version=version, author=author, note=note, created_at=time.time()))
    records = [
        {"kind": change.key[0], "id": change.key[1], "before": _body(change.before), "after": _body(change.after)}
        for change in changes
    ]
    conn.execute(insert(kb_changes).values(version=version), records)
    end = conn.execute(select(func.coalesce(func.max(kb_items.c.position), 0))).scalar_one()
    added, changed, removed = [], [], []
    for position, record in enumerate(records, end + 1):
        if record["before"] is None:
            added.append({"kind": record["kind"], "id": record["id"], "position": position, "body": record["after"]})
        elif record["after"] is None:
            removed.append({"of": record["kind"], "item": record["id"]})
        else:
            changed.append({"of": record["kind"], "item": record["id"], "body": record["after"]})
    here = (kb_items.c.kind == bindparam("of")) & (kb_items.c.id == bindparam("item"))
    if removed:
        conn.execute(delete(kb_items).where(here), removed)
    if changed:
        conn.execute(update(kb_items).where(here).values(revision=version), changed)
    if added:
        conn.execute(insert(kb_items).values(revision=version), added)
    return version


def versions(conn: Connection, limit: int = 20, before: int | None = None) -> list[Version]:
    """The latest first."""
    query = select(kb_versions).order_by(kb_versions.c.version.desc()).limit(limit)
    found = []
    for row in conn.execute(query if before is None else query.where(kb_versions.c.version < before)).all():
        counts = select(func.count(), func.count(kb_changes.c.before), func.count(kb_changes.c.after))
        total, were, are = conn.execute(counts.where(kb_changes.c.version == row.version)).one()
        found.append(
            Version(row.version, row.author, row.note, row.created_at, total - were, were + are - total, total - are)
        )
    return found


def difference(conn: Connection, since: int, until: int) -> list[Change]:
    """What turns version `since` into the later version `until`."""
    between = (kb_changes.c.version > since) & (kb_changes.c.version <= until)
    ends: dict[tuple[str, str], list[str | None]] = {}
    for row in conn.execute(select(kb_changes).where(between).order_by(kb_changes.c.version, kb_changes.c.id)):
        ends.setdefault((row.kind, row.id), [row.before, None])[1] = row.after
    return [Change(_item(kind, was), _item(kind, now)) for (kind, _), (was, now) in ends.items() if was != now]


def _kind(of: type[Item]) -> str:
    return _ENTRY if of is Entry else _WORD


def _body(item: Item | None) -> str | None:
    return None if item is None else item.model_dump_json()


def _item(kind: str, body: str | None) -> Item | None:
    if body is None:
        return None
    return Entry.model_validate_json(body) if kind == _ENTRY else Word.model_validate_json(body)
