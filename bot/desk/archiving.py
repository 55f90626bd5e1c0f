"""Moving old conversations to the archive, in short batches that give way to chats."""

import time
from itertools import accumulate

from sqlalchemy import ColumnElement, Connection, exists, literal_column, select, true, tuple_

from bot.background import Lease, rest_after
from bot.store import archive
from bot.store.database import Database
from bot.store.reply_parts import UNSENT
from bot.store.tables.channels import parts, receipts
from bot.store.tables.conversations import MAY_BE_ARCHIVED, conversations, moves, outbox, tickets
from bot.store.tokens import DAY_S

# A batch ends at either limit, and has at least one conversation.
BATCH, BATCH_ROWS = 10, 100
_c = conversations.c
_Cursor = tuple[float, str]


async def archive_old(db: Database, after_days: float | None, worker: str) -> None:
    if after_days is None:
        return
    before, lease = time.time() - after_days * DAY_S, Lease(db, "archiver", worker)
    after: _Cursor = (0, "")
    while (batch := await db.read(next_batch, before, after)) and await lease.held():
        began = time.perf_counter()
        await db.write(archive_batch, [key for _, key in batch], before)
        after = batch[-1]
        await rest_after(time.perf_counter() - began)


def next_batch(conn: Connection, before: float, after: _Cursor) -> list[_Cursor]:
    order = _c.updated_at, _c.id
    due = select(*order, _c.position).where(*_is_due(before), tuple_(*order) > after)
    rows = conn.execute(due.order_by(*order).limit(BATCH)).all()
    totals = accumulate(row.position for row in rows)
    return [(row[0], row[1]) for row, total in zip(rows, totals, strict=True) if total <= BATCH_ROWS or row is rows[0]]


def archive_batch(conn: Connection, conversation_ids: list[str], before: float) -> int:
    """Each is judged again under its lock, since its customer may be back. One that is in use is not waited for."""
    locked = conn.scalars(select(_c.id).where(_c.id.in_(conversation_ids)).with_for_update(skip_locked=True)).all()
    if due := conn.scalars(select(_c.id).where(_c.id.in_(locked), *_is_due(before))).all():
        archive.put_away(conn, due, time.time())
    return len(due)


def _is_due(before: float) -> list[ColumnElement[bool]]:
    pending = [
        (moves, moves.c.at >= before),
        (tickets, tickets.c.live | tickets.c.closed_at.is_(None)),
        (outbox, true()),
        (parts, parts.c.state.in_(UNSENT)),
        (receipts, receipts.c.waiting.is_not(None)),
    ]
    return [
        literal_column(MAY_BE_ARCHIVED),
        _c.updated_at < before,
        _c.handled_through >= _c.last_input,
        # Reports have taken it in.
        _c.digest_at.is_(None),
        *(~exists().where(table.c.conversation_id == _c.id, condition) for table, condition in pending),
    ]
