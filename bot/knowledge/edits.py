"""Units of work that change one entry or word, or go back to an earlier version. Each gives the new version.

`revision` is what `store.find` gave the editor, and 0 for a new item. If another editor has saved since, the edit is
refused with `stale_edit`. None skips that check.
"""

from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from bot.knowledge import store
from bot.knowledge.store import Change, Item
from bot.refusal import Refusal
from bot.texts import ServerNote
from kb.entry import Entry, check_entry, claims
from kb.notes import cause_of
from kb.text import normalise
from kb.topics import library
from kb.where import read_rules
from kb.words import Word

_LONGEST_WORD = 100


def rules_or_refuse(typed: str | Sequence[str]) -> tuple[str, ...]:
    try:
        return read_rules(typed)
    except ValueError as error:
        raise Refusal("bad_where", cause_of(error)) from None


def check_edited_entry(entry: Entry, before: Item | None, entries: Callable[[], Sequence[Entry]]) -> None:
    if not entry.question.strip() or not (entry.answer.strip() or entry.needs_person):
        raise Refusal("bad_entry", ServerNote("knowledge.incomplete"))
    try:
        check_entry(entry)
    except ValueError as error:
        raise Refusal("bad_entry", cause_of(error)) from error
    # One that the entry has already may have left the library since.
    had = before.topics or () if isinstance(before, Entry) else ()
    if unknown := [topic for topic in entry.topics or () if topic not in had and topic not in library()]:
        raise Refusal("bad_entry", ServerNote("knowledge.unknown_topic", topic=unknown[0]))
    new = claims(entry) - (claims(before) if isinstance(before, Entry) else set())
    if new and any(other.id != entry.id and claims(other) & new for other in entries()):
        raise Refusal("duplicate_question", ServerNote("knowledge.same_question", question=entry.question))


def save_word(conn: Connection, word: Word, author: str) -> int:
    version, before = _open(conn, Word, word.id)
    check_edited_word(word, store.contents(conn).words)
    return store.commit(conn, [Change(before, word)], version, author, f"save the word {word.text}")


def check_edited_word(word: Word, words: Sequence[Word]) -> None:
    spellings = {normalise(text) for text in (word.text, *word.synonyms)}
    if not all(0 < len(text) <= _LONGEST_WORD for text in spellings):
        raise Refusal("bad_word", ServerNote("knowledge.bad_word", most=_LONGEST_WORD))
    for other in words:
        if other.id != word.id and (both := spellings & {normalise(text) for text in (other.text, *other.synonyms)}):
            raise Refusal("duplicate_word", ServerNote("knowledge.taken", text=min(both), owner=other.text))


def extend_word(conn: Connection, text: str, synonyms: Sequence[str], product: bool, author: str) -> int:
    """Add a word, or add to the one that is there."""
    word = Word(text=text.strip())
    if isinstance(present := _open(conn, Word, word.id)[1], Word):
        word = present
    all_synonyms = tuple(dict.fromkeys((*word.synonyms, *map(str.strip, synonyms))))
    return save_word(conn, Word(text=word.text, synonyms=all_synonyms, product=product or word.product), author)


def remove(conn: Connection, of: type[Item], item_id: str, author: str) -> int:
    version, before = _open(conn, of, item_id)
    if before is None:
        raise Refusal("not_found", f"there is no such {of.__name__.lower()}")
    name = before.question if isinstance(before, Entry) else f"the word {before.text}"
    return store.commit(conn, [Change(before, None)], version, author, f"remove {name}")


def roll_back(conn: Connection, to: int, author: str) -> int:
    """History is kept: the old contents become a new version."""
    version = store.lock(conn)
    if not 0 <= to <= version:
        raise Refusal("not_found", f"there is no version {to}; the latest is {version}")
    undone = [Change(change.after, change.before) for change in store.difference(conn, to, version)]
    return store.commit(conn, undone, version, author, f"roll back to version {to}")


def _open(conn: Connection, of: type[Item], item_id: str) -> tuple[int, Item | None]:
    return store.lock(conn), store.find(conn, of, item_id)[0]
