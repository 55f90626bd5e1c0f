"""Stored conversations, messages and tickets as the wire shows them."""

import json
from collections import defaultdict
from typing import Any

from sqlalchemy import Connection

from bot.store import queues, tickets
from bot.store.conversations import ConversationRow
from bot.store.log import LogEntry
from bot.store.tickets import StoredTicket
from bot.wire import agent, chat
from graph.reading import Intent
from graph.state.ticket import TicketOutline
from graph.values import Holder, Role, TicketStatus

SAME_ORDER_SHOWN = 10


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
        customer_name=conversation.name_for_staff,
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
    return stored._asdict() | dict(outline) | {"ticket_id": outline.id, "session_id": stored.conversation_id}


def ticket(stored: StoredTicket, customer_name: str | None = None) -> agent.TicketView:
    fields = _ticket_fields(stored) | {"customer_name": customer_name}
    return agent.TicketView.model_validate(fields if stored.review_since else fields | {"pause_id": None})


def reminder(stored: StoredTicket) -> agent.Reminder:
    return agent.Reminder.model_validate(_ticket_fields(stored))


def reviews(conn: Connection, waiting: list[StoredTicket]) -> list[agent.Review]:
    by_order = defaultdict(list)
    for other in tickets.of_orders(conn, {order for stored in waiting if (order := stored.outline.order_id)}):
        by_order[other.outline.order_id].append(other)
    return [_review(stored, by_order[stored.outline.order_id]) for stored in waiting]


def _review(stored: StoredTicket, of_its_order: list[StoredTicket]) -> agent.Review:
    alike = [_ticket_fields(other) for other in of_its_order if _may_double(stored.outline, other.outline)]
    own = {"summary": stored.outline.review, "since": stored.review_since, "same_order": alike[-SAME_ORDER_SHOWN:]}
    return agent.Review.model_validate(_ticket_fields(stored) | own)


def _may_double(one: TicketOutline, other: TicketOutline) -> bool:
    """Whether granting both could make up for one purchase twice."""
    if other.id == one.id or (other.result or other.status) in (TicketStatus.REJECTED, TicketStatus.CANCELLED):
        return False
    gives_back = (each.moves_money or each.intent == Intent.REFUND for each in (one, other))
    return bool(other.request) and (other.request == one.request or all(gives_back))


def review_closed(stored: StoredTicket) -> agent.ReviewClosed:
    return agent.ReviewClosed.model_validate(_ticket_fields(stored))
