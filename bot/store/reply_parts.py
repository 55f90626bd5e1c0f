"""Replies as a channel gets them. A long reply has several parts, and one send may hold the parts of several."""

from collections.abc import Iterable
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, insert, or_, select, update

from bot.store.tables.channels import parts, threads
from graph.values import ConversationId

_c = parts.c


class PartState(StrEnum):
    WAITING = "waiting"
    # It has a key, and may have reached the service.
    SENDING = "sending"
    SENT = "sent"
    REFUSED = "refused"


UNSENT = (PartState.WAITING, PartState.SENDING)


class StoredPart(NamedTuple):
    conversation_id: ConversationId
    number: int
    # The reply's. A welcome has none.
    position: int | None
    # When it was rendered, or last tried.
    at: float
    # What to send, as JSON.
    body: str
    state: str = PartState.WAITING
    # The send that holds it, and the service's id for that.
    key: str | None = None
    sent_id: str | None = None


def _where(conn: Connection, *conditions: ColumnElement[bool]) -> list[StoredPart]:
    query = select(*(_c[name] for name in StoredPart._fields)).where(*conditions).order_by(_c.number)
    return [StoredPart(*row) for row in conn.execute(query)]


def add(conn: Connection, part: StoredPart) -> None:
    conn.execute(insert(parts), part._asdict())


def unsent(conn: Connection, conversation_id: str) -> list[StoredPart]:
    return _where(conn, _c.conversation_id == conversation_id, _c.state.in_(UNSENT))


def of_reply(conn: Connection, conversation_id: str, position: int) -> list[StoredPart]:
    return _where(conn, _c.conversation_id == conversation_id, _c.position == position)


def of_send(conn: Connection, channel: str, send_id: str) -> list[StoredPart]:
    """By its key, or by the service's id."""
    on_channel = select(threads).where(threads.c.conversation_id == _c.conversation_id, threads.c.channel == channel)
    return _where(conn, or_(_c.key == send_id, _c.sent_id == send_id), on_channel.exists())


def change(conn: Connection, conversation_id: str, which: Iterable[StoredPart], **values: object) -> None:
    numbers = [part.number for part in which]
    conn.execute(update(parts).where(_c.conversation_id == conversation_id, _c.number.in_(numbers)).values(values))
