"""Exporting and erasing what is stored about a customer, and forgetting what is old.

A table that keeps anything about a conversation has a `conversation_id` column, and so is covered by itself.
"""

import base64
import json
import time
from collections.abc import AsyncIterator
from typing import Any, NamedTuple

from pydantic_core import to_json
from sqlalchemy import ColumnElement, Connection, Table, delete, false, select, tuple_

from bot.conversation import files, holding, views
from bot.conversation.work import Work, read_conversation
from bot.events import ALL_STAFF, DISCONNECT, Event, chat_room
from bot.insight import erasure
from bot.refusal import Refusal
from bot.settings.integrations import Retention
from bot.store import archive, customers, tickets, tokens, uploads
from bot.store.copy import whole_schema
from bot.store.database import Database
from bot.store.reply_parts import UNSENT
from bot.store.tables import conversations as tables
from bot.store.tables import customers as records
from bot.store.tables.apps import app_asks
from bot.store.tables.channels import links, parts, receipts
from bot.store.tables.integrations import deliveries
from bot.store.tokens import DAY_S
from bot.store.uploads import Upload
from bot.turns.commit import EFFECT_TOPIC
from bot.wire.agent import ErasedConversations
from bot.wire.customers import IdentityKind
from bot.wire.integrations import Erased
from graph.values import Holder

FORGOTTEN_AT_ONCE = 500
_FOR_THE_CUSTOMER = {
    "customers": "id kind channel handle created_at seen_at given_name given_contact name contacts",
    "channel_links": "channel sender customer_id name tier",
    "conversations": "id channel language created_at updated_at customer_id customer_name tier context contact rating",
    "log": "conversation_id seq at role kind text extras helpful score",
    "tickets": "id conversation_id reference title status request details amount created_at closed_at",
}


class Export(NamedTuple):
    rows: dict[str, list[dict[str, Any]]]
    files: list[Upload]


class _Holdings(NamedTuple):
    """What is stored under a customer's record, and under the shop's ids in it."""

    conversation_ids: list[str]
    identity_ids: list[str]
    their_links: ColumnElement[bool]


def _holdings(conn: Connection, name: str) -> _Holdings:
    c, rows = tables.conversations.c, customers.find(conn, name)
    # One who has only connected, or been linked, has no record yet.
    accounts = [row.handle for row in rows if row.kind == IdentityKind.ACCOUNT] if rows else [name]
    theirs = customers.are_theirs(rows) | c.customer_id.in_(accounts)
    keys, linked = list(conn.scalars(select(c.id).where(theirs).order_by(c.id))), links.c.customer_id.in_(accounts)
    if not (keys or rows or conn.execute(select(links).where(linked)).first()):
        raise customers.no_such_customer()
    return _Holdings(keys, [row.id for row in rows], linked)


def export(conn: Connection, conversation_ids: list[str]) -> Export:
    """With the record of a guest, which is about nothing else."""
    known: list[str] = [read_conversation(conn, key).id for key in conversation_ids]
    return _export(conn, _Holdings(known, known, false()))


def export_customer(conn: Connection, name: str) -> Export:
    return _export(conn, _holdings(conn, name))


def _export(conn: Connection, held: _Holdings) -> Export:
    of_the_record = [
        (records.customers, records.customers.c.id.in_(held.identity_ids)),
        (records.notes, records.notes.c.identity_id.in_(held.identity_ids)),
        (links, held.their_links),
    ]
    rows = {
        table.name: [dict(row) for row in conn.execute(select(table).where(theirs)).mappings()]
        for table, theirs in (*_about(held.conversation_ids), *of_the_record)
        if table not in (tables.uploads, tables.upload_parts, tables.archives)
    }
    for table in archive.ARCHIVED:
        rows[table.name] += archive.rows_of(conn, table, held.conversation_ids)
    kept = uploads.of_conversations(conn, held.conversation_ids)
    return Export({name: found for name, found in rows.items() if found}, kept)


def for_the_customer(whole: Export) -> Export:
    """Staff's words spread into summaries, traces and deliveries, so this names what stays, not what goes."""
    seen = [row for row in whole.rows.get("log", ()) if row["seq"] is not None]
    outlines = {row["ticket_id"]: json.loads(row["outline"]) for row in whole.rows.get("ticket_states", ())}
    theirs = [row | outlines[row["id"]] for row in whole.rows.get("tickets", ()) if not row["internal"]]
    rows = whole.rows | {"log": seen, "tickets": theirs}
    shown = "".join(row["extras"] or "" for row in seen)
    return Export(
        {
            name: [{column: row[column] for column in columns.split()} for row in rows[name]]
            for name, columns in _FOR_THE_CUSTOMER.items()
            if rows.get(name)
        },
        [upload for upload in whole.files if upload.id in shown],
    )


async def as_json(db: Database, found: Export, warning: str | None) -> AsyncIterator[bytes]:
    """A `CustomerData`, written a piece at a time, since its files may not fit in memory."""
    yield b'{"warning":' + to_json(warning) + b"," if warning else b"{"
    yield b'"tables":' + to_json(found.rows, bytes_mode="base64").removesuffix(b"}")
    for number, upload in enumerate(found.files):
        row = {name: value for name, value in upload._asdict().items() if name != "secret"}
        yield (b"," if number else b',"uploads":[') + to_json(row).removesuffix(b"}") + b',"content":"'
        async for piece in _in_base64(files.chunks(db, files.as_attachment(upload))):
            yield piece
        yield b'"}'
    yield b"]}}" if found.files else b"}}"


def erase(work: Work, conversation_ids: list[str]) -> Erased:
    erasure.forget(work.conn, conversation_ids)
    for key in conversation_ids:
        _take_off_the_desk(work, key)
        tokens.revoke_all(work.conn, key)
    work.erases = True
    for table, theirs in _about(conversation_ids):
        work.conn.execute(delete(table).where(theirs))
    customers.forget_erased(
        work.conn, sorted({one for key in conversation_ids if (one := work.open_row(key).identity_id)})
    )
    work.events.append(Event("erased", (ALL_STAFF,), ErasedConversations(session_ids=conversation_ids)))
    return Erased(conversations=len(conversation_ids))


def erase_customer(work: Work, name: str) -> Erased:
    held = _holdings(work.conn, name)
    work.conn.execute(delete(links).where(held.their_links))
    customers.remove(work.conn, held.identity_ids)
    return erase(work, held.conversation_ids)


async def forget_old(db: Database, retention: Retention) -> None:
    """In small transactions, between which chats go on."""
    traced_since, sent_since = (
        time.time() - days * DAY_S for days in (retention.traces_days, retention.deliveries_days)
    )
    for table, old in [
        (tables.traces, tables.traces.c.at < traced_since),
        (app_asks, app_asks.c.due_at < traced_since),
        (deliveries, deliveries.c.created_at < sent_since),
        (receipts, (receipts.c.at < sent_since) & receipts.c.waiting.is_(None)),
        (parts, (parts.c.at < sent_since) & parts.c.state.not_in(UNSENT)),
    ]:
        while await db.write(_forget_some, table, old):
            pass
    while await db.write(archive.forget_traces, traced_since):
        pass
    await files.forget_old(db, retention.files_days)
    await db.empty_log()


def _forget_some(conn: Connection, table: Table, old: ColumnElement[bool]) -> int:
    some = select(*table.primary_key).where(old).limit(FORGOTTEN_AT_ONCE)
    return conn.execute(delete(table).where(tuple_(*table.primary_key).in_(some))).rowcount


def _about(conversation_ids: list[Any]) -> list[tuple[Table, ColumnElement[bool]]]:
    """In an order that is fit for deleting."""
    their_tickets = select(tables.tickets.c.id).where(tables.tickets.c.conversation_id.in_(conversation_ids))
    keyed = [table for table in reversed(whole_schema().sorted_tables) if "conversation_id" in table.c]
    return [
        *((table, table.c.ticket_id.in_(their_tickets)) for table in (tables.ticket_changes, tables.ticket_states)),
        *((table, table.c.conversation_id.in_(conversation_ids)) for table in keyed),
        (tables.conversations, tables.conversations.c.id.in_(conversation_ids)),
    ]


def _take_off_the_desk(work: Work, conversation_id: str) -> None:
    conversation, item = work.open_row(conversation_id), tables.outbox.c
    if work.conn.execute(
        select(item.id).where(item.conversation_id == conversation.id, item.topic == EFFECT_TOPIC)
    ).first():
        raise Refusal("in_use", "the shop is still carrying out a request of theirs; try again in a minute")
    conversation.preview = ""
    conversation.customer_name = conversation.record_name = conversation.thread = None
    holding.move(work, conversation, Holder.CLOSED, "erased")
    waiting = (stored for stored in tickets.of_conversation(work.conn, conversation.id) if stored.review_since)
    work.events += [Event("review_closed", (ALL_STAFF,), views.review_closed(stored)) for stored in waiting]
    work.events.append(Event(DISCONNECT, (chat_room(conversation.id),)))


async def _in_base64(chunks: AsyncIterator[bytes]) -> AsyncIterator[bytes]:
    held = b""
    async for chunk in chunks:
        held += chunk
        whole = len(held) - len(held) % 3
        yield base64.b64encode(held[:whole])
        held = held[whole:]
    yield base64.b64encode(held)
