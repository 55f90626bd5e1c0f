"""Carrying out a conversation's sends, for the outbox."""

import json

from bot.channels import delivery, rendering
from bot.channels.adapter import Capabilities, ChannelError, Outgoing, OutgoingFile
from bot.channels.calls import called
from bot.channels.delivery import PlannedSend
from bot.channels.registry import Channels
from bot.conversation import files
from bot.refusal import Refusal
from bot.store import threads
from bot.store.database import Database
from bot.store.outbox import OutboxItem
from bot.wire.delivery import DeliveryReason
from graph.values import Attachment, AttachmentKind


async def send_replies(channels: Channels, item: OutboxItem) -> None:
    committer, lane = channels.committer, item.conversation_id or ""
    while thread := await committer.db.read(threads.of_conversation, lane):
        adapter = await channels.adapter(thread.channel)
        planned = await committer.commit(lane, delivery.next_send, item, adapter.capabilities if adapter else None)
        if planned is None or adapter is None:
            return
        try:
            outgoing = await _outgoing(channels, planned, adapter.capabilities)
            sent_id = await called(adapter.name, adapter.send(outgoing))
        except ChannelError as error:
            await committer.commit(lane, delivery.record_failure, planned, error)
            if error.reason in delivery.PASSING:
                await channels.report(adapter.name, "send", error)
        else:
            await committer.commit(lane, delivery.record_sent, planned, sent_id)
            await channels.report(adapter.name, "send", None)


async def _outgoing(channels: Channels, planned: PlannedSend, can: Capabilities) -> Outgoing:
    db, thread, parts = channels.committer.db, planned.thread, planned.parts
    links, attached = {}, []
    try:
        for part in parts:
            if part.file and part.linked:
                link = await files.link(db, part.file.id)
                links[part.file.id] = f"{channels.committer.settings.public_url}/{link.url}"
            elif part.file:
                attached.append(await _file(db, part.file, can))
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        raise ChannelError(DeliveryReason.REJECTED, refusal.message) from refusal
    welcome_code = parts[0].welcome_code
    is_last = thread.sends_left == 0 and not welcome_code
    words, menu = rendering.worded(parts, can, planned.language, links, is_last=is_last)
    return Outgoing(
        key=planned.key,
        thread=planned.name,
        recipient=thread.sender,
        context=json.loads(thread.context),
        language=planned.language,
        text=words,
        menu=menu,
        files=tuple(attached),
        automatic=all(part.automatic for part in parts),
        again=thread.tries > 1,
        welcome_code=welcome_code,
    )


async def _file(db: Database, file: Attachment, can: Capabilities) -> OutgoingFile:
    if file.kind is not AttachmentKind.IMAGE:
        return OutgoingFile(file.name, file.media_type, await files.read(db, file))
    limit = rendering.file_limit(file.media_type, can) or rendering.file_limit("image/jpeg", can) or 0
    content, media_type = await files.picture_within(db, file, limit)
    name = file.name if media_type == file.media_type else f"{file.name.rpartition('.')[0]}.jpg"
    return OutgoingFile(name, media_type, content)
