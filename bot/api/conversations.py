"""Conversations."""

from sqlalchemy import Connection, select

from bot.conversation import views
from bot.desk import actions, lookups, tagging
from bot.faults import parsed
from bot.http.routing import Access, Call, Routes
from bot.store import conversations
from bot.store.conversations import ConversationRow
from bot.store.paging import newest_first, next_cursor
from bot.store.tables import conversations as tables
from bot.store.tables.customers import conversation_tags, wrap_ups
from bot.wire.agent import Detail, Transcript, WrapUp
from bot.wire.customers import TagChange
from bot.wire.integrations import (
    ConversationList,
    ConversationQuery,
    MessageList,
)
from bot.wire.paging import PageQuery
from bot.wire.tickets import TagList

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
async def close_conversation(call: Call, id: str, query: WrapUp) -> None:
    await call.context.committer.commit(id, actions.close, call.staff.id, id, query.reason)


@routes.add("PATCH", "/conversations/{id}/tags", Access.STAFF)
async def change_conversation_tags(call: Call, id: str, body: TagChange) -> TagList:
    return await call.context.committer.commit(id, tagging.change_tags, id, body)


@routes.add("GET", "/conversation-tags", Access.STAFF)
async def list_conversation_tags(call: Call) -> TagList:
    """The most used come first."""
    return await call.context.db.read(tagging.tags_in_use)


def _conversations(conn: Connection, query: ConversationQuery) -> ConversationList:
    c = tables.conversations.c
    wanted = [(c.holder, query.status), (c.channel, query.channel), (c.customer_id, query.customer_id)]
    rows = conversations.EVERY.where(c.updated_at.is_not(None), *(column == value for column, value in wanted if value))
    for column, value in (conversation_tags.c.tag, query.tag), (wrap_ups.c.reason, query.wrap_up):
        if value:
            rows = rows.where(c.id.in_(select(column.table.c.conversation_id).where(column == value)))
    found = [ConversationRow(*row) for row in conn.execute(newest_first(rows, c.created_at, c.id, query))]
    following = next_cursor([(one.created_at, one.id) for one in found], query)
    return ConversationList(items=[views.row(one) for one in found[: query.limit]], next=following)
