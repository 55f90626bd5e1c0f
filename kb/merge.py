"""What an import would do to the entries that are there."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product

from kb.entry import Entry, entry_id
from kb.files.reading import ParsedFiles
from kb.text import phrasing_key

_BOOKKEEPING = {"id", "source", "updated_at"}
# No file has a column for these.
_FROM_THE_CONSOLE = {"topics", "learnt"}


@dataclass
class Merge:
    added: list[Entry] = field(default_factory=list)
    # Before and after.
    changed: list[tuple[Entry, Entry]] = field(default_factory=list)
    removed: list[Entry] = field(default_factory=list)
    unchanged: int = 0
    # Everything that the knowledge base holds afterwards.
    entries: list[Entry] = field(default_factory=list)
    # Learnt phrasings that stay, although the file lacks them.
    kept: list[str] = field(default_factory=list)

    @property
    def english_left(self) -> list[Entry]:
        """Entries whose answer changes while their English one does not, and so may still give the old price."""
        return [
            after
            for before, after in self.changed
            if after.answer != before.answer and after.answer_en and after.answer_en == before.answer_en
        ]


def merge(
    present: Sequence[Entry], reading: ParsedFiles, now: datetime, *, replace: bool = False, drop_learnt: bool = False
) -> Merge:
    """Entries are the same when their questions and limits are. A field that the file has no column for is kept.

    A document's old passages go when it is imported again. With `replace`, only the entries that were read remain.
    An entry keeps its topics, and its learnt phrasings unless `drop_learnt`.
    """
    result = Merge()
    by_question = {entry_id(entry.question, entry.where): entry for entry in present}
    moved = _moved(by_question, reading)
    taken = {entry.id for entry in present}
    for key, read in reading.entries.items():
        source = read.source or reading.places[key].file
        if (before := by_question.pop(moved.get(key, key), None)) is None:
            # An entry whose question was edited still holds the id that this question would get.
            new_id = key
            while new_id in taken:
                new_id = entry_id(new_id)
            after = read.model_copy(update={"id": new_id, "source": source, "updated_at": read.updated_at or now})
            result.added.append(after)
        else:
            given = _given(read, replace)
            unlisted = _lacking(before.learnt, read.phrasings)
            kept = () if drop_learnt else unlisted
            listed = read.similar if "similar" in given else _lacking(before.similar, unlisted)
            after = _updated(before, read, given | _phrasings(before, listed, kept), source, now)
            result.kept += kept
            if after == before:
                result.unchanged += 1
            else:
                result.changed.append((before, after))
        result.entries.append(after)
    for entry in by_question.values():
        gone = replace or (entry.is_passage and entry.source in reading.documents)
        (result.removed if gone else result.entries).append(entry)
    return result


def _moved(present: Mapping[str, Entry], reading: ParsedFiles) -> dict[str, str]:
    """For a row that has an entry's question and not its limits, the key of that entry, if it is the same one."""
    unread: dict[str, dict[str, Entry]] = defaultdict(dict)
    limits = any(entry.where for entry in (*present.values(), *reading.entries.values()))
    for key in present.keys() - reading.entries.keys() if limits else ():
        unread[entry_id(present[key].question)][key] = present[key]
    moved = {}
    for key, read in reading.entries.items() if unread else ():
        if key not in present and (namesakes := unread.get(entry_id(read.question))):
            source, alone = read.source or reading.places[key].file, len(namesakes) == 1
            same = [other for other in sorted(namesakes) if _is_same(namesakes[other], read, source, alone)]
            if same:
                moved[key] = min(same, key=lambda other: namesakes[other].answer != read.answer)
                del namesakes[moved[key]]
    return moved


def _is_same(entry: Entry, read: Entry, source: str, alone: bool) -> bool:
    if "where" not in read.model_fields_set:
        # A sheet that knows nothing of limits must not bring a limited answer to every other place.
        return alone or entry.answer == read.answer or entry.source == source
    # Another site's sheet may well have the same question, and even the same answer.
    its_own_row = entry.source == source or (read.updated_at is not None and read.updated_at == entry.updated_at)
    return its_own_row or bool(set(entry.where) & set(read.where))


def _given(read: Entry, replace: bool) -> dict[str, object]:
    names = read.model_fields_set | (set(Entry.model_fields) - {"where"} if replace else set())
    return {name: getattr(read, name) for name in names - _BOOKKEEPING - _FROM_THE_CONSOLE}


def _phrasings(before: Entry, listed: tuple[str, ...], kept: tuple[str, ...]) -> dict[str, object]:
    # Where only the order would differ, nothing has changed.
    similar = before.similar if _lacking(before.similar, kept) == listed else (*listed, *kept)
    # One that a file lists stays learnt, or importing an export would hand it to the next sheet to delete.
    learnt = set(map(phrasing_key, before.learnt))
    return {"similar": similar, "learnt": tuple(text for text in similar if learnt and phrasing_key(text) in learnt)}


def _lacking(texts: tuple[str, ...], others: Sequence[str]) -> tuple[str, ...]:
    if not texts or not others:
        return texts
    keys = set(map(phrasing_key, others))
    return tuple(text for text in texts if phrasing_key(text) not in keys)


def _updated(before: Entry, read: Entry, given: dict[str, object], source: str, now: datetime) -> Entry:
    if edits := {name: value for name, value in given.items() if value != getattr(before, name)}:
        return before.model_copy(update={**edits, "source": source, "updated_at": now})
    # A later time in the file says that somebody has checked the entry since.
    times = [time for time in (before.updated_at, read.updated_at) if time]
    return before.model_copy(update={"source": read.source or before.source, "updated_at": max(times, default=None)})


def shared_phrasings(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Phrasings that more than one entry claims, under one rule or under none."""
    claims: dict[str, dict[str, Entry]] = defaultdict(dict)
    spelled: dict[str, str] = {}
    for entry in entries:
        for text, rule in product(entry.phrasings, entry.where or [""]):
            key = f"{phrasing_key(text)}\n{rule}"
            claims[key][entry.id] = entry
            spelled.setdefault(key, text)
    return {spelled[key]: list(owners.values()) for key, owners in claims.items() if len(owners) > 1}
