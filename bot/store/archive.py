"""An old conversation's log and traces, compressed into one row.

They are wholly there or wholly in the working tables. Reading leaves them where they are; `Work.open` brings them back.
"""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Table, delete, insert, select, update

from bot.store.tables.conversations import archives, conversations, log, traces

Rows = list[dict[str, Any]]
# Each has a column of its name in `archives`.
ARCHIVED = (log, traces)
_FORGOTTEN_AT_ONCE = 20
_a, _c = archives.c, conversations.c


def put_away(conn: Connection, conversation_ids: Sequence[str], now: float) -> None:
    """The caller holds their locks."""
    packed: dict[str, dict[str, Any]] = {key: {"conversation_id": key} for key in conversation_ids}
    for table in ARCHIVED:
        theirs = table.c.conversation_id.in_(conversation_ids)
        found: dict[str, Rows] = {key: [] for key in conversation_ids}
        for row in conn.execute(select(table).where(theirs).order_by(*table.primary_key)).mappings():
            found[row["conversation_id"]].append(dict(row))
        for key, rows in found.items():
            packed[key] |= _trace_columns(rows) if table is traces else {table.name: _pack(rows)}
        conn.execute(delete(table).where(theirs))
    conn.execute(insert(archives), list(packed.values()))
    changes = {"archived_at": now, "index_at": now, "revision": _c.revision + 1}
    conn.execute(update(conversations).where(_c.id.in_(conversation_ids)).values(changes))


def restore(conn: Connection, conversation_id: str) -> None:
    """The caller holds its lock, and clears its `archived_at`."""
    taken = delete(archives).where(_a.conversation_id == conversation_id).returning(archives)
    for archive in conn.execute(taken).mappings().all():
        for table in ARCHIVED:
            if rows := _unpack(table, conversation_id, archive[table.name]):
                conn.execute(insert(table), rows)


def rows_of(conn: Connection, table: Table, conversation_ids: Iterable[str]) -> Rows:
    """Of those that are archived, as the table would have them, in the order of its key."""
    theirs = select(_a.conversation_id, _a[table.name]).where(_a.conversation_id.in_(conversation_ids))
    return [row for key, body in conn.execute(theirs.order_by(_a.conversation_id)) for row in _unpack(table, key, body)]


def forget_traces(conn: Connection, before: float) -> int:
    """In a few archives. Returns their number."""
    old = select(_a.conversation_id, _a.traces).where(_a.first_traced_at < before).limit(_FORGOTTEN_AT_ONCE)
    found = conn.execute(old.with_for_update(skip_locked=True)).all()
    for key, body in found:
        kept = [row for row in _unpack(traces, key, body) if row["at"] >= before]
        conn.execute(update(archives).where(_a.conversation_id == key).values(_trace_columns(kept)))
    return len(found)


def _trace_columns(rows: Rows) -> dict[str, Any]:
    return {"traces": _pack(rows), "first_traced_at": min((row["at"] for row in rows), default=None)}


def _pack(rows: Sequence[Mapping[str, Any]]) -> bytes | None:
    """By column, which compresses better. The names go along, so that a later schema can read it."""
    if not rows:
        return None
    columns = {name: [row[name] for row in rows] for name in rows[0] if name != "conversation_id"}
    return zlib.compress(json.dumps(columns, ensure_ascii=False, separators=(",", ":")).encode())


def _unpack(table: Table, conversation_id: str, body: bytes | None) -> Rows:
    columns = json.loads(zlib.decompress(body)) if body else {}
    blank = dict.fromkeys(table.c.keys()) | {"conversation_id": conversation_id}
    return [blank | dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
