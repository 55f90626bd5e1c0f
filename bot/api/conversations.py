"""Conversations and tickets."""

from sqlalchemy import Connection

from bot.conversation import views
from bot.desk import actions, lookups, reviews
from bot.faults import parsed
from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.store import conversations, tickets
from bot.store.conversations import ConversationRow
from bot.store.paging import newest_first, next_cursor
from bot.store.tables import conversations as tables
from bot.wire.agent import Decide, DecisionTaken, Detail, TicketView, Transcript
from bot.wire.integrations import (
    ConversationList,
    ConversationQuery,
    MessageList,
    TicketDecision,
    TicketList,
    TicketQuery,
)
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/conversations", Access.STAFF)
async def list_conversations(call: Call, query: ConversationQuery) -> ConversationList:
    """The latest to start come first."""
    return await call.context.db.read(_conversations, query)


@routes.add("GET", "/conversations/{id}", Access.STAFF)
async def get_conversation(call: Call, id: str) -> Detail:
    return await call.context.db.read(lookups.detail, id)


@routes.add("GET", "/conversations/{id}/messages", Access.STAFF)
async def list_messages(call: Call, id: str, query: PageQuery) -> MessageList:
    """Oldest first, private notes included."""
    request = parsed(Transcript, {"session_id": id, "after": query.cursor or 0, "limit": query.limit})
    page = await call.context.db.read(lookups.transcript, request)
    return MessageList(items=page.messages, next=str(page.messages[-1].position) if page.more else None)


@routes.add("POST", "/conversations/{id}/close", Access.STAFF)
async def close_conversation(call: Call, id: str) -> None:
    await call.context.committer.commit(id, actions.close, call.staff.id, id)


@routes.add("GET", "/tickets", Access.STAFF)
async def list_tickets(call: Call, query: TicketQuery) -> TicketList:
    """Newest first."""
    return await call.context.db.read(_tickets, query)


@routes.add("GET", "/tickets/{id}", Access.STAFF)
async def get_ticket(call: Call, id: str) -> TicketView:
    stored = await call.context.db.read(tickets.find, id)
    if stored is None:
        raise Refusal("not_found", "there is no such ticket")
    return views.ticket(stored)


@routes.add("POST", "/tickets/{id}/decision", Access.STAFF)
async def decide_ticket(call: Call, id: str, body: TicketDecision) -> DecisionTaken:
    """With the ticket's `pause_id`, which it has while it awaits a decision. An old one gives `stale_review`."""
    return await call.context.committer.commit(
        id, reviews.decide, call.staff.id, parsed(Decide, dict(body, ticket_id=id))
    )


def _conversations(conn: Connection, query: ConversationQuery) -> ConversationList:
    c = tables.conversations.c
    wanted = [(c.holder, query.status), (c.channel, query.channel), (c.customer_id, query.customer_id)]
    rows = conversations.EVERY.where(c.updated_at.is_not(None), *(column == value for column, value in wanted if value))
    found = [ConversationRow(*row) for row in conn.execute(newest_first(rows, c.created_at, c.id, query))]
    following = next_cursor([(one.created_at, one.id) for one in found], query)
    return ConversationList(items=[views.row(one) for one in found[: query.limit]], next=following)


def _tickets(conn: Connection, query: TicketQuery) -> TicketList:
    c = tables.tickets.c
    wanted = [
        (c.status, query.status),
        (c.team, query.team),
        (c.conversation_id, query.session_id),
        (c.reference, query.reference),
    ]
    rows = tickets.EVERY.where(*(column == value for column, value in wanted if value))
    found = tickets.fetch(conn, newest_first(rows, c.created_at, c.id, query))
    following = next_cursor([(one.created_at, one.outline.id) for one in found], query)
    return TicketList(items=[views.ticket(one) for one in found[: query.limit]], next=following)
