"""Those who wait for a person: by team, the highest priority first, and then the longest wait.

Each query walks an index from one end and stops, so that the front of a queue costs the same however long it is.
Those who wait while the bot holds them have left a message.
"""

from typing import NamedTuple

from sqlalchemy import Connection, and_, func, or_, select

from bot.store.conversations import ConversationRow
from bot.store.tables.conversations import conversations
from graph.values import ConversationId, Holder

_c = conversations.c
_WAITS = _c.queued_at.is_not(None)
_QUEUED = _c.holder == Holder.QUEUED, _WAITS


class Waiting(NamedTuple):
    id: ConversationId
    team: str
    priority: int
    queued_at: float


def teams(conn: Connection, holder: Holder = Holder.QUEUED) -> list[str]:
    """Those for which somebody waits."""
    found: list[str] = []
    first = select(_c.team).where(_c.holder == holder, _WAITS).order_by(_c.team).limit(1)
    while (team := conn.scalar(first.where(_c.team > found[-1]) if found else first)) is not None:
        found.append(team)
    return found


def front(conn: Connection, team: str, most: int | None = None, holder: Holder = Holder.QUEUED) -> list[Waiting]:
    """A priority at a time, because the index runs one way and the queue's order runs two."""
    found: list[Waiting] = []
    theirs = _c.holder == holder, _WAITS, _c.team == team
    while most is None or len(found) < most:
        lower = [_c.priority < found[-1].priority] if found else []
        highest = select(_c.priority).where(*theirs, *lower).order_by(_c.priority.desc()).limit(1).correlate(None)
        query = select(*_c[Waiting._fields]).where(*theirs, _c.priority == highest.scalar_subquery())
        rows = conn.execute(query.order_by(_c.queued_at).limit(most and most - len(found))).all()
        if not rows:
            break
        found += map(Waiting._make, rows)
    return found


def place_of(conn: Connection, conversation: ConversationRow) -> int:
    earlier = and_(_c.priority == conversation.priority, _c.queued_at < conversation.queued_at)
    ahead = or_(_c.priority > conversation.priority, earlier)
    return conn.execute(select(func.count()).where(*_QUEUED, _c.team == conversation.team, ahead)).scalar_one() + 1
