"""Writing a turn's state, replies, trace, outbox and cursor in one transaction."""

from enum import Enum, auto

from sqlalchemy import insert

from bot.conversation import holding, views
from bot.conversation.transcript import Line, say
from bot.conversation.work import Work
from bot.events import ALL_STAFF, Event, chat_room, rooms_serving, watch_room
from bot.store import outbox, tickets
from bot.store.conversations import WITH_PEOPLE, ConversationRow
from bot.store.outbox import OutboxItem
from bot.store.prepared import Prepared
from bot.store.tables.conversations import traces
from bot.store.tickets import StoredTicket
from bot.texts import text
from bot.turns.begin import Begun
from bot.wire.chat import Typing
from graph.state.inputs import Decided
from graph.state.ticket import Ticket
from graph.state.turn import TurnResult
from graph.values import Holder, Kind, Role

EFFECT_TOPIC = "effect"
_INSERT_TRACE = Prepared(insert(traces), traces.c.keys())
_NOT_TYPING = Typing(on=False)


class Next(Enum):
    REST = auto()
    MORE_INPUT = auto()
    # Nothing was written.
    RUN_AGAIN = auto()


def commit_turn(work: Work, begun: Begun, result: TurnResult, may_run_again: bool) -> Next:
    conversation = work.open(begun.turn.conversation_id)
    if conversation.lease_owner != work.worker:
        return Next.REST
    taken_over = conversation.holds != begun.holds
    wrote_again = conversation.customer_seq != begun.reply_to and conversation.holder is Holder.BOT
    before = {ticket.id: tickets.find(work.conn, ticket.id) for ticket in result.tickets}
    if (
        conversation.handled_through != begun.handled_from
        or any(stored and stored.revision != begun.revisions.get(key) for key, stored in before.items())
        or (wrote_again and may_run_again and not taken_over)
    ):
        return Next.RUN_AGAIN

    conversation.dialogue, conversation.language = result.dialogue.model_dump_json(), result.language
    conversation.rating = result.rating or conversation.rating
    for ticket in result.tickets:
        _save_ticket(work, conversation, ticket, before[ticket.id], _author(begun, ticket))
    _speak(work, conversation, begun, result, silenced=taken_over or conversation.holder in WITH_PEOPLE)
    for effect in result.effects:
        item_id = f"{effect.ticket_id}:{effect.pause_id}:{effect.idempotency_key}"
        outbox.add(work.conn, OutboxItem(item_id, EFFECT_TOPIC, conversation.id, effect.model_dump_json()), work.now)
        work.has_outbox_items = True
    trace = result.trace.model_dump_json(exclude_defaults=True)
    _INSERT_TRACE.run(
        work.conn, {"conversation_id": conversation.id, "turn": begun.through, "at": work.now, "body": trace}
    )
    return _move_cursor(work, conversation, begun.through)


def give_up(work: Work, conversation_id: str) -> Next:
    """A turn that cannot be read or written ends with a person, never with silence."""
    conversation = work.open(conversation_id)
    if conversation.lease_owner != work.worker:
        return Next.REST
    if conversation.holder not in WITH_PEOPLE:
        apology = text(conversation.language, "turn_failed")
        say(work, conversation, Line(Role.SYSTEM, Kind.HANDOFF, apology, reply_to=conversation.customer_seq))
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "failure"))
    return _move_cursor(work, conversation, conversation.last_input)


def _speak(work: Work, conversation: ConversationRow, begun: Begun, result: TurnResult, *, silenced: bool) -> None:
    role = Role.SYSTEM if conversation.holder in WITH_PEOPLE else Role.BOT
    for reply in result.replies:
        if reply.lasting or not silenced:
            extras: dict[str, object] = {"choices": reply.choices, "ticket": reply.ticket, "source": reply.source}
            line = Line(
                role,
                reply.kind,
                reply.text,
                reply_to=begun.reply_to,
                turn=begun.through,
                entry_id=reply.entry_id,
                extras=extras,
            )
            say(work, conversation, line)
    if result.handoff and not silenced:
        holding.to_queue(work, conversation, result.handoff)


def _move_cursor(work: Work, conversation: ConversationRow, through: int) -> Next:
    conversation.handled_through = through
    if conversation.last_input > through:
        return Next.MORE_INPUT
    conversation.lease_owner = conversation.lease_until = None
    work.events.append(Event("typing", (chat_room(conversation.id),), _NOT_TYPING))
    return Next.REST


def _author(begun: Begun, ticket: Ticket) -> str:
    decisions = (given for given in begun.turn.inputs if isinstance(given, Decided))
    return next((decided.by for decided in decisions if decided.ticket_id == ticket.id), "")


def _save_ticket(
    work: Work, conversation: ConversationRow, ticket: Ticket, before: StoredTicket | None, author: str
) -> None:
    outline = ticket.outline()
    same_pause = before if before and before.outline.pause_id == outline.pause_id else None
    review_since = same_pause.review_since if same_pause else work.now
    timer_is_known = same_pause and same_pause.outline.wake_at == outline.wake_at
    stored = StoredTicket(
        conversation.id,
        revision=before.revision + 1 if before else 1,
        review_since=review_since if outline.review else None,
        # A timer that has fired stays fired.
        wake_at=same_pause.wake_at if same_pause and timer_is_known else outline.wake_at,
        created_at=before.created_at if before else work.now,
        updated_at=work.now,
        outline=outline,
    )
    tickets.save(work.conn, stored, ticket.model_dump_json(), before, author)
    conversation.has_tickets = True
    work.events.append(Event("ticket", (watch_room(conversation.id),), views.ticket(stored)))
    if before and before.review_since and not (same_pause and stored.review_since):
        work.events.append(Event("review_closed", (ALL_STAFF,), views.review_closed(before)))
    if stored.review_since:
        name = "review_changed" if same_pause else "review"
        work.events.append(Event(name, rooms_serving(outline.team), views.review(stored)))
