"""Reading what the graph needs for a conversation's next turn."""

import time
from typing import NamedTuple

from pydantic import TypeAdapter
from sqlalchemy import Connection

from bot.store import conversations, log, tickets
from bot.store.conversations import ConversationRow
from bot.store.log import LogEntry
from bot.wire.chat import PageContext
from graph.state.dialogue import Dialogue
from graph.state.inputs import ButtonPressed, CustomerMessage, Input
from graph.state.turn import Customer, HistoryLine, Turn
from graph.values import Holder, Kind, Role, TicketId

HISTORY_TURNS = 5
# Enough messages for five turns in which the bot says several things.
_HISTORY_MESSAGES = 24
_INPUT: TypeAdapter[Input] = TypeAdapter(Input)
# Far quicker than calling the enums.
_ROLES, _KINDS = {role.value: role for role in Role}, {kind.value: kind for kind in Kind}


class Begun(NamedTuple):
    """A turn, and what must still be true when it commits."""

    turn: Turn
    handled_from: int
    through: int
    holds: int
    reply_to: int | None
    revisions: dict[TicketId, int]


def begin_if_ours(conn: Connection, conversation_id: str, worker: str) -> Begun | None:
    conversation = conversations.find(conn, conversation_id)
    return begin(conn, conversation) if conversation and conversation.lease_owner == worker else None


def begin(conn: Connection, conversation: ConversationRow) -> Begun:
    pending = log.inputs_after(conn, conversation.id, conversation.handled_through)
    inputs = [_INPUT.validate_json(entry.input or "") for entry in pending]
    if conversation.holder is not Holder.BOT:
        # A person took over before the bot came to these.
        inputs = [given for given in inputs if not isinstance(given, CustomerMessage | ButtonPressed)]
    stored = tickets.for_turn(conn, conversation.id) if conversation.has_tickets else []
    turn = Turn(
        conversation_id=conversation.id,
        now=time.time(),
        holder=conversation.holder,
        customer=_customer(conversation),
        dialogue=Dialogue.model_validate_json(conversation.dialogue) if conversation.dialogue else Dialogue(),
        tickets=tuple(ticket for ticket, _ in stored),
        history=_history(conn, conversation, pending),
        inputs=tuple(inputs),
        through=conversation.last_input,
    )
    return Begun(
        turn,
        handled_from=conversation.handled_through,
        through=conversation.last_input,
        holds=conversation.holds,
        reply_to=conversation.customer_seq,
        revisions={ticket.id: revision for ticket, revision in stored},
    )


def _customer(conversation: ConversationRow) -> Customer:
    context = PageContext.model_validate_json(conversation.context) if conversation.context else None
    return Customer(
        id=conversation.customer_id,
        name=conversation.customer_name,
        tier=conversation.tier,
        locale=conversation.language,
        context_order_id=context.order_id if context else None,
        context_product=context.product_id or context.url if context else None,
        channel=conversation.channel,
        page=context.url or "" if context else "",
        fields=context.fields if context else {},
    )


def _history(conn: Connection, conversation: ConversationRow, pending: list[LogEntry]) -> tuple[HistoryLine, ...]:
    unhandled = {entry.position for entry in pending}
    turns = HISTORY_TURNS + sum(entry.role == Role.CUSTOMER for entry in pending)
    rows = log.last_turns(conn, conversation.id, turns, conversation.seq - _HISTORY_MESSAGES - len(pending))
    return tuple(
        HistoryLine(_ROLES[role], _KINDS[kind], text)
        for position, role, kind, text in rows
        if position not in unhandled
    )
