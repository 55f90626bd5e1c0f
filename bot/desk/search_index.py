"""A row of words for each conversation, so that a search need not read the messages.

A turn only marks its conversation. The row is written a little later, or before a search if that comes first.
"""

import asyncio
import json
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select, update

from bot.conversation.work import Work
from bot.store import conversations, log
from bot.store.conversations import INDEX_DELAY_S, ConversationRow
from bot.store.database import Database
from bot.store.search import fold, searchable, visitor_name
from bot.store.shared_state import upsert
from bot.store.tables import conversations as tables
from bot.store.tables.customers import conversation_tags, conversation_words, shown_numbers, wrap_ups

AT_ONCE = 200
_CODE_DIGITS = 4
# Of what a message carries beside its text: cards and files.
_SHOWN_KEYS = {"name", "title"}
# Such as an order's number, or a phone number written in groups.
_CODE = re.compile(r"[a-z\d]+(?:(?:[-_]|(?<=\d) (?=\d))[a-z\d]+)*")
_c = tables.conversations.c
_Indexed = dict[str, tuple[ConversationRow, str]]


async def catch_up(db: Database) -> None:
    """After an upgrade this is every conversation, so it leaves half of the time to the chats."""
    while True:
        began = time.time()
        if await index_newest(db, began) < AT_ONCE:
            return
        await asyncio.sleep(time.time() - began)


async def index_newest(db: Database, due_by: float) -> int:
    if indexed := await db.read(_read, due_by):
        await db.write(_save, indexed)
    return len(indexed)


def forget(work: Work, conversation_id: str) -> None:
    """For words that must leave the store at once. The row is written anew."""
    work.touch(conversation_id)
    work.conn.execute(delete(conversation_words).where(conversation_words.c.conversation_id == conversation_id))


def _read(conn: Connection, due_by: float) -> _Indexed:
    due = conversations.EVERY.where(_c.index_at <= due_by).order_by(_c.index_at.desc()).limit(AT_ONCE)
    found = [ConversationRow(*row) for row in conn.execute(due)]
    if not found:
        return {}
    texts: dict[str, list[str | None]] = defaultdict(list)
    said, beside = tables.log.c, (shown_numbers.c.number, conversation_tags.c.tag, wrap_ups.c.reason)
    for column in (said.text, said.extras, tables.tickets.c.words, *beside):
        key = column.table.c.conversation_id
        for its, text in conn.execute(select(key, column).where(key.in_([one.id for one in found]), column != "")):
            texts[its] += _shown(json.loads(text)) if column is said.extras else [text]
    for entry in log.archived(conn, [one.id for one in found if one.archived_at]):
        texts[entry.conversation_id] += _codes_in(entry.text)
    return {one.id: (one, searchable([*_known_of(one), *texts[one.id]])) for one in found}


def _codes_in(text: str) -> list[str]:
    """All that is kept of an archived message, since its words would be a second, uncompressed copy."""
    return [code for code in _CODE.findall(fold(text)) if sum(map(str.isdigit, code)) >= _CODE_DIGITS]


def _known_of(one: ConversationRow) -> list[str | None]:
    page = json.loads(one.context or "{}")
    fields = page.pop("fields", {})
    names = one.customer_id, one.customer_name, one.record_name, one.contact, one.thread
    return [visitor_name(one.id), *names, *page.values(), *fields.values()]


def _shown(value: Any, key: str = "") -> Iterator[str]:
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _shown(inner, name)
    elif isinstance(value, list):
        for inner in value:
            yield from _shown(inner, key)
    elif isinstance(value, str) and key in _SHOWN_KEYS:
        yield value


def _save(conn: Connection, indexed: _Indexed) -> None:
    """One that was erased meanwhile, or indexed by another worker, is left out. One that changed stays marked."""
    marked = select(_c.id, _c.revision).where(_c.id.in_(indexed), _c.index_at.is_not(None))
    rows, marks = [], []
    for key, revision in conn.execute(marked.order_by(_c.id).with_for_update()).all():
        read, words = indexed[key]
        rows.append({"conversation_id": key, "updated_at": read.updated_at, "words": words})
        marks.append({"key": key, "index_at": None if revision == read.revision else time.time() + INDEX_DELAY_S})
    if rows:
        adding = upsert(conn, conversation_words)
        changes = {name: adding.excluded[name] for name in ("updated_at", "words")}
        conn.execute(adding.on_conflict_do_update(index_elements=["conversation_id"], set_=changes), rows)
        conn.execute(update(tables.conversations).where(_c.id == bindparam("key")), marks)
