"""What an import would do to the entries that are there."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from kb.entry import Entry, entry_id
from kb.files.reading import Reading
from kb.text import phrasing_key

_BOOKKEEPING = {"id", "source", "updated_at"}


@dataclass
class Merge:
    added: list[Entry] = field(default_factory=list)
    # Before and after.
    changed: list[tuple[Entry, Entry]] = field(default_factory=list)
    removed: list[Entry] = field(default_factory=list)
    unchanged: int = 0
    # Everything that the knowledge base holds afterwards.
    entries: list[Entry] = field(default_factory=list)


def merge(present: Sequence[Entry], reading: Reading, now: datetime, *, replace: bool = False) -> Merge:
    """Entries are the same when their questions are. A field that the file has no column for is kept.

    A document's old passages go when it is imported again. With `replace`, only what was read remains.
    """
    result = Merge()
    by_question = {entry_id(entry.question): entry for entry in present}
    taken = {entry.id for entry in present}
    for key, read in reading.entries.items():
        source = read.source or reading.places[key].file
        if (before := by_question.pop(key, None)) is None:
            # An entry whose question was edited still holds the id that this question would get.
            new_id = key
            while new_id in taken:
                new_id = entry_id(new_id)
            after = read.model_copy(update={"id": new_id, "source": source, "updated_at": read.updated_at or now})
            result.added.append(after)
        else:
            after = _updated(before, read, source, now, replace)
            if after == before:
                result.unchanged += 1
            else:
                result.changed.append((before, after))
        result.entries.append(after)
    for entry in by_question.values():
        gone = replace or (entry.is_passage and entry.source in reading.documents)
        (result.removed if gone else result.entries).append(entry)
    return result


def _updated(before: Entry, read: Entry, source: str, now: datetime, replace: bool) -> Entry:
    given = (set(Entry.model_fields) if replace else read.model_fields_set) - _BOOKKEEPING
    if edits := {name: getattr(read, name) for name in given if getattr(read, name) != getattr(before, name)}:
        return before.model_copy(update={**edits, "source": source, "updated_at": now})
    # A later time in the file says that somebody has checked the entry since.
    times = [time for time in (before.updated_at, read.updated_at) if time]
    return before.model_copy(update={"source": read.source or before.source, "updated_at": max(times, default=None)})


def shared_phrasings(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Phrasings that more than one entry claims."""
    claims: dict[str, dict[str, Entry]] = defaultdict(dict)
    spelled: dict[str, str] = {}
    for entry in entries:
        for text in entry.phrasings:
            key = phrasing_key(text)
            claims[key][entry.id] = entry
            spelled.setdefault(key, text)
    return {spelled[key]: list(owners.values()) for key, owners in claims.items() if len(owners) > 1}
