"""Putting what a channel brings into its conversation. Each function runs in a unit of work."""

import json
from collections.abc import Mapping
from itertools import islice

from bot.channels import allowance, choices, senders
from bot.channels.adapter import Capabilities, Incoming
from bot.conversation import customer, files, holding, views
from bot.conversation.transcript import PREVIEW_CHARS, Line, notify, queue_replies, say
from bot.conversation.work import Work
from bot.store import log, outbox, threads
from bot.store.conversations import WITH_PEOPLE, ConversationRow, Outbound
from bot.store.outbox import OutboxItem
from bot.store.threads import Thread
from bot.texts import text
from bot.wire.agent import StaffMessage
from bot.wire.base import Payload
from bot.wire.chat import Action, PageContext, Rate, Send
from graph.values import ConversationId, Holder, Kind, Language, Role

FETCH_TOPIC = "channel_files"
ORIGINAL_CHARS = 50_000
# As for a page's context.
_FIELDS, _FIELD_NAME_CHARS, _FIELD_CHARS = 20, 128, 500


class Received(Payload):
    """A message, whose `files` are those still to fetch."""

    message: Incoming
    attachment_ids: tuple[str, ...] = ()
    # What to tell the customer of the files that were not kept.
    file_faults: tuple[str, ...] = ()
    # Of the next file.
    tries: int = 0


def conversation_for(
    work: Work, channel: str, can: Capabilities, message: Incoming
) -> tuple[ConversationId, Language] | None:
    """Where its files are to be kept. None for a repeat, and for a blocked sender."""
    if threads.conversation_that_got(work.conn, channel, message.id):
        return None
    conversation, thread = senders.open_thread(work, channel, can, message)
    return None if senders.is_blocked(work, conversation, thread) else (conversation.id, conversation.language)


def accept(work: Work, channel: str, can: Capabilities, received: Received) -> None:
    message = received.message
    if threads.conversation_that_got(work.conn, channel, message.id):
        return
    conversation, thread = senders.open_thread(work, channel, can, message)
    # Again under the lock, since a service's retries overlap.
    if threads.conversation_that_got(work.conn, channel, message.id):
        return
    if senders.is_blocked(work, conversation, thread):
        # Or the service's next try would bring it in after the block is lifted.
        threads.add_receipt(work.conn, thread, message.id, work.now)
        threads.save(work.conn, thread)
        return
    if not message.note:
        allowance.grant(thread, message.allowance or can.allowance, min(message.at or work.now, work.now), work.now)
        take_context(conversation, thread, message.context, message.fields)
        conversation.contact = message.contact or conversation.contact
    # A text must not overtake the picture before it.
    if message.files or threads.first_waiting(work.conn, conversation.id):
        threads.add_receipt(work.conn, thread, message.id, work.now, _as_waiting(work, conversation, received))
        outbox.wake(
            work.conn, OutboxItem(f"{FETCH_TOPIC}:{conversation.id}", FETCH_TOPIC, conversation.id, ""), work.now
        )
        work.has_outbox_items = True
    else:
        threads.add_receipt(work.conn, thread, message.id, work.now)
        _append(work, conversation, thread, received)
    threads.save(work.conn, thread)


def take_context(
    conversation: ConversationRow, thread: Thread, context: Mapping[str, str], fields: Mapping[str, str]
) -> None:
    thread.context = json.dumps(json.loads(thread.context) | dict(context), ensure_ascii=False)
    add_fields(conversation, fields)


def add_fields(conversation: ConversationRow, fields: Mapping[str, str]) -> None:
    """Where there are too many, the newest stay."""
    if fields:
        page = PageContext.model_validate_json(conversation.context or "{}")
        new = {name[:_FIELD_NAME_CHARS]: value[:_FIELD_CHARS] for name, value in fields.items() if name}
        old = {name: value for name, value in page.fields.items() if name not in new}
        kept = dict(islice((new | old).items(), _FIELDS))
        conversation.context = page.model_copy(update={"fields": kept}).model_dump_json(exclude_none=True)


def next_to_fetch(work: Work, item: OutboxItem) -> tuple[str, Language, Received] | None:
    """Appends the waiting messages up to the first that lacks a file. With None, there is no more to do."""
    conversation = work.open(item.conversation_id or "")
    thread = threads.of_conversation(work.conn, conversation.id)
    if thread is None or not outbox.is_held_by(work.conn, item.id, work.worker):
        return None
    while waiting := threads.first_waiting(work.conn, conversation.id):
        received = Received.model_validate_json(waiting)
        if received.message.files:
            return thread.channel, conversation.language, received
        _append(work, conversation, thread, received)
        threads.set_waiting(work.conn, thread.channel, received.message.id, None)
        threads.save(work.conn, thread)
    outbox.remove(work.conn, item.id)
    return None


def record_fetch(work: Work, item: OutboxItem, channel: str, received: Received, retry_at: float | None) -> None:
    conversation = work.open(item.conversation_id or "")
    if outbox.is_held_by(work.conn, item.id, work.worker):
        threads.set_waiting(work.conn, channel, received.message.id, _as_waiting(work, conversation, received))
        if retry_at:
            outbox.postpone(work.conn, item.id, retry_at)


def _as_waiting(work: Work, conversation: ConversationRow, received: Received) -> str:
    # However long it waits, its files must not be taken for abandoned.
    files.attach(work.conn, conversation.id, received.attachment_ids)
    return received.model_dump_json(exclude_defaults=True)


def _append(work: Work, conversation: ConversationRow, thread: Thread, received: Received) -> None:
    message = received.message
    if conversation.blocked:
        # Since it began to wait for its files.
        return
    if message.note:
        say(work, conversation, Line(Role.SYSTEM, Kind.NOTE, message.text[:ORIGINAL_CHARS]))
        return
    reply, picked = _picked(work, conversation, thread, received)
    thread.question = None
    words = picked.text if picked else message.text.strip()
    if reply and picked and reply.kind is Kind.RATING:
        customer.rate(work, conversation.id, Rate(seq=reply.seq or 0, score=picked.number))
    elif conversation.holder in WITH_PEOPLE and conversation.queued_at and choices.is_way_back(words):
        customer.leave_queue(work, conversation.id, Action(client_id=f"channel-{conversation.position}"))
    else:
        if not message.answer or senders.is_for_people_only(conversation, thread):
            _queue_silently(work, conversation, words)
        _append_message(work, conversation, received, words)
    conversation.outbound = Outbound.AGENTS if senders.is_for_people_only(conversation, thread) else Outbound.ALL
    if conversation.holder is Holder.QUEUED and conversation.offered and not conversation.left_message:
        # With no form to fill in, what they write after the offer is the message that they leave.
        conversation.left_message = True
        notify(work, conversation, "channels.message_left", Kind.OFFER)
    for fault in received.file_faults:
        say(work, conversation, Line(Role.SYSTEM, Kind.TEXT, fault, reply_to=conversation.customer_seq))
    # Whatever was held can go now.
    queue_replies(work, conversation)


def _queue_silently(work: Work, conversation: ConversationRow, words: str) -> None:
    if conversation.holder not in WITH_PEOPLE:
        conversation.preview = words[:PREVIEW_CHARS]
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "left_message"))
        conversation.offered = conversation.left_message = True


def _append_message(work: Work, conversation: ConversationRow, received: Received, words: str) -> None:
    message, limits, staff_language = received.message, work.settings.limits, work.settings.language
    ids, at_once = received.attachment_ids, limits.attachments_per_message
    original = message.original or (words if len(words) > limits.message_chars else "")
    for_staff: dict[str, object] = {"subject": message.context.get("subject"), "original": original[:ORIGINAL_CHARS]}
    if not words and not ids:
        unreadable = text(staff_language, "channels.nothing_readable")
        say(work, conversation, Line(Role.CUSTOMER, Kind.TEXT, unreadable, extras=for_staff))
    else:
        for start in range(0, len(ids) or 1, at_once):
            said = "" if start else words[: limits.message_chars]
            client_id = f"channel-{conversation.position}"
            # The service has taken it from the customer, so no limit of ours may refuse it.
            conversation.minute_messages = 0
            send = Send(client_id=client_id, text=said, attachment_ids=list(ids[start : start + at_once]))
            customer.send(work, conversation.id, send, extras=None if start else for_staff)


def _picked(
    work: Work, conversation: ConversationRow, thread: Thread, received: Received
) -> tuple[StaffMessage | None, choices.NumberedChoice | None]:
    """A click names its menu, however old. A typed number answers only the choices that came last."""
    message = received.message
    click = choices.clicked(message.option or "")
    position = click[0] if click else thread.question
    entry = log.at_position(work.conn, conversation.id, position) if position else None
    if entry is None or entry.role is None or received.attachment_ids:
        return None, None
    reply = views.staff_message(entry)
    picks = choices.picks_of(reply, conversation.language)
    if click:
        return reply, next((pick for pick in picks if pick.number == click[1]), None)
    return reply, choices.typed(message.text, picks)
