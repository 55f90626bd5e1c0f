"""Work for the outside. A row stays until the transaction that records its result."""

from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select, update

from bot.store.tables.conversations import outbox

_c = outbox.c


class OutboxItem(NamedTuple):
    id: str
    topic: str
    conversation_id: str | None
    payload: str
    # Counted before each try, so that more than one means an earlier try may have got through.
    attempts: int = 0


def add(conn: Connection, item: OutboxItem, due_at: float) -> None:
    conn.execute(insert(outbox), {**item._asdict(), "due_at": due_at})


def wake(conn: Connection, item: OutboxItem, now: float) -> None:
    """For an item that stands for all of a conversation's work of one kind, under that conversation's lock.

    One that is under way is left alone: its worker looks for more, under the same lock, before it removes it.
    """
    if conn.scalar(select(_c.id).where(_c.id == item.id)) is None:
        add(conn, item, now)
    else:
        conn.execute(update(outbox).where(_c.id == item.id, _c.owner.is_(None)).values(due_at=now))


def is_held_by(conn: Connection, item_id: str, owner: str) -> bool:
    return conn.scalar(select(_c.id).where(_c.id == item_id, _c.owner == owner)) is not None


def has_any(conn: Connection, conversation_id: str, topic: str) -> bool:
    return conn.scalar(select(_c.id).where(_c.conversation_id == conversation_id, _c.topic == topic)) is not None


def due(conn: Connection, topic: str, now: float, limit: int) -> list[str]:
    return list(
        conn.execute(
            select(_c.id).where(_c.topic == topic, _c.due_at <= now).order_by(_c.due_at).limit(limit)
        ).scalars()
    )


def take(conn: Connection, item_id: str, owner: str, now: float, until: float) -> OutboxItem | None:
    """None when another worker was quicker."""
    taking = update(outbox).where(_c.id == item_id, _c.due_at <= now)
    query = taking.values(owner=owner, due_at=until, attempts=_c.attempts + 1)
    row = conn.execute(query.returning(*(_c[name] for name in OutboxItem._fields))).first()
    return OutboxItem(*row) if row else None


def renew(conn: Connection, item_ids: list[str], owner: str, until: float) -> None:
    conn.execute(update(outbox).where(_c.id.in_(item_ids), _c.owner == owner).values(due_at=until))


def postpone(conn: Connection, item_id: str, due_at: float) -> None:
    conn.execute(update(outbox).where(_c.id == item_id).values(owner=None, due_at=due_at))


def free_all(conn: Connection) -> None:
    conn.execute(update(outbox).where(_c.owner.is_not(None)).values(owner=None, due_at=0))


def remove(conn: Connection, item_id: str) -> bool:
    return bool(conn.execute(delete(outbox).where(_c.id == item_id)).rowcount)
