"""Changing the live knowledge base behind the draft's back, as an import from the command line does."""

from datetime import UTC, datetime

from bot.knowledge import store
from kb.entry import Entry


def save_entry(conn, entry, author):
    version, (before, _) = store.lock(conn), store.find(conn, Entry, entry.id)
    after = entry.model_copy(update={"updated_at": datetime.now(UTC).replace(microsecond=0)})
    return store.commit(conn, [store.Change(before, after)], version, author, f"save {entry.question}")
