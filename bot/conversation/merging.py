"""A signed-in customer has one open conversation on the web. Where there are more, one carries on for all.

The others are closed and keep their logs, which the customer sees as part of one history.
"""

from sqlalchemy import Connection, or_, select

from bot.conversation import holding, mail_copy, ticketing
from bot.conversation.transcript import Line, say
from bot.conversation.work import Work
from bot.events import DISCONNECT, Event, chat_room
from bot.store import log, tickets
from bot.store.conversations import WEB, ConversationRow
from bot.store.tables import conversations as tables
from bot.texts import text
from graph.state.ticket import Awaited
from graph.values import OPEN_STATUSES, ConversationId, Holder, Kind, Role

# How far back the agent's note looks for the customer's words.
QUOTED_MESSAGES = 10
QUOTED_CHARS = 200


def candidates(conn: Connection, customer_id: str) -> set[ConversationId]:
    """Those that are not over: open, or with a ticket under way, or with an agent's reply that has not been read."""
    c, ticket, said = tables.conversations.c, tables.tickets.c, tables.log.c
    under_way = select(ticket.id).where(ticket.conversation_id == c.id, ticket.live, ticket.status.in_(OPEN_STATUSES))
    unread = select(said.seq).where(said.conversation_id == c.id, said.seq > c.read_seq, said.role == Role.AGENT)
    unfinished = or_(c.holder != Holder.CLOSED, under_way.exists(), unread.exists())
    return set(conn.scalars(select(c.id).where(c.customer_id == customer_id, c.channel == WEB, unfinished)))


def merge(work: Work, theirs: list[ConversationRow]) -> ConversationRow:
    """Returns the one that carries on. One whose turn is under way is merged at the customer's next connect."""
    kept = max(theirs, key=_importance)
    for other in theirs:
        if other is not kept and other.position and other.handled_through >= other.last_input:
            _move_tickets(work, other, kept)
            if other.holder is not Holder.CLOSED:
                _close_into(work, other, kept)
    return kept


def _importance(conversation: ConversationRow) -> tuple[bool, bool, tuple[float, ...], bool, float, str]:
    """Nobody loses their agent or their place. Apart from that, the talk goes on where it was last."""
    return (
        conversation.holder is Holder.AGENT,
        conversation.holder is Holder.QUEUED,
        (conversation.priority, -(conversation.queued_at or 0)) if conversation.on_the_desk else (),
        conversation.holder is not Holder.CLOSED and conversation.updated_at is not None,
        conversation.updated_at or 0,
        conversation.id,
    )


def _move_tickets(work: Work, other: ConversationRow, kept: ConversationRow) -> None:
    """So that the customer can answer and withdraw them. One that awaits the shop stays where its result will come."""
    for ticket, _ in tickets.for_turn(work.conn, other.id):
        if ticket.awaited not in (None, Awaited.EFFECT):
            ticketing.edit(work, ticketing.lock(work, ticket.id), "", conversation_id=kept.id)
            kept.has_tickets = True


def _close_into(work: Work, other: ConversationRow, kept: ConversationRow) -> None:
    kept.contact = kept.contact or other.contact
    if kept.holder is Holder.BOT and (other.updated_at or 0) > (kept.updated_at or 0):
        # The customer is in the middle of answering the bot's last question.
        kept.dialogue, kept.language = other.dialogue, other.language
    if kept.on_the_desk:
        said = log.before_seq(work.conn, other.id, log.END, QUOTED_MESSAGES)
        words = "\n".join(entry.text[:QUOTED_CHARS] for entry in said if entry.role == Role.CUSTOMER)
        _note(work, kept, "merged_from", words=words)
    if other.on_the_desk:
        kept.left_message |= other.left_message
        mail_copy.carry_over(work, other, kept)
        kept.unanswered_since = kept.unanswered_since or other.unanswered_since
        _note(work, other, "merged_into")
    other.dialogue = None
    holding.move(work, other, Holder.CLOSED, "merged")
    # Its devices connect again, and are let into the one that carries on.
    work.events.append(Event(DISCONNECT, (chat_room(other.id),)))


def _note(work: Work, conversation: ConversationRow, key: str, **values: object) -> None:
    say(work, conversation, Line(Role.SYSTEM, Kind.NOTE, text(work.settings.language, key, **values)))
