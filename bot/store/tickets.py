"""Stored tickets. The graph's state is opaque here; the columns come from its outline."""

import json
from typing import Any, NamedTuple

from sqlalchemy import Connection, Select, bindparam, insert, select, update

from bot.store.prepared import Prepared
from bot.store.tables.conversations import conversations, ticket_changes, tickets
from graph.state.ticket import Ticket, TicketOutline
from graph.values import ConversationId, TicketId

# How many ended tickets a turn still sees, so that a customer can chase them.
RECENT_ENDED = 10
_TIMELINE_FIELDS = {"title", "status", "team", "priority", "details", "amount", "image_ids"}


class StoredTicket(NamedTuple):
    conversation_id: ConversationId
    revision: int
    review_since: float | None
    # None once its timer has fired.
    wake_at: float | None
    created_at: float
    updated_at: float
    outline: TicketOutline


_c = tickets.c
EVERY: Select[*tuple[Any, ...]] = select(*(_c[name] for name in StoredTicket._fields))
_MINE = _c.conversation_id == bindparam("key")
_ENDED = select(_c.id).where(_MINE, ~_c.live).order_by(_c.created_at.desc()).limit(RECENT_ENDED)
_FOR_TURN = Prepared(select(_c.state, _c.revision).where(_MINE, _c.live | _c.id.in_(_ENDED)).order_by(_c.created_at))


def fetch(conn: Connection, query: Select[*tuple[Any, ...]]) -> list[StoredTicket]:
    """Run a narrowing of `EVERY`."""
    return [StoredTicket._make((*row[:-1], TicketOutline.model_validate_json(row[-1]))) for row in conn.execute(query)]


def find(conn: Connection, ticket_id: str) -> StoredTicket | None:
    return next(iter(fetch(conn, EVERY.where(_c.id == ticket_id))), None)


def of_conversation(conn: Connection, conversation_id: str, limit: int = 100) -> list[StoredTicket]:
    """Newest first."""
    return fetch(conn, EVERY.where(_c.conversation_id == conversation_id).order_by(_c.created_at.desc()).limit(limit))


def of_customer(conn: Connection, customer_id: str, limit: int = 20) -> list[TicketOutline]:
    """A signed-in customer's tickets in any conversation, newest first."""
    theirs = select(conversations.c.id).where(conversations.c.customer_id == customer_id)
    query = EVERY.where(_c.conversation_id.in_(theirs)).order_by(_c.created_at.desc()).limit(limit)
    return [stored.outline for stored in fetch(conn, query)]


def in_review(conn: Connection) -> list[StoredTicket]:
    return fetch(conn, EVERY.where(_c.review_since.is_not(None)).order_by(_c.review_since))


def due(conn: Connection, now: float, limit: int) -> list[tuple[ConversationId, TicketId]]:
    rows = conn.execute(select(_c.conversation_id, _c.id).where(_c.wake_at <= now).order_by(_c.wake_at).limit(limit))
    return [(conversation_id, ticket_id) for conversation_id, ticket_id in rows]


def for_turn(conn: Connection, conversation_id: str) -> list[tuple[Ticket, int]]:
    """Every live ticket and the latest ended ones, oldest first, each with its revision."""
    rows = _FOR_TURN.run(conn, {"key": conversation_id})
    return [(Ticket.model_validate_json(state), revision) for state, revision in rows]


def save(conn: Connection, stored: StoredTicket, state: str, before: StoredTicket | None, author: str) -> None:
    outline = stored.outline
    values = {
        **stored._asdict(),
        **outline.model_dump(include={"id", "reference", "status", "live", "team", "pause_id"}),
        "outline": outline.model_dump_json(),
        "state": state,
    }
    conn.execute((update(tickets).where(_c.id == outline.id) if before else insert(tickets)).values(values))
    old = before.outline.model_dump(mode="json") if before else {}
    new = outline.model_dump(mode="json", include=_TIMELINE_FIELDS)
    if changed := {name: value for name, value in new.items() if value != old.get(name)}:
        _record_change(conn, outline.id, stored.revision, stored.updated_at, author, changed)


def close_review(conn: Connection, stored: StoredTicket, at: float, author: str, decision: dict[str, str]) -> None:
    revision = stored.revision + 1
    conn.execute(update(tickets).where(_c.id == stored.outline.id).values(review_since=None, revision=revision))
    _record_change(conn, stored.outline.id, revision, at, author, decision)


def move(conn: Connection, ticket_id: TicketId, conversation_id: ConversationId) -> StoredTicket:
    moving = update(tickets).where(_c.id == ticket_id)
    conn.execute(moving.values(conversation_id=conversation_id, revision=_c.revision + 1))
    return fetch(conn, EVERY.where(_c.id == ticket_id))[0]


def clear_timer(conn: Connection, ticket_id: TicketId) -> None:
    conn.execute(update(tickets).where(_c.id == ticket_id).values(wake_at=None))


def _record_change(
    conn: Connection, ticket_id: TicketId, revision: int, at: float, author: str, changed: dict[str, Any]
) -> None:
    values = {"ticket_id": ticket_id, "revision": revision, "at": at, "author": author}
    conn.execute(insert(ticket_changes), {**values, "changed": json.dumps(changed, ensure_ascii=False)})
