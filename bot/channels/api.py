"""The API channel: another system speaks for a customer, through the same log and graph as the widget."""

import asyncio
import hashlib
import time

from sqlalchemy import Connection

from bot.channels.download import download
from bot.channels.receiving import add_fields
from bot.channels.senders import sign_in
from bot.conversation import customer, files, views
from bot.conversation.work import Work, blocked, read_conversation
from bot.refusal import Refusal
from bot.store import conversations, log
from bot.store.conversations import ConversationRow
from bot.store.database import Database
from bot.turns.committer import Committer
from bot.wire.chat import Send
from bot.wire.integrations import ChannelFile, ChannelMessage, ChannelMessages, ChannelPoll, ChannelTicket
from graph.state.inputs import CustomerMessage
from graph.values import ConversationId, Language

_FIRST_LOOK_S, _SLOWEST_LOOK_S = 0.01, 0.25


def conversation_of(channel: str, thread: str) -> ConversationId:
    """Derived, so that two first messages on different workers start one conversation."""
    return ConversationId(hashlib.sha256(f"{channel}\n{thread}".encode()).hexdigest()[:24])


def open_conversation(work: Work, channel: str, thread: str, language: Language | None) -> ConversationRow:
    key = conversation_of(channel, thread)
    conversations.add_if_new(work.conn, ConversationRow(key, channel, language or work.settings.language, work.now))
    conversation = work.open(key)
    conversation.thread = thread
    if conversation.blocked:
        raise blocked()
    return conversation


async def fetch_files(committer: Committer, channel: str, thread: str, message: ChannelMessage) -> list[str]:
    """The ids of the files that the message names by address. A repeat fetches none, as they may be gone by now."""
    named = [*message.attachments, *([ChannelFile(url=message.image_url)] if message.image_url else [])]
    key, settings = conversation_of(channel, thread), committer.settings
    earlier = await committer.db.read(log.by_client_id, key, f"customer:{message.client_id}") if named else None
    if earlier or not named:
        return []
    if len(named) > (limit := settings.limits.attachments_per_message):
        raise Refusal("too_many_files", f"the message has {len(named)} files, and the limit is {limit}")
    language = (await committer.commit(key, open_conversation, channel, thread, message.language)).language
    kept = []
    for file in named:
        async with download(file.url, settings.webhooks) as (name, content):
            kept.append(await files.keep(committer.db, settings, key, file.name or name, content, language))
    return [attachment.id for attachment in kept]


def post(work: Work, channel: str, thread: str, message: ChannelMessage, fetched_ids: list[str]) -> int:
    conversation = open_conversation(work, channel, thread, message.language)
    if who := message.customer:
        sign_in(conversation, who)
    add_fields(conversation, message.fields)
    given = None
    if isinstance(message, ChannelTicket):
        given = CustomerMessage(text=message.text, request=message.request, details=message.details)
    ids = [*message.attachment_ids, *fetched_ids]
    send = Send(client_id=message.client_id, text=message.text, image_id=message.image_id, attachment_ids=ids)
    return customer.send(work, conversation.id, send, given).seq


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
