"""Asking an app at most once for a message, however often its turn is run.

Neither provider takes an idempotency key, so an ask is committed before it is sent, and its answer once it has come.
"""

import asyncio
import contextlib
import hashlib
import json
import secrets
import time
from collections.abc import Mapping
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from bot.apps.client import AppClient, failed, not_set
from bot.apps.protocol import AppChat, AppThread
from bot.refusal import Refusal
from bot.store import conversations
from bot.store.database import Database
from bot.store.tables.apps import app_asks, app_threads
from graph.model.apps import AppAnswer, AppQuestion
from graph.model.port import ModelFailure

POLL_S = 1.0
_a, _t = app_asks.c, app_threads.c


class _AskKey(NamedTuple):
    conversation_id: str
    app: str
    digest: str

    @property
    def ask(self) -> ColumnElement[bool]:
        return (_a.conversation_id == self.conversation_id) & (_a.app == self.app) & (_a.digest == self.digest)

    @property
    def thread(self) -> ColumnElement[bool]:
        return (_t.conversation_id == self.conversation_id) & (_t.app == self.app)


class _EarlierAsk(NamedTuple):
    user: str
    # When whoever sent it gives up.
    due_at: float
    chat: AppChat | None
    answer: AppAnswer | None


class RecordedApps:
    def __init__(self, db: Database, clients: Mapping[str, AppClient]) -> None:
        self._db = db
        self._clients = clients
        self._under_way: set[asyncio.Task[AppAnswer]] = set()

    async def ask(self, question: AppQuestion) -> AppAnswer:
        if (client := self._clients.get(question.app.lower())) is None:
            return not_set(question.app)
        if not question.turn:
            return failed(ModelFailure.REFUSED, "only a stored conversation's turn may ask")
        # A branch that is cancelled leaves its ask to finish, and to be recorded.
        task = asyncio.create_task(self._once(client, question))
        self._under_way.add(task)
        task.add_done_callback(self._under_way.discard)
        return await asyncio.shield(task)

    async def close(self) -> None:
        for task in self._under_way:
            task.cancel()
        await asyncio.gather(*self._under_way, return_exceptions=True)

    async def _once(self, client: AppClient, question: AppQuestion) -> AppAnswer:
        digest = hashlib.sha256(json.dumps([question.text, question.image_ids]).encode()).hexdigest()
        key = _AskKey(question.conversation_id, client.name.lower(), digest)
        due_at = time.time() + client.seconds_for(question)

        async def remember(chat: AppChat | None) -> None:
            await self._db.write(_note_chat, key, chat)

        try:
            match await self._db.write(_claim, key, question.turn, due_at):
                case AppThread() as thread:
                    answer = await client.ask(question, thread, remember)
                case earlier:
                    answer = (await self._outcome_of(earlier, client, key, due_at)).but(reused=True)
        except Refusal as refusal:
            return failed(ModelFailure.UNAVAILABLE, refusal.message)
        with contextlib.suppress(Refusal):
            await self._db.write(_finish, key, answer)
        return answer

    async def _outcome_of(self, ask: _EarlierAsk | None, client: AppClient, key: _AskKey, due_at: float) -> AppAnswer:
        """Its worker may be alive or dead, so both the store and the app are watched."""
        while ask:
            if ask.answer:
                return ask.answer
            if ask.chat and (answer := await client.fetch(ask.user, ask.chat, max(due_at - time.time(), POLL_S))):
                return answer
            if time.time() >= (due_at if ask.chat else min(due_at, ask.due_at)):
                if ask.chat:
                    await client.cancel(ask.user, ask.chat)
                break
            await asyncio.sleep(POLL_S)
            ask = await self._db.read(_earlier, key)
        return failed(ModelFailure.TIMEOUT, "an earlier run of this turn asked, and its answer did not come")


def _claim(conn: Connection, key: _AskKey, turn: int, due_at: float) -> AppThread | _EarlierAsk | None:
    """A thread if this caller is the one to ask. None if the turn is over, or the conversation erased."""
    conversation = conversations.find(conn, key.conversation_id, lock=True)
    if conversation is None or conversation.handled_through >= turn:
        return None
    conn.execute(delete(app_asks).where(_a.conversation_id == conversation.id, _a.turn <= conversation.handled_through))
    if earlier := _earlier(conn, key):
        return earlier
    conn.execute(insert(app_asks).values(**key._asdict(), turn=turn, due_at=due_at))
    if row := conn.execute(select(_t.user_id, _t.remote_id).where(key.thread)).first():
        return AppThread(*row)
    user = secrets.token_hex(16)
    conn.execute(insert(app_threads).values(conversation_id=conversation.id, app=key.app, user_id=user, remote_id=""))
    return AppThread(user)


def _earlier(conn: Connection, key: _AskKey) -> _EarlierAsk | None:
    user = select(_t.user_id).where(key.thread).scalar_subquery()
    if (
        row := conn.execute(select(user.label("user"), *_a["due_at", "chat", "answer"]).where(key.ask)).first()
    ) is None:
        return None
    chat = AppChat(*json.loads(row.chat)) if row.chat else None
    return _EarlierAsk(row.user, row.due_at, chat, AppAnswer.model_validate_json(row.answer) if row.answer else None)


def _note_chat(conn: Connection, key: _AskKey, chat: AppChat | None) -> None:
    # In the order of an erasure's deletes.
    conn.execute(update(app_threads).where(key.thread).values(remote_id=chat.conversation if chat else ""))
    conn.execute(update(app_asks).where(key.ask).values(chat=json.dumps(chat) if chat else None))


def _finish(conn: Connection, key: _AskKey, answer: AppAnswer) -> None:
    conn.execute(update(app_asks).where(key.ask, _a.answer.is_(None)).values(answer=answer.model_dump_json()))
