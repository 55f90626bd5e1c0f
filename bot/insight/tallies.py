"""Keeping the tallies equal to the sum of the stored visits' marks."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, delete, insert

from bot.store.shared_state import upsert
from bot.store.tables.insight import tallies, visits

Row = Mapping[Any, Any]


def replace_visits(conn: Connection, conversation_ids: Sequence[str], rows: Sequence[Row]) -> None:
    """The caller holds the lock."""
    theirs = delete(visits).where(visits.c.conversation_id.in_(conversation_ids))
    old = conn.execute(theirs.returning(*visits.c["day", "channel", "marks"])).mappings().all()
    if rows:
        conn.execute(insert(visits), rows)
    changes: dict[tuple[str, str, str], tuple[int, float]] = {}
    _add(changes, old, -1)
    _add(changes, rows, 1)
    values = [
        {"day": day, "channel": channel, "mark": mark, "times": times, "total": total}
        for (day, channel, mark), (times, total) in changes.items()
        if times or total
    ]
    if values:
        statement = upsert(conn, tallies)
        sums = {name: tallies.c[name] + statement.excluded[name] for name in ("times", "total")}
        conn.execute(statement.on_conflict_do_update(index_elements=list(tallies.primary_key), set_=sums), values)
    if emptied := {row["day"] for row in old}:
        conn.execute(delete(tallies).where(tallies.c.day.in_(emptied), tallies.c.times == 0))


def _add(changes: dict[tuple[str, str, str], tuple[int, float]], rows: Iterable[Row], sign: int) -> None:
    for row in rows:
        for mark, (times, total) in json.loads(row["marks"]).items():
            key = row["day"], row["channel"], mark
            was = changes.get(key, (0, 0))
            changes[key] = was[0] + sign * times, was[1] + sign * total
