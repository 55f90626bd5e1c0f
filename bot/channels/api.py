"""The API channel: another system speaks for a customer, through the same log and graph as the widget."""

import asyncio
import hashlib
import time

from sqlalchemy import Connection

from bot.conversation import admission, customer, views
from bot.conversation.work import Work, read_conversation
from bot.store import conversations, log
from bot.store.conversations import ConversationRow
from bot.store.database import Database
from bot.wire.chat import Send
from bot.wire.integrations import ChannelMessage, ChannelMessages, ChannelPoll, ChannelTicket
from graph.state.inputs import CustomerMessage
from graph.values import ConversationId

_FIRST_LOOK_S, _SLOWEST_LOOK_S = 0.01, 0.25


def conversation_of(channel: str, thread: str) -> ConversationId:
    """Derived, so that two first messages on different workers start one conversation."""
    return ConversationId(hashlib.sha256(f"{channel}\n{thread}".encode()).hexdigest()[:24])


def post(work: Work, channel: str, conversation_id: ConversationId, message: ChannelMessage) -> int:
    language = message.language or work.settings.language
    conversations.add_if_new(work.conn, ConversationRow(conversation_id, channel, language, created_at=work.now))
    if who := message.customer:
        admission.identify(work.open(conversation_id), admission.Identity(sub=who.id, name=who.name, tier=who.tier))
    given = None
    if isinstance(message, ChannelTicket):
        given = CustomerMessage(text=message.text, request=message.request, details=message.details)
    return customer.send(work, conversation_id, Send(client_id=message.client_id, text=message.text), given).seq


async def messages_after(
    db: Database, conversation_id: str, poll: ChannelPoll, *, until_handled: bool
) -> ChannelMessages:
    """It watches the store and not the events, so it holds on any worker, with or without Redis."""
    deadline, pause = time.monotonic() + poll.wait_s, _FIRST_LOOK_S
    while True:
        found, handled = await db.read(_look, conversation_id, poll)
        if (handled if until_handled else found.messages) or time.monotonic() >= deadline:
            return found
        await asyncio.sleep(pause)
        pause = min(pause * 2, _SLOWEST_LOOK_S)


def _look(conn: Connection, conversation_id: str, poll: ChannelPoll) -> tuple[ChannelMessages, bool]:
    conversation = read_conversation(conn, conversation_id)
    messages = [views.message(entry) for entry in log.after_seq(conn, conversation.id, poll.after, poll.limit)]
    found = ChannelMessages(session_id=conversation.id, status=conversation.holder, messages=messages)
    return found, conversation.handled_through >= conversation.last_input
