"""Units of work on the draft's synonyms and product names."""

from sqlalchemy import Connection

from bot.knowledge.edits import check_edited_word
from bot.refusal import Refusal
from bot.store.paging import page_of
from bot.studio import draft
from bot.texts import ServerNote
from bot.wire.knowledge import WordEdit, WordFields, WordList, WordQuery, WordView
from kb.words import Word


def search(conn: Connection, query: WordQuery) -> WordList:
    wanted = query.q.strip().casefold()
    found = [word for word in draft.words(conn) if wanted in "\n".join((word.text, *word.synonyms)).casefold()]
    page, more = page_of(found[::-1], query)
    return WordList(items=[_view(conn, word) for word in page], next=more, total=len(found))


def get(conn: Connection, word_id: str) -> WordView:
    return _view(conn, _existing(conn, word_id))


def add(conn: Connection, fields: WordFields, author: str) -> WordView:
    draft.lock(conn)
    return _save(conn, None, fields, author)


def edit(conn: Connection, word_id: str, change: WordEdit, author: str) -> WordView:
    """A word that is spelled anew gets a new id."""
    return _save(conn, _seen(conn, word_id, change.revision), change, author)


def remove(conn: Connection, word_id: str, revision: str, author: str) -> None:
    draft.stage(conn, [(_seen(conn, word_id, revision), None)], author)


def _existing(conn: Connection, word_id: str) -> Word:
    word = draft.current(conn, ("word", word_id))
    if not isinstance(word, Word):
        raise Refusal("not_found", "there is no such word")
    return word


def _seen(conn: Connection, word_id: str, revision: str) -> Word:
    draft.lock(conn)
    word = _existing(conn, word_id)
    draft.check_seen(revision, draft.revision_of(word))
    return word


def _save(conn: Connection, before: Word | None, fields: WordFields, author: str) -> WordView:
    word = Word(text=fields.text, synonyms=tuple(dict.fromkeys(filter(None, fields.synonyms))), product=fields.product)
    others = [other for other in draft.words(conn) if other != before]
    if taken := next((other for other in others if other.id == word.id), None):
        raise Refusal("duplicate_word", ServerNote("knowledge.taken", text=word.text, owner=taken.text))
    check_edited_word(word, others)
    respelled = before is not None and before.id != word.id
    draft.stage(conn, [(before, None), (None, word)] if respelled else [(before, word)], author)
    return _view(conn, word)


def _view(conn: Connection, word: Word) -> WordView:
    action = draft.action_on(conn, ("word", word.id))
    return WordView(**word.model_dump(), id=word.id, revision=draft.revision_of(word), draft=action)
