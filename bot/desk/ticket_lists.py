"""Finding tickets, and the filters that staff have saved."""

import json
import secrets
import time
from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, Double, cast, delete, func, insert, select

from bot.conversation import ticketing, views
from bot.desk.access import may_take
from bot.desk.tagging import has_tag, tags_in_lists
from bot.refusal import Refusal
from bot.store import tickets
from bot.store.paging import newest_first, next_cursor
from bot.store.search import WORDS_SEARCHED
from bot.store.tables import conversations as tables
from bot.store.tickets import StoredTicket
from bot.texts import text
from bot.wire.agent import TicketView
from bot.wire.staff import Staff, StaffRole
from bot.wire.tickets import (
    NewSavedView,
    SavedView,
    SavedViewList,
    TagList,
    TicketDetail,
    TicketFilter,
    TicketList,
    TicketQuery,
)
from graph.values import LANGUAGES
from kb.text import normalise

MOST_SAVED_VIEWS = 30
# Later than any time that can be given.
_NEVER = 2.0**32
_c, _chat, _v = tables.tickets.c, tables.conversations.c, tables.ticket_views.c
# The highest comes first. Among equals, the older ticket does.
_ORDERS: dict[str, ColumnElement[float]] = {
    "created": _c.created_at,
    "updated": _c.updated_at,
    "due": -func.coalesce(_c.due_at, _c.created_at + _NEVER),
    "priority": cast(_c.priority, Double) * _NEVER - _c.created_at,
}


def page_of(conn: Connection, me: Staff, query: TicketQuery) -> TicketList:
    order = _ORDERS[query.sort]
    wanted = select(order, _c.id).where(*_conditions(me, query))
    marks = [(at, key) for at, key in conn.execute(newest_first(wanted, order, _c.id, query))]
    keys = [key for _, key in marks[: query.limit]]
    found = sorted(tickets.fetch(conn, tickets.EVERY.where(_c.id.in_(keys))), key=lambda t: keys.index(t.outline.id))
    return TicketList(items=with_names(conn, found), next=next_cursor(marks, query))


def detail(conn: Connection, me: Staff, ticket_id: str) -> TicketDetail:
    stored = tickets.find(conn, ticket_id)
    if stored is None:
        raise ticketing.no_such_ticket()
    return TicketDetail(
        **dict(with_names(conn, [stored])[0]),
        review=views.reviews(conn, [stored])[0] if stored.review_since else None,
        may_change=may_take(conn, me, stored.outline.team),
        reminded=stored.remind_id == me.id and not stored.snoozed_until,
    )


def tags_in_use(conn: Connection) -> TagList:
    return tags_in_lists(conn, _c.tags, _c.tags != "[]")


def saved_views(conn: Connection, me: Staff) -> SavedViewList:
    rows = conn.execute(select(tables.ticket_views).where((_v.owner_id == me.id) | _v.shared).order_by(_v.name))
    return SavedViewList(items=[SavedView(**{**row, "filter": json.loads(row["filter"])}) for row in rows.mappings()])


def save_view(conn: Connection, me: Staff, new: NewSavedView) -> SavedView:
    """It replaces their own view of the same name."""
    if new.shared and me.role is StaffRole.AGENT:
        raise Refusal("forbidden", "only supervisors and admins share views")
    conn.execute(delete(tables.ticket_views).where(_v.owner_id == me.id, _v.name == new.name))
    if conn.execute(select(func.count()).where(_v.owner_id == me.id)).scalar_one() >= MOST_SAVED_VIEWS:
        raise Refusal("too_many_views", f"an account has at most {MOST_SAVED_VIEWS} views; delete one first")
    view = SavedView(**dict(new), id=secrets.token_hex(8), owner_id=me.id)
    conn.execute(insert(tables.ticket_views), dict(view, filter=new.filter.model_dump_json(exclude_defaults=True)))
    return view


def remove_view(conn: Connection, me: Staff, view_id: str) -> None:
    theirs = (_v.owner_id == me.id) | _v.shared if me.role is StaffRole.ADMIN else _v.owner_id == me.id
    if not conn.execute(delete(tables.ticket_views).where(_v.id == view_id, theirs)).rowcount:
        raise Refusal("not_found", "you have no such view")


def _conditions(me: Staff, wanted: TicketFilter) -> Iterator[ColumnElement[bool]]:
    for column, value in [
        (_c.status, wanted.status),
        (_c.team, wanted.team),
        (_c.request, wanted.request),
        (_c.conversation_id, wanted.session_id),
        (_c.order_id, wanted.order_id),
        (_c.reference, wanted.reference),
    ]:
        if value:
            yield column == value
    is_open = _c.closed_at.is_(None)
    for condition, holds in [
        (is_open, wanted.open),
        (_c.internal, wanted.internal),
        (is_open & (func.coalesce(_c.due_at, _NEVER) < time.time()), wanted.overdue),
        (_c.snoozed_until.is_not(None), wanted.snoozed),
    ]:
        if holds is not None:
            yield condition if holds else ~condition
    if wanted.assignee:
        yield _c.assignee_id == {"me": me.id, "none": None}.get(wanted.assignee, wanted.assignee)
    if wanted.customer_id:
        yield _c.conversation_id.in_(select(_chat.id).where(_chat.customer_id == wanted.customer_id))
    if wanted.tag:
        yield has_tag(_c.tags, wanted.tag)
    for word in _words(wanted.q):
        yield _c.words.contains(word, autoescape=True)


def _words(typed: str) -> list[str]:
    """As a guest's name is stored without its "Visitor", that word is left out where others remain."""
    words = [word.lstrip("#") or word for word in (normalise(typed) or typed).split()[:WORDS_SEARCHED]]
    visitor = {normalise(text(language, "alert.visitor", code="")) for language in LANGUAGES}
    return [word for word in words if word not in visitor] or words


def with_names(conn: Connection, found: list[StoredTicket]) -> list[TicketView]:
    theirs = select(*_chat["id", "record_name", "customer_name"]).where(
        _chat.id.in_({one.conversation_id for one in found})
    )
    names = {row.id: row.record_name or row.customer_name for row in conn.execute(theirs)}
    return [views.ticket(one, names.get(one.conversation_id)) for one in found]
