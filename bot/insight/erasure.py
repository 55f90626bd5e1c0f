"""Taking conversations out of what was derived from many: the tallies, and the gaps that they founded."""

from collections.abc import Sequence

from sqlalchemy import Connection, select

from bot.insight import merging
from bot.insight.tallies import replace_visits
from bot.store import shared_state
from bot.store.tables.insight import gaps


def forget(conn: Connection, conversation_ids: Sequence[str]) -> None:
    """Call it in the transaction that deletes the conversations' own rows, and before it does."""
    shared_state.lock(conn)
    replace_visits(conn, conversation_ids, [])
    # A gap holds its founder's words and goes with them, so its other questions need another.
    founded = select(gaps.c.id).where(gaps.c.conversation_id.in_(conversation_ids))
    for gap_id in conn.scalars(founded).all():
        merging.withdraw(conn, gap_id)
