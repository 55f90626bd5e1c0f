"""What was asked about, recommended, sent and clicked. Recording one thing twice changes nothing."""

from collections.abc import Iterable

from sqlalchemy import Connection

from bot.store.conversations import ConversationRow
from bot.store.shared_state import upsert
from bot.store.tables.catalogue import product_events

# Beside the kinds that a turn reports.
CLICKED, SENT = "clicked", "sent"
_LONGEST_DETAIL = 100


def record(
    conn: Connection, conversation: ConversationRow, position: int, now: float, events: Iterable[tuple[str, str, str]]
) -> None:
    """Each event is a kind, a product's id and a detail."""
    shared = {"conversation_id": conversation.id, "position": position, "channel": conversation.channel, "at": now}
    rows = [
        shared | {"kind": kind, "product_id": product_id, "detail": detail[:_LONGEST_DETAIL].replace("\0", "")}
        for kind, product_id, detail in events
    ]
    if rows:
        conn.execute(upsert(conn, product_events).on_conflict_do_nothing(), rows)
