"""Phrasings that two entries have, so that the bot cannot tell which is meant. They are warned of, never refused."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection

from bot.knowledge.edits import rules_or_refuse
from bot.studio import draft
from bot.wire.draft import SharedPhrasing
from bot.wire.knowledge import EntryClaim, SharedPhrasings
from kb.entry import Entry
from kb.text import phrasing_key

_LISTED = 20


class PhrasingOwners:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._by_key: dict[str, dict[str, Entry]] = defaultdict(dict)
        for entry in entries:
            for text in entry.phrasings:
                self._by_key[phrasing_key(text)][entry.id] = entry

    def shared_by(self, entry: Entry) -> list[SharedPhrasing]:
        distinct = {phrasing_key(text): text for text in entry.phrasings if text}
        return [
            SharedPhrasing(text=text, entry_id=other.id, question=other.question)
            for key, text in distinct.items()
            for other in self._by_key.get(key, {}).values()
            # Entries for different places may rightly be asked the same.
            if other.id != entry.id and (other.where == entry.where or not set(other.where).isdisjoint(entry.where))
        ][:_LISTED]


def of_saved(conn: Connection, entry_id: str) -> list[SharedPhrasing]:
    entries = draft.load(conn).entries()
    return next((PhrasingOwners(entries).shared_by(entry) for entry in entries if entry.id == entry_id), [])


def of_typed(conn: Connection, claim: EntryClaim) -> SharedPhrasings:
    typed = Entry(
        id=claim.id or "", question="", similar=tuple(claim.phrasings), answer="", where=rules_or_refuse(claim.where)
    )
    return SharedPhrasings(items=PhrasingOwners(draft.load(conn).entries()).shared_by(typed))
