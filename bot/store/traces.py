"""Reading a conversation's traces, archived or not."""

from typing import NamedTuple

from sqlalchemy import Connection, func, select

from bot.store import archive
from bot.store.tables.conversations import traces

_c = traces.c


class StoredTrace(NamedTuple):
    conversation_id: str
    turn: int
    at: float
    body: str


def after(conn: Connection, conversation_id: str, turn: int, limit: int) -> list[StoredTrace]:
    later = select(*_c[StoredTrace._fields]).where(_c.conversation_id == conversation_id, _c.turn > turn)
    found = [StoredTrace(*row) for row in conn.execute(later.order_by(_c.turn).limit(limit))]
    return found or [one for one in archived(conn, [conversation_id]) if one.turn > turn][:limit]


def last_turn_before(conn: Connection, conversation_id: str, turn: int) -> int:
    found = conn.scalar(select(func.max(_c.turn)).where(_c.conversation_id == conversation_id, _c.turn < turn))
    return found or max((one.turn for one in archived(conn, [conversation_id]) if one.turn < turn), default=0)


def archived(conn: Connection, conversation_ids: list[str]) -> list[StoredTrace]:
    return [StoredTrace(**row) for row in archive.rows_of(conn, traces, conversation_ids)]
