"""Appending to a conversation's log."""

import json
from dataclasses import dataclass, field
from functools import partial

from pydantic_core import to_json

from bot.conversation import files, views
from bot.conversation.work import Work
from bot.events import Event, chat_room, customer_room, member_room, rooms_serving, watch_room
from bot.refusal import Refusal
from bot.store import log, outbox
from bot.store.conversations import WEB, WITH_PEOPLE, ConversationRow, Outbound
from bot.store.log import LogEntry
from bot.store.outbox import OutboxItem
from bot.texts import text
from bot.wire.agent import DeliveryChanged
from bot.wire.base import Content, Image
from bot.wire.delivery import DeliveryState, ReplyDelivery
from graph.state.inputs import Input
from graph.values import Attachment, AttachmentKind, Holder, Kind, Language, Role

PREVIEW_CHARS = 120
REPLIES_TOPIC = "channel_replies"


@dataclass(frozen=True, slots=True)
class Line:
    """A message that is about to be appended; see `LogEntry`."""

    role: Role
    kind: Kind
    text: str
    client_id: str | None = None
    reply_to: int | None = None
    staff_id: str | None = None
    turn: int | None = None
    entry_id: str | None = None
    extras: dict[str, object] = field(default_factory=dict)
    input: Input | None = None
    attachments: tuple[Attachment, ...] = ()


def say(work: Work, conversation: ConversationRow, line: Line) -> LogEntry:
    conversation.position += 1
    private = line.kind is Kind.NOTE
    if not private:
        _count_as_seen(work, conversation, line)
    extras = {name: value for name, value in (line.extras | _shown(line.attachments)).items() if value}
    if conversation.outbound and not private and _is_sent_out(line, conversation.outbound):
        extras["delivery"] = ReplyDelivery(state=DeliveryState.PENDING)
        queue_replies(work, conversation)
    entry = LogEntry(
        conversation.id,
        conversation.position,
        work.now,
        seq=None if private else conversation.seq,
        client_id=line.client_id,
        role=line.role,
        kind=line.kind,
        # A model or a shop can send NUL, which PostgreSQL cannot store.
        text=line.text.replace("\0", ""),
        reply_to=line.reply_to,
        staff_id=line.staff_id,
        turn=line.turn,
        entry_id=line.entry_id,
        extras=to_json(extras, exclude_none=True).decode() if extras else None,
        input=line.input.model_dump_json() if line.input else None,
    )
    _append(work, conversation, entry)
    if not private:
        work.events.append(Event("message", (chat_room(conversation.id),), partial(views.message, entry)))
        if conversation.customer_id:
            other = partial(views.other_message, entry, conversation.channel, unread=conversation.channel == WEB)
            work.events.append(Event("other_message", (customer_room(conversation.customer_id),), other))
    work.events.append(Event("message", _staff_rooms(conversation), partial(views.staff_message, entry)))
    return entry


def _is_sent_out(line: Line, outbound: str) -> bool:
    if outbound == Outbound.ALL:
        return line.role is not Role.CUSTOMER
    # Outside a turn, only an agent writes about a ticket.
    return line.role is Role.AGENT or (line.kind is Kind.TICKET and line.turn is None)


def queue_replies(work: Work, conversation: ConversationRow) -> None:
    """Have the outbox look at what the conversation's channel has not been sent yet."""
    item = OutboxItem(f"{REPLIES_TOPIC}:{conversation.id}", REPLIES_TOPIC, conversation.id, "")
    outbox.wake(work.conn, item, work.now)
    work.has_outbox_items = True


def set_delivery(work: Work, conversation: ConversationRow, position: int, delivery: ReplyDelivery) -> None:
    entry = log.at_position(work.conn, conversation.id, position)
    if entry and views.staff_message(entry).delivery != delivery:
        extras = json.loads(entry.extras or "{}") | {"delivery": delivery}
        log.set_extras(work.conn, entry, to_json(extras, exclude_none=True).decode())
        changed = DeliveryChanged(session_id=conversation.id, position=position, delivery=delivery)
        work.events.append(Event("delivery", _staff_rooms(conversation), changed))


def notify(work: Work, conversation: ConversationRow, key: str, kind: Kind = Kind.TEXT, **values: object) -> None:
    """A word from the desk, in the customer's language."""
    say(work, conversation, Line(Role.SYSTEM, kind, text(conversation.language, key, **values)))


def feed(work: Work, conversation: ConversationRow, given: Input, client_id: str | None = None) -> None:
    """An input for the graph that is not a message."""
    conversation.position += 1
    entry = LogEntry(
        conversation.id, conversation.position, work.now, client_id=client_id, input=given.model_dump_json()
    )
    _append(work, conversation, entry)


def checked_content(work: Work, conversation: ConversationRow, content: Content) -> tuple[Attachment, ...]:
    """Refuse a message that cannot be sent, and find its files."""
    ids = list(dict.fromkeys(filter(None, (content.image_id, *content.attachment_ids))))
    if not content.text.strip() and not ids:
        raise Refusal("empty", "the message is empty")
    check_length(work, content.text)
    if len(ids) > (limit := work.settings.limits.attachments_per_message):
        raise Refusal("too_many_files", f"the message has {len(ids)} files, and the limit is {limit}")
    return files.attach(work.conn, conversation.id, ids) if ids else ()


def check_length(work: Work, typed: str) -> None:
    limit = work.settings.limits.message_chars
    if len(typed) > limit:
        raise Refusal("too_long", f"the message has {len(typed)} characters, and the limit is {limit}")


def _shown(attachments: tuple[Attachment, ...]) -> dict[str, object]:
    pictures = (Image.model_validate(dict(each)) for each in attachments if each.kind is AttachmentKind.IMAGE)
    return {"attachments": attachments, "image": next(pictures, None)} if attachments else {}


def _label(line: Line, language: Language) -> str:
    """Stands for a message with no words."""
    return next((text(language, f"label_{each.kind}", name=each.name) for each in line.attachments), "")


def _count_as_seen(work: Work, conversation: ConversationRow, line: Line) -> None:
    conversation.seq += 1
    conversation.updated_at = work.now
    # In a queue, what the customer wants says more than a notice, or than their later questions to the bot.
    if line.role in (Role.CUSTOMER, Role.AGENT) and not (
        conversation.holder is Holder.BOT and conversation.left_message
    ):
        conversation.preview = line.text[:PREVIEW_CHARS].replace("\0", "") or _label(line, work.settings.language)
    if line.role is Role.CUSTOMER:
        conversation.customer_seq = conversation.seq
        if conversation.holder in WITH_PEOPLE:
            conversation.unanswered_since = conversation.unanswered_since or work.now
    elif line.role is Role.AGENT:
        conversation.unanswered_since = conversation.queued_at = None
        conversation.left_message = False


def _append(work: Work, conversation: ConversationRow, entry: LogEntry) -> None:
    if conversation.archived_at is not None:
        work.open(conversation.id)
    log.add(work.conn, entry)
    if entry.input:
        conversation.last_input = entry.position
        work.lease(conversation)


def _staff_rooms(conversation: ConversationRow) -> tuple[str, ...]:
    watchers = watch_room(conversation.id)
    if conversation.agent_id:
        return watchers, member_room(conversation.agent_id)
    if conversation.holder is Holder.QUEUED and conversation.team:
        return watchers, *rooms_serving(conversation.team)
    return (watchers,)
