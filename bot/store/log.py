"""A conversation's log: messages, private notes, and inputs for the graph.

What only a unit that has opened the conversation calls does not look in the archive.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Connection, bindparam, func, insert, select, update

from bot.store import archive
from bot.store.prepared import Prepared
from bot.store.tables.conversations import log
from graph.values import ConversationId, Kind, Role


class LogEntry(NamedTuple):
    conversation_id: ConversationId
    position: int
    at: float
    # Only what the customer may see has one.
    seq: int | None = None
    # Prefixed with its sender, so that nobody can take another's id.
    client_id: str | None = None
    # None for an input that is not a message, such as a timer.
    role: Role | None = None
    kind: Kind | None = None
    text: str = ""
    reply_to: int | None = None
    staff_id: str | None = None
    # The turn that said it, and the knowledge-base entry that it gave.
    turn: int | None = None
    entry_id: str | None = None
    # Further fields of the wire's message, as JSON.
    extras: str | None = None
    # What the graph is to get, as JSON.
    input: str | None = None
    helpful: bool | None = None
    score: int | None = None


_c = log.c
_OF = select(*(_c[name] for name in LogEntry._fields)).where(_c.conversation_id == bindparam("key"))
_LIMIT = bindparam("limit", type_=_c.seq.type)
_INSERT = Prepared(insert(log), LogEntry._fields)
_WHOLE = Prepared(_OF.order_by(_c.position))
_BY_CLIENT_ID = Prepared(_OF.where(_c.client_id == bindparam("client_id")))
_INPUTS = Prepared(_OF.where(_c.position > bindparam("mark"), _c.input.is_not(None)).order_by(_c.position))
_SEEN_AFTER = Prepared(_OF.where(_c.seq > bindparam("mark")).order_by(_c.seq).limit(_LIMIT))
_SEEN_BEFORE = Prepared(_OF.where(_c.seq < bindparam("mark")).order_by(_c.seq.desc()).limit(_LIMIT))
_SAID = _OF.where(_c.role.is_not(None)).limit(_LIMIT)
_SAID_AFTER = Prepared(_SAID.where(_c.position > bindparam("mark")).order_by(_c.position))
_SAID_BEFORE = Prepared(_SAID.where(_c.position < bindparam("mark")).order_by(_c.position.desc()))
_LATELY = (_c.conversation_id == bindparam("key"), _c.seq > bindparam("mark"))
_TURNS_START = select(_c.seq).where(*_LATELY, _c.role == Role.CUSTOMER).order_by(_c.seq.desc()).limit(1)
_LAST_TURNS = Prepared(
    select(_c.position, _c.role, _c.kind, _c.text)
    .where(
        _LATELY[0],
        _c.seq >= func.coalesce(_TURNS_START.offset(_LIMIT).correlate(None).scalar_subquery(), bindparam("mark") + 1),
    )
    .order_by(_c.seq)
)

END = 2**31 - 1


def _entries(conn: Connection, query: Prepared, conversation_id: str, **values: Any) -> list[LogEntry]:
    return list(map(LogEntry._make, query.run(conn, {"key": conversation_id, **values})))


def archived(conn: Connection, conversation_ids: Iterable[str]) -> list[LogEntry]:
    """The whole logs of those that are archived."""
    return [LogEntry(**row) for row in archive.rows_of(conn, log, conversation_ids)]


def whole(conn: Connection, conversation_id: str) -> list[LogEntry]:
    return _entries(conn, _WHOLE, conversation_id) or archived(conn, [conversation_id])


def add(conn: Connection, entry: LogEntry) -> None:
    _INSERT.run(conn, entry._asdict())


def by_client_id(conn: Connection, conversation_id: str, client_id: str) -> LogEntry | None:
    return next(iter(_entries(conn, _BY_CLIENT_ID, conversation_id, client_id=client_id)), None)


def inputs_after(conn: Connection, conversation_id: str, position: int) -> list[LogEntry]:
    return _entries(conn, _INPUTS, conversation_id, mark=position)


def after_seq(conn: Connection, conversation_id: str, seq: int, limit: int) -> list[LogEntry]:
    found = _entries(conn, _SEEN_AFTER, conversation_id, mark=seq, limit=limit)
    return found or [one for one in archived(conn, [conversation_id]) if one.seq and one.seq > seq][:limit]


def before_seq(conn: Connection, conversation_id: str, seq: int, limit: int) -> list[LogEntry]:
    found = _entries(conn, _SEEN_BEFORE, conversation_id, mark=seq, limit=limit)[::-1]
    return found or [one for one in archived(conn, [conversation_id]) if one.seq and one.seq < seq][-limit:]


def last_turns(conn: Connection, conversation_id: str, turns: int, after_seq: int) -> list[Sequence[Any]]:
    """Position, role, kind and text, from the customer's `turns`th message from the end."""
    return _LAST_TURNS.run(conn, {"key": conversation_id, "mark": after_seq, "limit": turns - 1})


def after_position(conn: Connection, conversation_id: str, position: int, limit: int) -> list[LogEntry]:
    """Messages and private notes."""
    found = _entries(conn, _SAID_AFTER, conversation_id, mark=position, limit=limit)
    return found or [one for one in archived(conn, [conversation_id]) if one.role and one.position > position][:limit]


def before_position(conn: Connection, conversation_id: str, position: int, limit: int) -> list[LogEntry]:
    """Messages and private notes."""
    found = _entries(conn, _SAID_BEFORE, conversation_id, mark=position, limit=limit)[::-1]
    return found or [one for one in archived(conn, [conversation_id]) if one.role and one.position < position][-limit:]


def at_position(conn: Connection, conversation_id: str, position: int) -> LogEntry | None:
    """A message or a private note."""
    return next(
        (one for one in after_position(conn, conversation_id, position - 1, 1) if one.position == position), None
    )


def set_extras(conn: Connection, entry: LogEntry, extras: str) -> None:
    which = (_c.conversation_id == entry.conversation_id, _c.position == entry.position)
    conn.execute(update(log).where(*which).values(extras=extras))


def mark(conn: Connection, conversation_id: str, seq: int, kind: Kind, **values: bool | int) -> bool:
    """Record the customer's opinion on a message. False when there is no such message of that kind."""
    which = (_c.conversation_id == conversation_id, _c.seq == seq, _c.kind == kind)
    return bool(conn.execute(update(log).where(*which).values(values)).rowcount)
