"""Writing a turn's state, replies, trace, outbox and cursor in one transaction."""

from enum import Enum, auto

from sqlalchemy import insert

from bot.conversation import holding, ticketing
from bot.conversation.transcript import Line, say
from bot.conversation.work import Work
from bot.events import Event, chat_room
from bot.store import outbox, product_events, tickets
from bot.store.conversations import WITH_PEOPLE, ConversationRow
from bot.store.outbox import OutboxItem
from bot.store.prepared import Prepared
from bot.store.tables.conversations import traces
from bot.texts import text
from bot.turns.begin import Begun
from bot.wire.chat import Typing
from graph.state.inputs import Decided, RequestStarted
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
        ticketing.save_run(work, conversation.id, ticket, before[ticket.id], _author(begun, ticket))
    _speak(work, conversation, begun, result, silenced=taken_over or conversation.holder in WITH_PEOPLE)
    for effect in result.effects:
        item_id = f"{effect.ticket_id}:{effect.pause_id}:{effect.idempotency_key}"
        outbox.add(work.conn, OutboxItem(item_id, EFFECT_TOPIC, conversation.id, effect.model_dump_json()), work.now)
        work.has_outbox_items = True
    if result.trace.products and not taken_over:
        happened = ((event.kind, event.product_id, event.detail) for event in result.trace.products)
        product_events.record(work.conn, conversation, begun.through, work.now, happened)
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
            extras |= {"products": reply.products, "comparison": reply.comparison}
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
    by_staff = (given for given in begun.turn.inputs if isinstance(given, Decided | RequestStarted))
    return next((given.by for given in by_staff if given.ticket_id == ticket.id), "")
