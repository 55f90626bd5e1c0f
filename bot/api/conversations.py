"""Conversations."""

from sqlalchemy import Connection

from bot.conversation import views
from bot.desk import actions, lookups
from bot.faults import parsed
from bot.http.routing import Access, Call, Routes
from bot.store import conversations
from bot.store.conversations import ConversationRow
from bot.store.paging import newest_first, next_cursor
from bot.store.tables import conversations as tables
from bot.wire.agent import Detail, Transcript
from bot.wire.integrations import (
    ConversationList,
    ConversationQuery,
    MessageList,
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


def _conversations(conn: Connection, query: ConversationQuery) -> ConversationList:
    c = tables.conversations.c
    wanted = [(c.holder, query.status), (c.channel, query.channel), (c.customer_id, query.customer_id)]
    rows = conversations.EVERY.where(c.updated_at.is_not(None), *(column == value for column, value in wanted if value))
    found = [ConversationRow(*row) for row in conn.execute(newest_first(rows, c.created_at, c.id, query))]
    following = next_cursor([(one.created_at, one.id) for one in found], query)
    return ConversationList(items=[views.row(one) for one in found[: query.limit]], next=following)
