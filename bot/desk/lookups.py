"""What the console reads."""

import time

from sqlalchemy import ColumnElement, Connection, or_, select

from bot.conversation import files, views
from bot.conversation.work import read_conversation
from bot.desk.access import is_for
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import conversations, deadlines, log, staff, tickets
from bot.store.search import has_word
from bot.store.tables import conversations as tables
from bot.wire.agent import Browse, ConversationPage, Detail, Roster, Snapshot, StaffPage, Transcript
from bot.wire.chat import PageContext
from graph.values import Holder, Summary

EARLIER_SHOWN = 20
_c = tables.conversations.c


def roster(conn: Connection) -> Roster:
    return Roster(staff=staff.where(conn, time.time()), teams=staff.team_names(conn))


def snapshot(conn: Connection, settings: Settings, staff_id: str) -> Snapshot:
    everybody = roster(conn)
    me = next((one for one in everybody.staff if one.id == staff_id and not one.disabled), None)
    if me is None:
        raise Refusal("bad_token", "this account is disabled")
    waiting = tickets.in_review(conn)
    teams = {team for team in {stored.outline.team for stored in waiting} if is_for(conn, me, team)}
    return Snapshot(
        **dict(everybody),
        **dict(files.stated_limits(settings.limits)),
        me=me,
        conversations=[views.row(one) for one in conversations.on_the_desk(conn)],
        reviews=views.reviews(conn, [stored for stored in waiting if stored.outline.team in teams]),
        reminders=[views.reminder(stored) for stored in tickets.reminders_of(conn, me.id)],
        to_follow_up=tickets.to_follow_up(conn, me.id),
        deadlines=[clock.view() for clock in deadlines.in_the_inbox(conn)],
        now=time.time(),
        overdue_after_s=settings.desk.overdue_after_s,
        assists=settings.llm.enabled,
    )


def detail(conn: Connection, conversation_id: str) -> Detail:
    conversation = read_conversation(conn, conversation_id)
    others = (_c.customer_id == conversation.customer_id, _c.id != conversation.id, _c.updated_at.is_not(None))
    earlier = conversations.where(conn, *others, limit=EARLIER_SHOWN) if conversation.customer_id else []
    # The bot reports on a request from an earlier visit, so the agent has to see it too.
    theirs = [stored for one in (conversation, *earlier) for stored in tickets.of_conversation(conn, one.id)]
    return Detail(
        conversation=views.row(conversation),
        customer_id=conversation.customer_id,
        language=conversation.language,
        context=PageContext.model_validate_json(conversation.context) if conversation.context else None,
        contact=conversation.contact,
        summary=Summary.model_validate_json(conversation.summary) if conversation.summary else None,
        rating=conversation.rating,
        tickets=[views.ticket(stored) for stored in theirs],
        earlier=[views.row(one) for one in earlier],
        created_at=conversation.created_at,
    )


def transcript(conn: Connection, request: Transcript) -> StaffPage:
    conversation_id, limit = read_conversation(conn, request.session_id).id, request.limit
    if request.after is not None:
        entries = log.after_position(conn, conversation_id, request.after, limit + 1)
        page = entries[:limit]
    else:
        entries = log.before_position(
            conn, conversation_id, log.END if request.before is None else request.before, limit + 1
        )
        page = entries[-limit:]
    return StaffPage(messages=[views.staff_message(entry) for entry in page], more=len(entries) > limit)


def browse(conn: Connection, request: Browse) -> ConversationPage:
    conditions = [_c.updated_at.is_not(None) if request.before is None else _c.updated_at < request.before]
    conditions += [_mentions(conn, word) for word in request.query.split()]
    # A query a holder, so that each walks the index in order and stops at the end of the page.
    found = [
        conversation
        for holder in ([request.status] if request.status else list(Holder))
        for conversation in conversations.where(conn, _c.holder == holder, *conditions, limit=request.limit + 1)
    ]
    rows = sorted(map(views.row, found), key=lambda row: -row.updated_at)
    return ConversationPage(conversations=rows[: request.limit], more=len(rows) > request.limit)


def _mentions(conn: Connection, word: str) -> ColumnElement[bool]:
    said, ticket = tables.log.c, tables.tickets.c
    return or_(
        _c.id == word,
        _c.customer_id == word,
        has_word(conn, _c.customer_name, word),
        has_word(conn, _c.contact, word),
        _c.id.in_(select(ticket.conversation_id).where(ticket.reference == word.upper())),
        select(said.position).where(said.conversation_id == _c.id, has_word(conn, said.text, word)).exists(),
    )
