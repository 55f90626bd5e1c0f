"""A row for each identity under which a customer has written. A record is one row, and those merged into it."""

import hashlib
import json
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, bindparam, delete, func, select, update

from bot.refusal import Refusal
from bot.store.prepared import Prepared
from bot.store.search import searchable, visitor_name
from bot.store.shared_state import upsert
from bot.store.tables.conversations import conversations
from bot.store.tables.customers import customers, notes
from bot.wire.customers import MOST_CONTACTS, IdentityKind
from bot.wire.tickets import MOST_TAGS


class CustomerRow(NamedTuple):
    # A guest's is their conversation's. Any other is derived, so that two workers make the same row.
    id: str
    kind: str
    # The one that they came by last.
    channel: str
    created_at: float
    seen_at: float
    handle: str | None = None
    # By the shop, the channel or the customer.
    given_name: str | None = None
    given_contact: str | None = None
    # Never a row that is itself merged. Only staff's pages, blocks, export and erasure follow it.
    merged_into: str | None = None
    # By staff. The lists are JSON, and None when empty.
    name: str | None = None
    contacts: str | None = None
    tags: str | None = None
    # The same on every row of a record.
    blocked_at: float | None = None
    blocked_by: str | None = None
    block_reason: str | None = None
    # What a search looks in.
    words: str = ""

    @property
    def block(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in NOT_BLOCKED}


NOT_BLOCKED = dict.fromkeys(("blocked_at", "blocked_by", "block_reason"))
_c = customers.c
_OF_A_VISIT = (*CustomerRow._fields[: CustomerRow._fields.index("merged_into")], "words")
_VISITS: dict[str, Prepared] = {}


def identity_id(kind: IdentityKind, *names: str) -> str:
    return hashlib.sha256("\0".join((kind, *names)).encode()).hexdigest()[:24]


def to_list(stored: str | None) -> list[str]:
    return list(json.loads(stored)) if stored else []


def from_list(items: Iterable[str]) -> str | None:
    kept = list(dict.fromkeys(filter(None, items)))
    return json.dumps(kept, ensure_ascii=False) if kept else None


def record_visit(conn: Connection, seen: CustomerRow) -> CustomerRow:
    """Adds the row or brings it up to date, and returns it."""
    if conn.dialect.name not in _VISITS:
        adding = upsert(conn, customers).values({name: bindparam(name) for name in _OF_A_VISIT})
        new = adding.excluded
        changes = {name: new[name] for name in ("channel", "seen_at")}
        changes |= {name: func.coalesce(new[name], _c[name]) for name in ("given_name", "given_contact")}
        statement = adding.on_conflict_do_update(index_elements=[_c.id], set_=changes).returning(customers)
        _VISITS[conn.dialect.name] = Prepared(statement)
    row = CustomerRow(*_VISITS[conn.dialect.name].run(conn, seen._asdict() | {"words": _words(seen)})[0])
    _renew_words(conn, row)
    return row


def where(conn: Connection, *conditions: ColumnElement[bool], lock: bool = False) -> list[CustomerRow]:
    query = select(customers).where(*conditions).order_by(_c.created_at, _c.id)
    return [CustomerRow(*row) for row in conn.execute(query.with_for_update() if lock else query)]


def record_of(conn: Connection, key: str, *, lock: bool = False) -> list[CustomerRow]:
    """The rows of the record that has this identity, its own first. Empty where there is none."""
    for row in where(conn, _c.id == key, lock=lock):
        own = row.merged_into or row.id
        rows = where(conn, (_c.id == own) | (_c.merged_into == own), lock=lock)
        return sorted(rows, key=lambda one: one.id != own)
    return []


def find(conn: Connection, name: str, *, lock: bool = False) -> list[CustomerRow]:
    """By the shop's id for a customer, or else by ours."""
    return record_of(conn, identity_id(IdentityKind.ACCOUNT, name), lock=lock) or record_of(conn, name, lock=lock)


def named(conn: Connection, name: str, *, lock: bool = False) -> list[CustomerRow]:
    if rows := find(conn, name, lock=lock):
        return rows
    raise no_such_customer()


def no_such_customer() -> Refusal:
    return Refusal("not_found", "nothing is stored about this customer")


def are_theirs(rows: Iterable[CustomerRow]) -> ColumnElement[bool]:
    """For a query of conversations."""
    return conversations.c.identity_id.in_([row.id for row in rows])


def change(conn: Connection, rows: Iterable[CustomerRow], **values: Any) -> None:
    changing = update(customers).where(_c.id.in_([row.id for row in rows])).values(values)
    for changed in conn.execute(changing.returning(customers)).all():
        _renew_words(conn, CustomerRow._make(changed))


def _words(row: CustomerRow) -> str:
    given = visitor_name(row.id), row.handle, row.given_name, row.given_contact
    return searchable([*given, row.name, *to_list(row.contacts), *to_list(row.tags)])


def _renew_words(conn: Connection, row: CustomerRow) -> None:
    if (words := _words(row)) != row.words:
        conn.execute(update(customers).where(_c.id == row.id).values(words=words))


def merge(conn: Connection, kept: list[CustomerRow], others: list[CustomerRow]) -> None:
    """The merged rows keep what staff wrote on them, for the day that they are separated."""
    own, other = kept[0], others[0]
    change(conn, others, merged_into=own.id)
    change(
        conn,
        [own],
        merged_into=None,
        name=own.name or other.name,
        contacts=from_list([*dict.fromkeys(to_list(own.contacts) + to_list(other.contacts))][:MOST_CONTACTS]),
        tags=from_list([*dict.fromkeys(to_list(own.tags) + to_list(other.tags))][:MOST_TAGS]),
        seen_at=max(own.seen_at, other.seen_at),
    )
    if blocked := next((row for row in (own, other) if row.blocked_at), None):
        change(conn, kept + others, **blocked.block)


def move_notes(conn: Connection, key: str, to: str) -> None:
    conn.execute(update(notes).where(notes.c.identity_id == key).values(identity_id=to))


def remove(conn: Connection, keys: Collection[str]) -> None:
    conn.execute(delete(notes).where(notes.c.identity_id.in_(keys)))
    conn.execute(delete(customers).where(_c.id.in_(keys)))


def forget_erased(conn: Connection, keys: Iterable[str]) -> None:
    """After conversations of these identities were deleted. A record lasts as long as one of its conversations."""
    chat = conversations.c
    for key in keys:
        if not (rows := record_of(conn, key, lock=True)):
            continue
        left = conn.execute(select(chat.contact).where(chat.identity_id == key).order_by(chat.created_at)).all()
        if left:
            contact = next((contact for (contact,) in reversed(left) if contact), None)
            change(conn, (row for row in rows if row.id == key), given_contact=contact)
            continue
        if rows[0].id == key and rows[1:]:
            merge(conn, rows[1:2], rows)
            move_notes(conn, key, rows[1].id)
        remove(conn, [key])
