"""The one way to change a conversation: commit first, and only then publish events and start turns."""

import asyncio
import secrets
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from pydantic import ValidationError
from sqlalchemy import Connection

from bot.conversation.work import Work
from bot.events import Event
from bot.settings import Settings
from bot.store.conversations import ConversationRow
from bot.store.database import Database
from bot.turns.begin import Begun, begin
from graph.values import ConversationId

P = ParamSpec("P")
T = TypeVar("T")


class Committer:
    def __init__(self, db: Database, settings: Settings, publish: Callable[[list[Event]], None]) -> None:
        self.db = db
        self.settings = settings
        self.worker = secrets.token_hex(6)
        self.publish = publish
        # Until a runner is set, the sweeper of some server finds the turn.
        self.wake: Callable[[ConversationId, Begun | None], None] = lambda *_: None
        # May add to the outbox from a unit's events, inside its transaction.
        self.before_commit: list[Callable[[Work], None]] = []
        self.outbox_waiting = asyncio.Event()

    async def commit(
        self, lane: str, unit: Callable[Concatenate[Work, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """The unit is queued before the first suspension, so units of one lane keep the order of their calls."""

        def job(conn: Connection) -> tuple[T, Work, list[Begun | None]]:
            work = Work(conn, self.settings, self.worker)
            result = unit(work, *args, **kwargs)
            work.finish()
            for enqueue in self.before_commit:
                enqueue(work)
            return result, work, [_begin_early(conn, conversation) for conversation in work.leased]

        result, work, turns = await self.db.write_in_order(lane, job)
        self.publish(work.events)
        for conversation, begun in zip(work.leased, turns, strict=True):
            self.wake(conversation.id, begun)
        if work.has_outbox_items:
            self.outbox_waiting.set()
        if work.erases:
            await self.db.scrub()
        return result


def _begin_early(conn: Connection, conversation: ConversationRow) -> Begun | None:
    """Saves the turn a trip to a reader. State that cannot be read is the runner's to handle, not the sender's."""
    try:
        return begin(conn, conversation)
    except ValidationError:
        return None
