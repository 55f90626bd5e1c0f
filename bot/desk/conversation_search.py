"""Finding conversations by anything that the console shows of them."""

import contextlib
import math
from collections.abc import Iterable

from sqlalchemy import Connection, select

from bot.conversation import views
from bot.conversation.work import Work
from bot.desk import search_index
from bot.refusal import Refusal
from bot.store import conversations, log
from bot.store.conversations import ConversationRow
from bot.store.database import Database
from bot.store.search import find_word, fold, has_word, words_of
from bot.store.shared_state import upsert
from bot.store.tables import conversations as tables
from bot.store.tables.customers import conversation_words, shown_numbers
from bot.turns.committer import Committer
from bot.wire.agent import Browse, ConversationPage, Excerpt, Orders
from graph.values import Holder

# A row of the list is narrow, and the word must be in view.
CHARS_BEFORE, CHARS_AFTER = 8, 100
_c, _said, _w = tables.conversations.c, tables.log.c, conversation_words.c


async def browse(db: Database, request: Browse) -> ConversationPage:
    if request.query.strip():
        # While the store takes no writes, all but the latest messages can still be found.
        with contextlib.suppress(Refusal):
            await search_index.index_newest(db, math.inf)
    return await db.read(_page, request)


async def note_orders(committer: Committer, conversation_id: str, shown: Orders) -> None:
    """Their numbers come from the shop, and may be in no message."""
    numbers = {fold(one) for order in shown.orders for one in (order.order_id, order.tracking_number) if one}
    if numbers and (new := numbers - await committer.db.read(_numbers_shown, conversation_id)):
        # The orders are worth showing even while the store takes no writes.
        with contextlib.suppress(Refusal):
            await committer.commit(conversation_id, _keep_numbers, conversation_id, new)


def _numbers_shown(conn: Connection, conversation_id: str) -> set[str]:
    return set(conn.scalars(select(shown_numbers.c.number).where(shown_numbers.c.conversation_id == conversation_id)))


def _keep_numbers(work: Work, conversation_id: str, numbers: Iterable[str]) -> None:
    work.touch(conversation_id)
    rows = [{"conversation_id": conversation_id, "number": number} for number in numbers]
    work.conn.execute(upsert(work.conn, shown_numbers).on_conflict_do_nothing(), rows)


def _page(conn: Connection, request: Browse) -> ConversationPage:
    words = words_of(request.query)
    found = _having(conn, words, request) if words else _newest(conn, request)
    rows = sorted(map(views.row, found), key=lambda row: -row.updated_at)[: request.limit]
    matches = _excerpts(conn, [row.session_id for row in rows], words) if words else {}
    return ConversationPage(conversations=rows, more=len(found) > request.limit, matches=matches)


def _newest(conn: Connection, request: Browse) -> list[ConversationRow]:
    earlier = _c.updated_at.is_not(None) if request.before is None else _c.updated_at < request.before
    # A query a holder, so that each walks the index in order and stops at the end of the page.
    return [
        conversation
        for holder in ([request.status] if request.status else list(Holder))
        for conversation in conversations.where(conn, _c.holder == holder, earlier, limit=request.limit + 1)
    ]


def _having(conn: Connection, words: list[str], request: Browse) -> list[ConversationRow]:
    by_id = _w.conversation_id == request.query.strip()
    is_id = conn.scalar(select(_w.conversation_id).where(by_id))
    wanted = select(_w.conversation_id).where(*([by_id] if is_id else (has_word(conn, _w.words, one) for one in words)))
    if request.before is not None:
        wanted = wanted.where(_w.updated_at < request.before)
    if request.status:
        wanted = wanted.where(select(_c.id).where(_c.id == _w.conversation_id, _c.holder == request.status).exists())
    keys = conn.scalars(wanted.order_by(_w.updated_at.desc()).limit(request.limit + 1)).all()
    return conversations.where(conn, _c.id.in_(keys))


def _excerpts(conn: Connection, keys: list[str], words: list[str]) -> dict[str, Excerpt]:
    """For each conversation, of the message that has the most of the words, and among equals the first."""
    messages = select(_said.conversation_id, _said.text).where(_said.conversation_id.in_(keys))
    most: dict[str, int] = {}
    excerpts = {}
    archived = [(entry.conversation_id, entry.text) for entry in log.archived(conn, keys)]
    for key, text in (*conn.execute(messages.order_by(_said.conversation_id, _said.position)), *archived):
        folded = fold(text)
        spans = [found.span() for word in words if (found := find_word(folded, word))]
        if len(spans) > most.get(key, 0):
            most[key], (start, end) = len(spans), min(spans)
            before = text[:start] if start <= CHARS_BEFORE else f"…{text[start - CHARS_BEFORE : start]}"
            excerpts[key] = Excerpt(before=before, found=text[start:end], after=text[end : end + CHARS_AFTER])
    return excerpts
