"""What the console reads."""

import time

from sqlalchemy import Connection, select

from bot.conversation import files, views
from bot.conversation.work import read_conversation
from bot.desk import tagging
from bot.desk.access import is_for
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import conversations, customers, deadlines, log, staff, tickets
from bot.store.customers import CustomerRow
from bot.store.tables import conversations as tables
from bot.store.tables.customers import notes
from bot.wire.agent import (
    Detail,
    ErasedConversations,
    RecordBrief,
    Roster,
    Snapshot,
    StaffPage,
    Transcript,
)
from bot.wire.chat import PageContext
from graph.values import Summary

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
        wrap_up_reasons=list(settings.desk.wrap_up_reasons),
    )


def detail(conn: Connection, conversation_id: str) -> Detail:
    conversation = read_conversation(conn, conversation_id)
    rows = customers.record_of(conn, conversation.identity_id or "")
    same = customers.are_theirs(rows) if rows else _c.customer_id == conversation.customer_id
    others = (same, _c.id != conversation.id, _c.updated_at.is_not(None))
    earlier = conversations.where(conn, *others, limit=EARLIER_SHOWN) if rows or conversation.customer_id else []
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
        record=_brief(conn, rows) if rows else None,
        tags=tagging.tags_of(conn, conversation.id),
        wrap_up=tagging.last_wrap_up(conn, conversation.id),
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


def erased_among(conn: Connection, conversation_ids: list[str]) -> ErasedConversations:
    stored = set(conn.scalars(select(_c.id).where(_c.id.in_(conversation_ids))))
    return ErasedConversations(session_ids=[key for key in conversation_ids if key not in stored])


def _brief(conn: Connection, rows: list[CustomerRow]) -> RecordBrief:
    theirs = select(notes.c.text).where(notes.c.identity_id.in_([row.id for row in rows]))
    last_note, own = conn.scalar(theirs.order_by(notes.c.at.desc()).limit(1)), rows[0]
    return RecordBrief(id=own.id, tags=customers.to_list(own.tags), last_note=last_note, blocked=bool(own.blocked_at))
