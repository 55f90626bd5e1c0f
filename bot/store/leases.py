"""Which worker runs a conversation's next turn."""

from sqlalchemy import Connection, select, update

from bot.store.tables.conversations import conversations
from graph.values import ConversationId

_c = conversations.c


def lapsed(conn: Connection, now: float, limit: int) -> list[ConversationId]:
    return list(conn.execute(select(_c.id).where(_c.lease_until < now).order_by(_c.lease_until).limit(limit)).scalars())


def renew(conn: Connection, conversation_ids: list[ConversationId], owner: str, until: float) -> None:
    conn.execute(
        update(conversations).where(_c.id.in_(conversation_ids), _c.lease_owner == owner).values(lease_until=until)
    )


def free_all(conn: Connection) -> None:
    conn.execute(update(conversations).where(_c.lease_until.is_not(None)).values(lease_until=0))
