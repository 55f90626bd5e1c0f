"""Similar questions that wait to be read. Only one that is accepted enters the draft."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from sqlalchemy import Connection, delete, insert, select, update

from bot.refusal import Refusal
from bot.store.paging import page_of
from bot.store.tables.studio import written_phrasings
from bot.studio import draft, entries
from bot.texts import ServerNote
from bot.wire.suggestions import EntrySuggestions, SuggestedPhrasing, SuggestionList, SuggestionQuery, SuggestionReview
from kb.entry import Entry
from kb.text import phrasing_key

_SHOWN_AN_ENTRY = 50
_c = written_phrasings.c


def waiting(
    conn: Connection, picked: Mapping[str, Sequence[SuggestedPhrasing]], query: SuggestionQuery
) -> SuggestionList:
    """Customers' words and the model's, without any that an entry of the draft has already."""
    written = defaultdict(list)
    for entry_id, text in conn.execute(select(_c.entry_id, _c.text).where(~_c.dismissed).order_by(_c.written_at)):
        written[entry_id].append(SuggestedPhrasing(text=text))
    everything = draft.load(conn).entries() if picked or written else []
    taken, found = set(owners(everything)), []
    for entry in (entry for entry in everything if query.entry_id in (None, entry.id)):
        fresh: dict[str, SuggestedPhrasing] = {}
        for one in (*picked.get(entry.id, ()), *written.get(entry.id, ())):
            if (key := phrasing_key(one.text)) not in taken:
                fresh.setdefault(key, one)
        if shown := sorted(fresh.values(), key=lambda one: -one.picked)[:_SHOWN_AN_ENTRY]:
            found.append(
                EntrySuggestions(entry_id=entry.id, question=entry.question, answer=entry.answer, phrasings=shown)
            )
    found.sort(key=lambda item: -sum(one.picked for one in item.phrasings))
    page, more = page_of(found, query)
    return SuggestionList(items=list(page), next=more, total=sum(len(item.phrasings) for item in found))


def owners(everything: Iterable[Entry]) -> dict[str, Entry]:
    """By the key of each phrasing."""
    return {phrasing_key(text): entry for entry in everything for text in entry.phrasings}


def written_for(conn: Connection, entry_id: str) -> list[str]:
    """Those that wait and those that were dismissed, the latest first."""
    return list(conn.scalars(select(_c.text).where(_c.entry_id == entry_id).order_by(_c.written_at.desc())))


def unclaimed(conn: Connection, texts: Sequence[str]) -> list[str]:
    """Read before a write, which would hold up every chat's while it looked."""
    taken = owners(draft.load(conn).entries())
    return [text for text in texts if phrasing_key(text) not in taken]


def keep_written(conn: Connection, entry_id: str, texts: Sequence[str]) -> list[str]:
    """Gives those that are new: neither dismissed for this entry nor waiting for any."""
    draft.lock(conn)
    known = set(map(phrasing_key, conn.scalars(select(_c.text).where(~_c.dismissed | (_c.entry_id == entry_id)))))
    fresh = list({key: text for text in texts if (key := phrasing_key(text)) not in known}.values())
    now = time.time()
    # A millisecond apart, to be listed in the order in which they were written.
    if rows := [{"text": text, "written_at": now + at / 1000} for at, text in enumerate(fresh)]:
        conn.execute(insert(written_phrasings).values(entry_id=entry_id, dismissed=False), rows)
    return fresh


def check_unclaimed(conn: Connection, entry_id: str, texts: Sequence[str]) -> None:
    everything = draft.load(conn).entries() if texts else []
    where = next((entry.where for entry in everything if entry.id == entry_id), ())
    taken = owners(entry for entry in everything if entry.id != entry_id and entry.where == where)
    for text in texts:
        if owner := taken.get(phrasing_key(text)):
            raise Refusal("duplicate_phrasing", ServerNote("knowledge.taken", text=text, owner=owner.question))


def review(conn: Connection, entry_id: str, verdict: SuggestionReview, author: str) -> None:
    entries.add_phrasings(conn, entry_id, verdict.accept, author)
    # The same words from a customer and from the model are shown once, in one spelling.
    accepted, dismissed = (set(map(phrasing_key, texts)) for texts in (verdict.accept, verdict.dismiss))
    for text in written_for(conn, entry_id):
        here = _c.entry_id == entry_id, _c.text == text
        if phrasing_key(text) in accepted:
            conn.execute(delete(written_phrasings).where(*here))
        elif phrasing_key(text) in dismissed:
            conn.execute(update(written_phrasings).where(*here).values(dismissed=True))
