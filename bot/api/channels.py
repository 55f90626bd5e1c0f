"""The API channel. A thread is the other system's own id for a conversation."""

import re

from bot.channels import api as channels
from bot.conversation import files
from bot.http.routing import Access, Call, Routes, streamed_body
from bot.refusal import Refusal
from bot.wire.integrations import (
    ChannelMessage,
    ChannelMessages,
    ChannelPoll,
    ChannelReplies,
    ChannelTicket,
    ChannelUpload,
)
from graph.values import Attachment
from kb.where import Location

routes = Routes()

_OUR_OWN = ("web", "demo")


@routes.add("POST", "/channels/{channel}/threads/{thread}/messages", Access.SYSTEM)
async def post_message(call: Call, channel: str, thread: str, body: ChannelMessage) -> ChannelReplies:
    """Returns when the bot has replied, or after `wait_s`. Posting one `client_id` again is harmless."""
    context = call.context
    _check_name(channel)
    context.check_load()
    key = channels.conversation_of(channel, thread)
    fetched_ids = await channels.fetch_files(context.committer, channel, thread, body)
    seq = await context.committer.commit(key, channels.post, channel, thread, body, fetched_ids)
    found = await channels.messages_after(
        context.db, key, ChannelPoll(after=seq, wait_s=body.wait_s), until_handled=True
    )
    return ChannelReplies(**dict(found), seq=seq)


@routes.add("POST", "/channels/{channel}/threads/{thread}/tickets", Access.SYSTEM)
async def post_ticket(call: Call, channel: str, thread: str, body: ChannelTicket) -> ChannelReplies:
    """A message whose request is already known. The flow still asks for what is missing."""
    tables = call.context.dialogues.lineup.at(Location(channel)).flow.tables
    for field, given, known in [
        ("request", {body.request}, tables.requests.keys()),
        ("details", set(body.details), tables.details.keys()),
    ]:
        if not given <= set(known):
            raise Refusal("invalid", f"{field}: the flow has {', '.join(known)}")
    return await post_message(call, channel, thread, body)


@routes.add("POST", "/channels/{channel}/threads/{thread}/uploads", Access.SYSTEM, raw_body="*/*")
async def upload_to_thread(call: Call, channel: str, thread: str, query: ChannelUpload) -> Attachment:
    """The body is the file itself. Give its id in a message's `attachment_ids`."""
    context = call.context
    _check_name(channel)
    key = channels.conversation_of(channel, thread)
    await context.rates.count("uploads", key, context.settings.limits.uploads_per_minute)
    conversation = await context.committer.commit(key, channels.open_conversation, channel, thread, query.language)
    return await files.keep(
        context.db,
        context.settings,
        key,
        query.name,
        streamed_body(call.request, files.PART_BYTES),
        query.language or conversation.language,
        stated_size=call.request.content_length or 0,
    )


@routes.add("GET", "/channels/{channel}/threads/{thread}/messages", Access.SYSTEM)
async def poll_messages(call: Call, channel: str, thread: str, query: ChannelPoll) -> ChannelMessages:
    """What the customer may see, after a seq: an agent's replies and a ticket's news too."""
    return await channels.messages_after(
        call.context.db, channels.conversation_of(channel, thread), query, until_handled=False
    )


def _check_name(channel: str) -> None:
    if channel in _OUR_OWN or not re.fullmatch(r"[a-z0-9_-]{1,32}", channel):
        raise Refusal("invalid", f"channel: up to 32 of a-z, 0-9, _ and -, and not {' or '.join(_OUR_OWN)}")
