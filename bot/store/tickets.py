"""Stored tickets. The graph's state is opaque here; the columns come from its outline, and from staff."""

import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, delete, insert, select, update

from bot.store.prepared import Prepared
from bot.store.tables.conversations import conversations, ticket_changes, ticket_states, tickets
from graph.state.ticket import Ticket, TicketOutline
from graph.values import ConversationId, TicketId, TicketStatus
from kb.text import normalise

# How many ended tickets a turn still sees, so that a customer can chase them.
RECENT_ENDED = 10
# How much of a ticket's text is searched. It keeps the rows short.
SEARCHED_CHARS = 600
_TIMELINE_OUTLINE = {"title", "status", "team", "priority", "details", "amount", "image_ids"}
_TIMELINE_COLUMNS = ("assignee_id", "due_at", "snoozed_until", "tags")


class StoredTicket(NamedTuple):
    outline: TicketOutline
    # None for an internal ticket that is about no conversation.
    conversation_id: ConversationId | None
    created_at: float
    updated_at: float
    revision: int = 0
    # Opened by staff. No flow runs for it, and its customer never hears of it.
    internal: bool = False
    review_since: float | None = None
    # None once its timer has fired.
    wake_at: float | None = None
    # None while it is open.
    closed_at: float | None = None
    assignee_id: str | None = None
    due_at: float | None = None
    snoozed_until: float | None = None
    # Who snoozed it. With no `snoozed_until`, they have a reminder that they have not dismissed.
    remind_id: str | None = None
    tags: tuple[str, ...] = ()


_c, _s = tickets.c, ticket_states.c
_COLUMNS = StoredTicket._fields[1:]
_WITH_STATE = tickets.join(ticket_states, _s.ticket_id == _c.id)
EVERY: Select[*tuple[Any, ...]] = select(_s.outline, *_c[_COLUMNS]).select_from(_WITH_STATE)
_MINE = _c.conversation_id == bindparam("key"), ~_c.internal
_ENDED = select(_c.id).where(*_MINE, ~_c.live).order_by(_c.created_at.desc()).limit(RECENT_ENDED).correlate(None)
_FOR_TURN = Prepared(
    select(_s.state, _c.revision)
    .select_from(_WITH_STATE)
    .where(*_MINE, _c.live | _c.closed_at.is_(None) | _c.id.in_(_ENDED))
    .order_by(_c.created_at)
)


def fetch(conn: Connection, query: Select[*tuple[Any, ...]]) -> list[StoredTicket]:
    """Run a narrowing of `EVERY`."""
    return [
        StoredTicket._make((TicketOutline.model_validate_json(outline), *columns, tuple(json.loads(tags))))
        for outline, *columns, tags in conn.execute(query)
    ]


def find(conn: Connection, ticket_id: str) -> StoredTicket | None:
    return next(iter(fetch(conn, EVERY.where(_c.id == ticket_id))), None)


def lock(conn: Connection, ticket_id: str) -> None:
    conn.execute(select(_c.id).where(_c.id == ticket_id).with_for_update())


def state_of(conn: Connection, ticket_id: TicketId) -> Ticket:
    return Ticket.model_validate_json(conn.execute(select(_s.state).where(_s.ticket_id == ticket_id)).scalar_one())


def of_conversation(conn: Connection, conversation_id: str, limit: int = 100) -> list[StoredTicket]:
    """Newest first, internal ones included."""
    return fetch(conn, EVERY.where(_c.conversation_id == conversation_id).order_by(_c.created_at.desc()).limit(limit))


def of_customer(conn: Connection, customer_id: str, detail: str = "", limit: int = 20) -> list[TicketOutline]:
    """The tickets that a signed-in customer knows of, in any conversation, newest first. Only those with `detail`."""
    theirs = select(conversations.c.id).where(conversations.c.customer_id == customer_id)
    query = EVERY.where(_c.conversation_id.in_(theirs), ~_c.internal).order_by(_c.created_at.desc()).limit(limit)
    if detail:
        # Quotes in a value are escaped, so this finds only a key.
        query = query.where(_s.outline.contains(f'"{detail}":', autoescape=True))
    return [stored.outline for stored in fetch(conn, query)]


def of_orders(conn: Connection, order_ids: Collection[str]) -> list[StoredTicket]:
    """Oldest first."""
    found = fetch(conn, EVERY.where(_c.order_id.in_(order_ids))) if order_ids else []
    return sorted(found, key=lambda stored: stored.created_at)


def in_review(conn: Connection) -> list[StoredTicket]:
    return fetch(conn, EVERY.where(_c.review_since.is_not(None)).order_by(_c.review_since))


def any_open_in(conn: Connection, team: str) -> bool:
    return conn.execute(select(_c.id).where(_c.team == team, _c.closed_at.is_(None)).limit(1)).first() is not None


def reminders_of(conn: Connection, staff_id: str) -> list[StoredTicket]:
    return fetch(conn, EVERY.where(_c.remind_id == staff_id, _c.snoozed_until.is_(None)))


def to_follow_up(conn: Connection, staff_id: str) -> list[str]:
    """The ids of those whose `followed_up_by` is this account."""
    awake = _c.closed_at.is_(None), _c.status == TicketStatus.WITH_PERSON, _c.snoozed_until.is_(None)
    return list(conn.scalars(select(_c.id).where(_c.assignee_id == staff_id, *awake)))


def followed_up_by(stored: StoredTicket) -> str | None:
    """Its assignee, while the next step is theirs. A review is in the inbox instead."""
    awake = stored.outline.status is TicketStatus.WITH_PERSON and not stored.snoozed_until
    return stored.assignee_id if awake else None


def due(conn: Connection, now: float, limit: int) -> list[tuple[ConversationId, TicketId]]:
    rows = conn.execute(select(_c.conversation_id, _c.id).where(_c.wake_at <= now).order_by(_c.wake_at).limit(limit))
    return [(conversation_id, ticket_id) for conversation_id, ticket_id in rows]


def for_turn(conn: Connection, conversation_id: str) -> list[tuple[Ticket, int]]:
    """Every live or open ticket and the latest ended ones, oldest first, each with its revision."""
    rows = _FOR_TURN.run(conn, {"key": conversation_id})
    return [(Ticket.model_validate_json(state), revision) for state, revision in rows]


def columns_of(stored: StoredTicket, customer_name: str | None) -> dict[str, Any]:
    """Its row in `tickets`."""
    outline = stored.outline
    # The console names a guest by the end of their conversation's id.
    customer = customer_name or (stored.conversation_id or "")[-4:]
    words = [outline.reference, outline.title, customer, *outline.details.values(), outline.description]
    return {
        **{name: getattr(stored, name) for name in _COLUMNS},
        **outline.model_dump(include={"id", "reference", "status", "live", "team", "pause_id", "priority", "request"}),
        "order_id": outline.order_id,
        "tags": json.dumps(stored.tags, ensure_ascii=False),
        "words": normalise(" ".join((*stored.tags, *words))[:SEARCHED_CHARS]),
    }


def save(
    conn: Connection, stored: StoredTicket, state: Ticket | None, customer_name: str | None, *, is_new: bool
) -> None:
    """With no `state`, the one that is stored stays."""
    key, columns = stored.outline.id, columns_of(stored, customer_name)
    whole = {"outline": stored.outline.model_dump_json()} | ({"state": state.model_dump_json()} if state else {})
    if is_new:
        conn.execute(insert(tickets), columns)
        conn.execute(insert(ticket_states), whole | {"ticket_id": key})
    else:
        conn.execute(update(tickets).where(_c.id == key), columns)
        conn.execute(update(ticket_states).where(_s.ticket_id == key), whole)


def record_change(
    conn: Connection, stored: StoredTicket, before: StoredTicket | None, author: str, happened: Mapping[str, object]
) -> None:
    """A line of its timeline: the fields that differ, and what else `happened`, such as a decision or a comment."""
    old, new = _timeline_fields(before) if before else {}, _timeline_fields(stored)
    changed = {name: value for name, value in new.items() if value != old.get(name) and (before or value != ())}
    if changed or happened:
        line = {"ticket_id": stored.outline.id, "revision": stored.revision, "at": stored.updated_at, "author": author}
        conn.execute(
            insert(ticket_changes), line | {"changed": json.dumps({**changed, **happened}, ensure_ascii=False)}
        )


def has_line_from(conn: Connection, ticket_id: TicketId, client_id: str) -> bool:
    lines = conn.scalars(select(ticket_changes.c.changed).where(ticket_changes.c.ticket_id == ticket_id))
    return any(json.loads(line).get("client_id") == client_id for line in lines)


def clear_timer(conn: Connection, ticket_id: TicketId) -> None:
    conn.execute(update(tickets).where(_c.id == ticket_id).values(wake_at=None))


def remove(conn: Connection, ticket_id: TicketId) -> None:
    for key in (ticket_changes.c.ticket_id, _s.ticket_id, _c.id):
        conn.execute(delete(key.table).where(key == ticket_id))


def _timeline_fields(stored: StoredTicket) -> dict[str, Any]:
    shown = _TIMELINE_OUTLINE | {"description"} if stored.internal else _TIMELINE_OUTLINE
    columns = {name: getattr(stored, name) for name in _TIMELINE_COLUMNS}
    return stored.outline.model_dump(mode="json", include=shown) | columns
