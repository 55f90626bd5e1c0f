"""Stored conversations, messages and tickets as the wire shows them."""

import json
from typing import Any

from sqlalchemy import Connection

from bot.store import queues
from bot.store.conversations import ConversationRow
from bot.store.log import LogEntry
from bot.store.tickets import StoredTicket
from bot.wire import agent, chat
from graph.values import Holder, Role


def _said(entry: LogEntry) -> dict[str, Any]:
    fields = entry._asdict()
    fields["client_id"] = entry.client_id and entry.client_id.partition(":")[2]
    return fields | json.loads(entry.extras) if entry.extras else fields


def message(entry: LogEntry) -> chat.Message:
    fields = _said(entry)
    return chat.Message.model_validate(fields if entry.role == Role.CUSTOMER else fields | {"client_id": None})


def other_message(entry: LogEntry, channel: str, *, unread: bool) -> chat.OtherMessage:
    return chat.OtherMessage(**dict(message(entry)), session_id=entry.conversation_id, channel=channel, unread=unread)


def staff_message(entry: LogEntry) -> agent.StaffMessage:
    return agent.StaffMessage.model_validate(_said(entry) | {"session_id": entry.conversation_id})


def head(conn: Connection, conversation: ConversationRow) -> chat.Head:
    place = queues.place_of(conn, conversation) if conversation.holder is Holder.QUEUED else None
    return chat.Head(
        seq=conversation.seq,
        status=conversation.holder,
        position=place,
        agent_name=conversation.agent_name,
        left_message=conversation.left_message or None,
    )


def row(conversation: ConversationRow) -> agent.Conversation:
    return agent.Conversation(
        session_id=conversation.id,
        revision=conversation.revision,
        status=conversation.holder,
        customer_name=conversation.customer_name,
        tier=conversation.tier,
        channel=conversation.channel,
        thread=conversation.thread,
        team=conversation.team,
        agent_id=conversation.agent_id,
        priority=conversation.priority,
        reason=conversation.reason,
        queued_at=conversation.queued_at,
        unanswered_since=conversation.unanswered_since,
        left_message=conversation.left_message,
        preview=conversation.preview,
        updated_at=conversation.updated_at or conversation.created_at,
    )


def _ticket_fields(stored: StoredTicket) -> dict[str, Any]:
    outline = stored.outline
    return stored._asdict() | outline.model_dump() | {"ticket_id": outline.id, "session_id": stored.conversation_id}


def ticket(stored: StoredTicket) -> agent.TicketView:
    return agent.TicketView.model_validate(_ticket_fields(stored) | ({} if stored.review_since else {"pause_id": None}))


def review(stored: StoredTicket) -> agent.Review:
    fields = _ticket_fields(stored)
    return agent.Review.model_validate(fields | {"summary": fields["review"], "since": stored.review_since})


def review_closed(stored: StoredTicket) -> agent.ReviewClosed:
    return agent.ReviewClosed.model_validate(_ticket_fields(stored))
