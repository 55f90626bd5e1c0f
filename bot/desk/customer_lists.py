"""Finding customers, and reading a record."""

from collections import defaultdict
from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, select

from bot.conversation import views
from bot.desk.tagging import has_tag, tags_in_lists
from bot.desk.ticket_lists import with_names
from bot.store import conversations, customers, tickets
from bot.store.conversations import ConversationRow
from bot.store.customers import CustomerRow, to_list
from bot.store.paging import newest_first, next_cursor
from bot.store.search import has_word, words_of
from bot.store.tables import conversations as chat_tables
from bot.store.tables import customers as tables
from bot.wire.customers import (
    CustomerBlock,
    CustomerConversations,
    CustomerIdentity,
    CustomerList,
    CustomerNote,
    CustomerQuery,
    CustomerRecord,
    CustomerSummary,
    CustomerTickets,
)
from bot.wire.paging import PageQuery
from bot.wire.tickets import TagList

_c, _chat, _ticket = tables.customers.c, chat_tables.conversations.c, chat_tables.tickets.c


def page_of(conn: Connection, query: CustomerQuery) -> CustomerList:
    wanted = select(tables.customers).where(_c.merged_into.is_(None), *_conditions(conn, query))
    found = [CustomerRow(*row) for row in conn.execute(newest_first(wanted, _c.seen_at, _c.id, query))]
    merged = defaultdict(list)
    for row in customers.where(conn, _c.merged_into.in_([row.id for row in found])):
        merged[row.merged_into].append(row)
    return CustomerList(
        items=[_summary([row, *merged[row.id]]) for row in found[: query.limit]],
        next=next_cursor([(row.seen_at, row.id) for row in found], query),
    )


def record(conn: Connection, name: str) -> CustomerRecord:
    rows, note = customers.named(conn, name), tables.notes.c
    theirs = select(tables.notes).where(note.identity_id.in_([row.id for row in rows])).order_by(note.at.desc())
    notes = [CustomerNote.model_validate(dict(row)) for row in conn.execute(theirs).mappings()]
    return CustomerRecord(**dict(_summary(rows)), notes=notes)


def conversations_of(conn: Connection, name: str, page: PageQuery) -> CustomerConversations:
    theirs = conversations.EVERY.where(customers.are_theirs(customers.named(conn, name)), _chat.updated_at.is_not(None))
    found = [
        views.row(ConversationRow(*row)) for row in conn.execute(newest_first(theirs, _chat.updated_at, _chat.id, page))
    ]
    marks = [(one.updated_at, one.session_id) for one in found]
    return CustomerConversations(items=found[: page.limit], next=next_cursor(marks, page))


def tickets_of(conn: Connection, name: str, page: PageQuery) -> CustomerTickets:
    chats = select(_chat.id).where(customers.are_theirs(customers.named(conn, name)))
    theirs = tickets.EVERY.where(_ticket.conversation_id.in_(chats))
    found = tickets.fetch(conn, newest_first(theirs, _ticket.created_at, _ticket.id, page))
    marks = [(one.created_at, str(one.outline.id)) for one in found]
    return CustomerTickets(items=with_names(conn, found[: page.limit]), next=next_cursor(marks, page))


def tags_in_use(conn: Connection) -> TagList:
    return tags_in_lists(conn, _c.tags, _c.tags.is_not(None), _c.merged_into.is_(None))


def _conditions(conn: Connection, query: CustomerQuery) -> Iterator[ColumnElement[bool]]:
    if query.blocked is not None:
        yield _c.blocked_at.is_not(None) if query.blocked else _c.blocked_at.is_(None)
    if query.tag:
        yield has_tag(_c.tags, query.tag)
    if by_id := customers.record_of(conn, query.q.strip()):
        yield _c.id == by_id[0].id
        return
    for word in words_of(query.q):
        merged = select(_c.merged_into).where(_c.merged_into.is_not(None), has_word(conn, _c.words, word))
        yield has_word(conn, _c.words, word) | _c.id.in_(merged.correlate(None))


def _summary(rows: list[CustomerRow]) -> CustomerSummary:
    own = rows[0]
    block = CustomerBlock(at=own.blocked_at or 0, by=own.blocked_by or "", reason=own.block_reason or "")
    return CustomerSummary(
        id=own.id,
        name=own.name or next((row.given_name for row in rows if row.given_name), None),
        contacts=to_list(own.contacts),
        given_contacts=list(dict.fromkeys(row.given_contact for row in rows if row.given_contact)),
        tags=to_list(own.tags),
        identities=[CustomerIdentity.model_validate(row._asdict() | {"name": row.given_name}) for row in rows],
        blocked=block if own.blocked_at else None,
        created_at=min(row.created_at for row in rows),
        seen_at=own.seen_at,
    )
