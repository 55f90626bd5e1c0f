"""Removing all that was derived from some conversations."""

from collections.abc import Iterable

from sqlalchemy import Connection, delete, select, update

from bot.insight import state
from bot.insight.tallies import replace_visits
from bot.store.tables.insight import digests, findings, gaps, questions

_AT_ONCE = 500


def forget(conn: Connection, conversation_ids: Iterable[str]) -> None:
    """Call it in the transaction that deletes the conversations. They leave the figures too."""
    state.lock(conn)
    every = list(conversation_ids)
    for start in range(0, len(every), _AT_ONCE):
        ids = every[start : start + _AT_ONCE]
        replace_visits(conn, ids, [])
        # A gap holds its founder's words, so its other questions are grouped afresh.
        founded = select(gaps.c.id).where(gaps.c.conversation_id.in_(ids))
        conn.execute(update(questions).where(questions.c.gap_id.in_(founded)).values(gap_id=None))
        for table in (digests, questions, gaps, findings):
            conn.execute(delete(table).where(table.c.conversation_id.in_(ids)))
