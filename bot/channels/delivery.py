"""Deciding a thread's next send, and recording what became of it. Each function runs in a unit of work.

A conversation has one item in the outbox while it has anything to send, so its sends go one at a time, in order.
"""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from bot.channels import allowance, rendering
from bot.channels.adapter import Capabilities, ChannelError, SendFailed
from bot.channels.plain_text import storable
from bot.channels.rendering import ReplyPart
from bot.conversation import views
from bot.conversation.transcript import queue_replies, set_delivery
from bot.conversation.work import Work
from bot.desk.access import is_online
from bot.staff.roles import serves
from bot.store import log, outbox, queues, reply_parts, staff, threads
from bot.store.conversations import ConversationRow
from bot.store.outbox import OutboxItem
from bot.store.reply_parts import PartState, StoredPart
from bot.store.threads import Thread
from bot.texts import text
from bot.turns.commit import EFFECT_TOPIC
from bot.wire.agent import StaffMessage
from bot.wire.delivery import DeliveryReason, DeliveryState, ReplyDelivery
from graph.values import Holder, Kind, Language, Role

HOLDING = (DeliveryReason.ALLOWANCE_SPENT, DeliveryReason.WINDOW_CLOSED)
PASSING = (DeliveryReason.UNREACHABLE, DeliveryReason.BAD_SETUP)
RETRY_AFTER_S = (1, 4, 15, 60, 120, 300, 600, 900, 1800, 3600)
DETAIL_CHARS = 300
WELCOME_LASTS_S = 20
_LOOK_AGAIN_S = 0.5
# The sends of an allowance that the desk's notices leave for real replies.
_KEPT_FROM_NOTICES = {Kind.TEXT: 3, Kind.HANDOFF: 1, Kind.OFFER: 1}


@dataclass(frozen=True, slots=True)
class PlannedSend:
    key: str
    thread: Thread
    # As the adapter gave it.
    name: str
    language: Language
    parts: list[ReplyPart]


def next_send(work: Work, item: OutboxItem, can: Capabilities | None) -> PlannedSend | None:
    """With None, the item has been removed or put off. `can` is None for a channel that is no longer set up."""
    conversation = work.open(item.conversation_id or "")
    thread = threads.of_conversation(work.conn, conversation.id)
    if thread is None or not outbox.is_held_by(work.conn, item.id, work.worker):
        return None
    planned: PlannedSend | float | None = None
    if can is None or thread.thread is None:
        _refuse_all(work, conversation, thread, DeliveryReason.UNLINKED if can else DeliveryReason.BAD_SETUP)
    elif _more_is_coming(work, conversation, can):
        planned = work.now + _LOOK_AGAIN_S
    else:
        _render_new_replies(work, conversation, thread, can)
        planned = _plan(work, conversation, thread, can)
    threads.save(work.conn, thread)
    if isinstance(planned, PlannedSend):
        return planned
    if planned is None:
        outbox.remove(work.conn, item.id)
    else:
        outbox.postpone(work.conn, item.id, planned)
    return None


def _more_is_coming(work: Work, conversation: ConversationRow, can: Capabilities) -> bool:
    if conversation.last_input > conversation.handled_through:
        return True
    return not can.live and outbox.has_any(work.conn, conversation.id, EFFECT_TOPIC)


def _new_replies(work: Work, conversation: ConversationRow, thread: Thread) -> list[StaffMessage]:
    entries = log.after_position(work.conn, conversation.id, thread.rendered_through, log.END)
    thread.rendered_through = conversation.position
    return [message for message in map(views.staff_message, entries) if message.delivery]


def _is_notice(reply: StaffMessage) -> bool:
    """An agent's message about a ticket is the desk's too, but must arrive."""
    return reply.role is Role.SYSTEM and reply.kind is not Kind.TICKET and reply.turn is None and reply.reply_to is None


def _render_new_replies(work: Work, conversation: ConversationRow, thread: Thread, can: Capabilities) -> None:
    replies, left = _new_replies(work, conversation, thread), allowance.sends_left(thread, work.now)
    # Beside a real reply, a notice costs no send.
    has_company = left != 0 and not all(map(_is_notice, replies))
    for reply in replies:
        spare = left is None or left > _KEPT_FROM_NOTICES.get(reply.kind, 0)
        if _is_notice(reply) and not (can.live and (spare or has_company)):
            set_delivery(work, conversation, reply.position, ReplyDelivery(state=DeliveryState.SKIPPED))
            continue
        try:
            parts = rendering.parts_of(reply, can, conversation.language, may_link=bool(work.settings.public_url))
        except ChannelError as error:
            _show(work, conversation, [reply.position], DeliveryState.REFUSED, error)
            continue
        if reply.kind is Kind.HANDOFF and not can.live:
            parts.append(ReplyPart(text=text(conversation.language, "channels.reply_by_mail")))
        elif reply.kind is Kind.HANDOFF and (ahead := _ahead_in_queue(work, conversation)):
            parts.append(ReplyPart(text=text(conversation.language, "channels.queue", ahead=ahead)))
        if not parts:
            set_delivery(work, conversation, reply.position, ReplyDelivery(state=DeliveryState.SKIPPED))
        add_parts(work, thread, reply.position, parts)


def add_parts(work: Work, thread: Thread, position: int | None, parts: Iterable[ReplyPart]) -> None:
    for part in parts:
        body = part.model_dump_json(exclude_defaults=True)
        reply_parts.add(work.conn, StoredPart(thread.conversation_id, thread.next_number(), position, work.now, body))


def _ahead_in_queue(work: Work, conversation: ConversationRow) -> int:
    """A place means nothing while nobody serves the queue."""
    if conversation.holder is not Holder.QUEUED:
        return 0
    served = any(is_online(one) and serves(one, conversation.team or "") for one in staff.where(work.conn, work.now))
    return queues.place_of(work.conn, conversation) - 1 if served else 0


def _plan(work: Work, conversation: ConversationRow, thread: Thread, can: Capabilities) -> PlannedSend | float | None:
    """A send, the time at which to look again, or None until something changes."""
    unsent = reply_parts.unsent(work.conn, conversation.id)
    stale = [part for part in unsent if part.position is None and part.at < work.now - WELCOME_LASTS_S]
    reply_parts.change(work.conn, conversation.id, stale, state=PartState.REFUSED)
    if not (unsent := [part for part in unsent if part not in stale]):
        return None
    # An earlier try may have got through, so its key goes on meaning the same parts.
    if stored := [part for part in unsent if part.state == PartState.SENDING]:
        if thread.retry_at and thread.retry_at > work.now:
            return thread.retry_at
        return _begin(work, conversation, thread, stored, stored[0].key or "")
    bodies = [ReplyPart.model_validate_json(part.body) for part in unsent]
    if not bodies[0].welcome_code:
        if allowance.sends_left(thread, work.now) == 0:
            why = ChannelError(allowance.why_held(thread, work.now))
            _show(work, conversation, _positions(unsent), DeliveryState.HELD, why)
            return None
        if not bodies[-1].automatic and conversation.holder is Holder.AGENT and unsent[-1].at + can.gather_s > work.now:
            return unsent[-1].at + can.gather_s
        allowance.spend(thread)
    thread.tries = 0
    # A welcome is dropped when it fails, so no reply shares its send.
    alike = next((n for n, part in enumerate(unsent) if (part.position is None) != (unsent[0].position is None)), None)
    count = rendering.how_many_fit(bodies[:alike], can)
    return _begin(work, conversation, thread, unsent[:count], secrets.token_hex(16))


def _begin(
    work: Work, conversation: ConversationRow, thread: Thread, stored: list[StoredPart], key: str
) -> PlannedSend:
    reply_parts.change(work.conn, conversation.id, stored, state=PartState.SENDING, key=key, at=work.now)
    parts = [ReplyPart.model_validate_json(part.body) for part in stored]
    thread.tries, thread.retry_at = thread.tries + 1, None
    # Now and not after the send, since the customer's answer can be quicker than our record of it.
    for row, part in zip(stored, parts, strict=True):
        if part.options or part.asks:
            thread.question = row.position if part.options else None
    return PlannedSend(key, thread, conversation.thread or thread.thread or "", conversation.language, parts)


def record_sent(work: Work, planned: PlannedSend, sent_id: str | None) -> None:
    conversation = work.open(planned.thread.conversation_id)
    stored = _under_way(work, planned)
    reply_parts.change(work.conn, conversation.id, stored, state=PartState.SENT, sent_id=sent_id)
    for position in _positions(stored):
        if all(part.state == PartState.SENT for part in reply_parts.of_reply(work.conn, conversation.id, position)):
            set_delivery(work, conversation, position, ReplyDelivery(state=DeliveryState.DELIVERED))


def record_failure(work: Work, planned: PlannedSend, error: ChannelError) -> None:
    conversation = work.open(planned.thread.conversation_id)
    thread, stored = threads.of_conversation(work.conn, conversation.id), _under_way(work, planned)
    if thread is None or not stored:
        return
    waits = RETRY_AFTER_S[thread.tries - 1 :]
    if error.reason in PASSING and waits and _positions(stored):
        thread.retry_at = work.now + waits[0]
        behind = _positions(reply_parts.unsent(work.conn, conversation.id))
        _show(work, conversation, behind, DeliveryState.PENDING, error)
    else:
        if error.reason not in HOLDING and not planned.parts[0].welcome_code:
            allowance.give_back(thread)
        _not_delivered(work, conversation, thread, stored, error)
    threads.save(work.conn, thread)


def record_report(work: Work, channel: str, report: SendFailed) -> None:
    """A repeated report finds nothing more to change."""
    if not (found := reply_parts.of_send(work.conn, channel, report.id)):
        return
    conversation = work.open(found[0].conversation_id)
    thread = threads.of_conversation(work.conn, conversation.id)
    stored = [part for part in reply_parts.of_send(work.conn, channel, report.id) if part.state != PartState.REFUSED]
    if thread and stored:
        _not_delivered(work, conversation, thread, stored, ChannelError(report.reason, report.detail))
        threads.save(work.conn, thread)
        queue_replies(work, conversation)


def _under_way(work: Work, planned: PlannedSend) -> list[StoredPart]:
    """Empty when another worker, or the service's report, has settled the send."""
    unsent = reply_parts.unsent(work.conn, planned.thread.conversation_id)
    return [part for part in unsent if part.key == planned.key]


def _not_delivered(
    work: Work, conversation: ConversationRow, thread: Thread, stored: list[StoredPart], error: ChannelError
) -> None:
    positions = _positions(stored)
    if thread.question in positions:
        thread.question = None
    if error.reason in HOLDING and positions:
        allowance.end(thread, error.reason, stored[0].at)
        reply_parts.change(work.conn, conversation.id, stored, state=PartState.WAITING, key=None, sent_id=None)
        _show(work, conversation, positions, DeliveryState.HELD, error)
    else:
        rest = [part for part in reply_parts.unsent(work.conn, conversation.id) if part.position in positions]
        reply_parts.change(work.conn, conversation.id, stored + rest, state=PartState.REFUSED)
        _show(work, conversation, positions, DeliveryState.REFUSED, error)


def _refuse_all(work: Work, conversation: ConversationRow, thread: Thread, reason: DeliveryReason) -> None:
    unsent = reply_parts.unsent(work.conn, conversation.id)
    reply_parts.change(work.conn, conversation.id, unsent, state=PartState.REFUSED)
    positions = _positions(unsent) + [reply.position for reply in _new_replies(work, conversation, thread)]
    _show(work, conversation, positions, DeliveryState.REFUSED, ChannelError(reason))


def _positions(stored: Iterable[StoredPart]) -> list[int]:
    return sorted({part.position for part in stored if part.position})


def _show(
    work: Work, conversation: ConversationRow, positions: list[int], state: DeliveryState, why: ChannelError
) -> None:
    delivery = ReplyDelivery(state=state, reason=why.reason, detail=storable(why.detail)[:DETAIL_CHARS] or None)
    for position in positions:
        set_delivery(work, conversation, position, delivery)
