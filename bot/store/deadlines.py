"""Stored deadlines. Each changes only under the lock of its conversation or ticket."""

from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, Select, delete, insert, select, update

from bot.store.tables.conversations import conversations, tickets
from bot.store.tables.desk import deadlines
from bot.store.tickets import EVERY, fetch
from bot.wire.deadlines import Deadline, DeadlineTarget
from bot.wire.supervision import NamedDeadline
from graph.values import Holder

OF_CONVERSATIONS = (DeadlineTarget.FIRST_REPLY, DeadlineTarget.RESOLUTION)
_c = deadlines.c
RUNNING = _c.open_for.is_not(None), _c.since.is_not(None)


@dataclass(slots=True)
class Clock:
    id: str
    target: DeadlineTarget
    conversation_id: str | None
    ticket_id: str | None
    started_at: float
    # The id of its ticket or conversation, until it ends.
    open_for: str | None
    # None for a due time that was set by hand.
    policy: str | None = None
    team: str | None = None
    staff_id: str | None = None
    # When it last began to run, and what it had used before that. None while it is paused.
    since: float | None = None
    spent_s: float = 0
    warn_at: float = 0
    due_at: float = 0
    warned: bool = False
    missed: bool = False
    # Who had the work when the deadline was met or missed.
    counted_team: str | None = None
    counted_staff_id: str | None = None

    @property
    def running(self) -> bool:
        return self.open_for is not None and self.since is not None

    @property
    def next_at(self) -> float | None:
        """When there is next something to tell. An index on it finds those without reading the rest."""
        if self.missed or not self.running:
            return None
        return self.due_at if self.warned else self.warn_at

    def view(self) -> Deadline:
        return Deadline(**asdict(self), session_id=self.conversation_id, agent_id=self.staff_id, running=self.running)


_EVERY: Select[*tuple[Any, ...]] = select(*(_c[field.name] for field in fields(Clock)))


def where(
    conn: Connection, *conditions: ColumnElement[bool], limit: int | None = None, latest_first: bool = False
) -> list[Clock]:
    """The soonest due first, or else the latest to have started."""
    query = _EVERY.where(*conditions).order_by(_c.started_at.desc() if latest_first else _c.due_at).limit(limit)
    return [Clock(*row) for row in conn.execute(query)]


def named(conn: Connection, clocks: list[Clock]) -> list[NamedDeadline]:
    theirs = conversations.c.id.in_([clock.conversation_id for clock in clocks])
    names = {key: name for key, name in conn.execute(select(*conversations.c["id", "customer_name"]).where(theirs))}  # noqa: C416
    for stored in fetch(conn, EVERY.where(tickets.c.id.in_([clock.ticket_id for clock in clocks]))):
        names[stored.outline.id] = f"{stored.outline.reference} {stored.outline.title}"
    return [NamedDeadline(**dict(one.view()), name=names.get(one.ticket_id or one.conversation_id)) for one in clocks]


def pressing_in_queues(conn: Connection, teams: set[str], now: float, limit: int) -> list[Clock]:
    """Near or missed, and with no agent."""
    unheld = _c.target.in_(OF_CONVERSATIONS), *RUNNING, _c.staff_id.is_(None), _c.team.in_(teams)
    queued = select(conversations.c.id).where(
        conversations.c.id == _c.open_for, conversations.c.holder == Holder.QUEUED
    )
    return where(conn, *unheld, _c.warn_at <= now, queued.exists(), limit=limit)


def find(conn: Connection, clock_id: str) -> Clock | None:
    return next(iter(where(conn, _c.id == clock_id)), None)


def open_for(conn: Connection, subject_id: str, *targets: DeadlineTarget) -> dict[DeadlineTarget, Clock]:
    return {clock.target: clock for clock in where(conn, _c.target.in_(targets), _c.open_for == subject_id)}


def come_due(conn: Connection, now: float, limit: int) -> list[Clock]:
    return [Clock(*row) for row in conn.execute(_EVERY.where(_c.next_at <= now).order_by(_c.next_at).limit(limit))]


def in_the_inbox(conn: Connection) -> list[Clock]:
    """Those of conversations, and of tickets that await a decision."""
    in_review = select(tickets.c.id).where(tickets.c.review_since.is_not(None))
    return [
        *where(conn, _c.target.in_(OF_CONVERSATIONS), *RUNNING),
        *where(conn, _c.target == DeadlineTarget.TICKET, _c.open_for.in_(in_review), *RUNNING),
    ]


def save(conn: Connection, clock: Clock, *, new: bool = False) -> None:
    statement = insert(deadlines) if new else update(deadlines).where(_c.id == clock.id)
    conn.execute(statement.values(**asdict(clock), next_at=clock.next_at))


def remove(conn: Connection, clock_id: str) -> None:
    conn.execute(delete(deadlines).where(_c.id == clock_id))


def remove_open(conn: Connection, ticket_id: str) -> None:
    conn.execute(delete(deadlines).where(_c.target == DeadlineTarget.TICKET, _c.open_for == ticket_id))
