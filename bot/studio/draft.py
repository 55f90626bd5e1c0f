"""The shop's one draft: the entries, words and flows that differ from what is live.

A revision is a digest of an item's content. So it holds across a publish, and needs no counter.
"""

import hashlib
import json
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, insert, select, update

from bot.flows import sides
from bot.flows.sides import SideFlow
from bot.knowledge import store
from bot.refusal import Refusal
from bot.store.tables.studio import draft_items
from bot.studio import releases
from bot.texts import ServerNote
from bot.wire.draft import DiffAction
from kb.entry import Entry
from kb.words import Word

Subject = Literal["entry", "word", "flow"]
# The main flow is its text.
Body = Entry | Word | SideFlow | str
Key = tuple[Subject, str]
T = TypeVar("T", Entry, Word, SideFlow)

FLOW: Key = ("flow", "flow")
_LOOKED_UP_SINGLY = 200
_c = draft_items.c
_ONE = (_c.subject == bindparam("of")) & (_c.id == bindparam("item"))


class Drafted(NamedTuple):
    """None stands on the side where the item does not exist."""

    key: Key
    before: Body | None
    after: Body | None
    authors: list[str]
    updated_at: float

    def conflicts_with(self, live: Body | None) -> bool:
        """Whether something else, such as an import from the command line, has changed the live item meanwhile."""
        return live not in (self.before, self.after)


@dataclass(frozen=True)
class Draft:
    live: store.Contents
    release: releases.Release
    items: dict[Key, Drafted]
    # Names the whole draft together with what is live.
    revision: str
    live_sides: list[sides.SideRelease]

    def entries(self) -> list[Entry]:
        return _over(self.live.entries, self.items, Entry)

    def words(self) -> list[Word]:
        return _over(self.live.words, self.items, Word)

    def side_flows(self) -> list[SideFlow]:
        return sides.in_order(_over([release.side for release in self.live_sides], self.items, SideFlow))

    @property
    def changes_knowledge(self) -> bool:
        return any(subject != "flow" for subject, _ in self.items)

    @property
    def source(self) -> str:
        return str(self.items[FLOW].after) if FLOW in self.items else self.release.source

    def live_bodies(self) -> dict[Key, Body]:
        bodies: list[Body] = [*self.live.entries, *self.live.words, self.release.source]
        bodies += [release.side for release in self.live_sides]
        return {key_of(body): body for body in bodies}

    def conflicts(self) -> set[Key]:
        live = self.live_bodies()
        return {key for key, item in self.items.items() if item.conflicts_with(live.get(key))}


def key_of(body: Body) -> Key:
    if isinstance(body, SideFlow):
        return "flow", body.name
    return FLOW if isinstance(body, str) else ("entry" if isinstance(body, Entry) else "word", body.id)


def action_of(before: object, after: object) -> DiffAction:
    return "added" if before is None else "removed" if after is None else "changed"


def revision_of(body: Body | None) -> str:
    return _digest(_text(body) or "")


def load(conn: Connection) -> Draft:
    return Draft(store.contents(conn), releases.live(conn), _items(conn), revision(conn), sides.live(conn))


def words(conn: Connection) -> list[Word]:
    """Without reading the entries, which may be many."""
    return _over(store.words(conn), _items(conn, _c.subject == "word"), Word)


def side_flows(conn: Connection) -> list[SideFlow]:
    """In the order in which they are tried."""
    live = [release.side for release in sides.live(conn)]
    return sides.in_order(_over(live, _items(conn, _c.subject == "flow"), SideFlow))


def side_flow(conn: Connection, name: str) -> SideFlow:
    if not isinstance(side := current(conn, ("flow", name)), SideFlow):
        raise Refusal("not_found", ServerNote("flows.unknown", name=name))
    return side


def flow_source(conn: Connection, side: str | None = None) -> str:
    """A side flow's text, or the main flow's."""
    return side_flow(conn, side).source if side else str(current(conn, FLOW))


def new_phrasings(conn: Connection) -> set[str]:
    """Those that the draft adds to its entries."""

    def of(body: Body | None) -> set[str]:
        return set(body.phrasings) if isinstance(body, Entry) else set()

    return {text for item in _items(conn, _c.subject == "entry").values() for text in of(item.after) - of(item.before)}


def action_on(conn: Connection, key: Key) -> DiffAction | None:
    item = find(conn, key)
    return action_of(item.before, item.after) if item else None


def tally(conn: Connection) -> tuple[list[Key], int]:
    """Each change's key, and the number of conflicts."""
    items = _items(conn).values()
    live = load(conn).live_bodies().get if len(items) > _LOOKED_UP_SINGLY else partial(live_body, conn)
    return [item.key for item in items], sum(item.conflicts_with(live(item.key)) for item in items)


def revision(conn: Connection) -> str:
    flows = conn.execute(select(_c.id, _c.revision).where(_c.subject == "flow").order_by(_c.id))
    live = releases.live(conn).number, sides.latest_number(conn)
    return _digest(json.dumps([knowledge_revision(conn), *live, *map(tuple, flows)]))


def knowledge_revision(conn: Connection) -> str:
    rows = conn.execute(select(_c.subject, _c.id, _c.revision).where(_c.subject != "flow").order_by(_c.position))
    return _digest(json.dumps([store.current_version(conn), *map(tuple, rows)]))


def lock(conn: Connection) -> None:
    """Every change to the draft, and to what is live, waits here for the one before."""
    store.lock(conn)


def find(conn: Connection, key: Key) -> Drafted | None:
    return _items(conn, _is(key)).get(key)


def live_body(conn: Connection, key: Key) -> Body | None:
    subject, item_id = key
    if key == FLOW:
        return releases.live(conn).source
    if subject == "flow":
        return release.side if (release := sides.find(conn, item_id)) else None
    return store.find(conn, Entry if subject == "entry" else Word, item_id)[0]


def current(conn: Connection, key: Key) -> Body | None:
    item = find(conn, key)
    return item.after if item else live_body(conn, key)


def opened(conn: Connection, key: Key, seen: str) -> Body | None:
    """The item as it is now, provided that the editor has seen it so."""
    lock(conn)
    body = current(conn, key)
    check_seen(seen, revision_of(body))
    return body


def check_seen(seen: str, now: str) -> None:
    if seen != now:
        raise Refusal("conflict", "somebody else has changed this meanwhile; look at their change first")


def stage(conn: Connection, changes: Sequence[tuple[Body | None, Body | None]], author: str) -> None:
    """Each change is an item as the draft has it, and as it is to be. One that is back to the live one is dropped."""
    keyed = {key_of(either): (was, new) for was, new in changes if was != new and (either := new or was)}
    staged = _items(conn, *map(_is, keyed if len(keyed) == 1 else ()))
    end = conn.execute(select(func.coalesce(func.max(_c.position), 0))).scalar_one()
    rows, now = [], time.time()
    for position, (key, (was, new)) in enumerate(keyed.items(), end + 1):
        before, authors = (staged[key].before, staged[key].authors) if key in staged else (was, [])
        if before != new:
            bodies = {"before": _text(before), "after": _text(new), "revision": revision_of(new)}
            who = {"authors": json.dumps(list(dict.fromkeys([*authors, author]))), "updated_at": now}
            rows.append({"subject": key[0], "id": key[1], "position": position, **bodies, **who})
    drop(conn, keyed.keys() & staged.keys())
    if rows:
        conn.execute(insert(draft_items), rows)


def drop(conn: Connection, keys: Iterable[Key]) -> None:
    if rows := [{"of": subject, "item": item_id} for subject, item_id in keys]:
        conn.execute(delete(draft_items).where(_ONE), rows)


def keep(conn: Connection, key: Key, seen: str) -> None:
    """Settle a conflict in the draft's favour."""
    if _seen_change(conn, key, seen).after == (live := live_body(conn, key)):
        drop(conn, [key])
    else:
        conn.execute(update(draft_items).where(_is(key)).values(before=_text(live)))


def discard(conn: Connection, key: Key, seen: str) -> None:
    _seen_change(conn, key, seen)
    drop(conn, [key])


def discard_all(conn: Connection, seen: str) -> None:
    lock(conn)
    check_seen(seen, revision(conn))
    conn.execute(delete(draft_items))


def change_revision(live: Body | None, after: Body | None) -> str:
    return _digest(revision_of(live) + revision_of(after))


def _seen_change(conn: Connection, key: Key, seen: str) -> Drafted:
    lock(conn)
    if (item := find(conn, key)) is None:
        raise Refusal("not_found", "the draft has no such change")
    check_seen(seen, change_revision(live_body(conn, key), item.after))
    return item


def _over(live: list[T], items: dict[Key, Drafted], of: type[T]) -> list[T]:
    merged: dict[Key, Body | None] = {key_of(item): item for item in live}
    merged |= {key: item.after for key, item in items.items()}
    return [body for body in merged.values() if isinstance(body, of)]


def _is(key: Key) -> ColumnElement[bool]:
    return (_c.subject == key[0]) & (_c.id == key[1])


def _items(conn: Connection, *only: ColumnElement[bool]) -> dict[Key, Drafted]:
    rows = conn.execute(select(draft_items).where(*only).order_by(_c.position))
    found = (
        Drafted(
            (row.subject, row.id),
            _body((row.subject, row.id), row.before),
            _body((row.subject, row.id), row.after),
            json.loads(row.authors),
            row.updated_at,
        )
        for row in rows
    )
    return {item.key: item for item in found}


def _text(body: Body | None) -> str | None:
    return body.model_dump_json() if isinstance(body, Entry | Word | SideFlow) else body


def _body(key: Key, text: str | None) -> Body | None:
    if text is None or key == FLOW:
        return text
    if key[0] == "flow":
        return SideFlow.model_validate_json(text)
    return Entry.model_validate_json(text) if key[0] == "entry" else Word.model_validate_json(text)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
