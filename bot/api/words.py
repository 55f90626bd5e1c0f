"""Synonyms and product names. Reading shows the draft, and changes go into it."""

from bot.http.routing import Access, Call, Routes
from bot.studio import words
from bot.wire.draft import DraftSeen
from bot.wire.knowledge import WordEdit, WordFields, WordList, WordQuery, WordView

routes = Routes()


@routes.add("GET", "/words", Access.STAFF)
async def list_words(call: Call, query: WordQuery) -> WordList:
    return await call.context.db.read(words.search, query)


@routes.add("POST", "/words", Access.ADMIN)
async def add_word(call: Call, body: WordFields) -> WordView:
    return await call.context.db.write(words.add, body, call.staff.name)


@routes.add("GET", "/words/{id}", Access.STAFF)
async def get_word(call: Call, id: str) -> WordView:
    return await call.context.db.read(words.get, id)


@routes.add("PUT", "/words/{id}", Access.ADMIN)
async def edit_word(call: Call, id: str, body: WordEdit) -> WordView:
    """A word that is spelled anew gets a new id."""
    return await call.context.db.write(words.edit, id, body, call.staff.name)


@routes.add("DELETE", "/words/{id}", Access.ADMIN)
async def remove_word(call: Call, id: str, query: DraftSeen) -> None:
    await call.context.db.write(words.remove, id, query.revision, call.staff.name)
