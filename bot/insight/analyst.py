"""The job that keeps figures, gaps and findings up to date, in short batches that give way to chats."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import compress

from sqlalchemy import Connection, bindparam, select

from bot.background import Lease, rest_after
from bot.dialogue.service import DialogueService
from bot.insight import live_answers
from bot.insight.digest import digest_some, follow_zone
from bot.insight.findings import check_some
from bot.insight.grouping import Grouper
from bot.insight.judge import judge_closed
from bot.insight.missing_topics import look_up_some
from bot.settings import Settings
from bot.store.database import Database
from bot.store.tables.conversations import conversations
from bot.store.tables.insight import questions, visits
from graph.model.values import Passage
from graph.values import Language
from kb.text import has_chinese

# Each is one look into an index that is empty while there is nothing to do.
_WAITING = select(
    select(conversations.c.id).where(conversations.c.digest_at <= bindparam("now")).exists(),
    select(questions.c.at).where(questions.c.gap_id.is_(None)).exists(),
    select(questions.c.at).where(questions.c.topic.is_(None)).exists(),
    select(visits.c.check_at).where(visits.c.check_at <= bindparam("now")).exists(),
)


class Jobs:
    """Each does one short batch, and returns its size. They block."""

    def __init__(
        self, db: Database, settings: Settings, dialogues: DialogueService, clock: Callable[[], float] = time.time
    ) -> None:
        self._db, self._zone, self._knowledge, self._clock = db, settings.timezone, dialogues.knowledge, clock
        self.group = Grouper(db, dialogues.ports.embedder).group_some

    def digest(self) -> int:
        return digest_some(self._db, self._zone, self._clock())

    def name_topics(self) -> int:
        return look_up_some(self._db, self._knowledge)

    def check(self) -> int:
        return check_some(self._db, self._look_up, self._clock())

    def _look_up(self, text: str) -> list[Passage]:
        language: Language = "zh" if has_chinese(text) else "en"
        candidates = self._knowledge.match(text).candidates
        return [Passage.of(found.entry, language, self._knowledge.today()) for found in candidates]


class Analyst:
    def __init__(self, dialogues: DialogueService, worker: str) -> None:
        self._dialogues = dialogues
        self._jobs = Jobs(dialogues.db, dialogues.settings, dialogues)
        self._lease = Lease(dialogues.db, "analyst", worker)
        self._knows_zone = False

    async def catch_up(self) -> None:
        """The jobs take turns, so that a backlog in one does not hold up the others."""
        db, jobs = self._dialogues.db, self._jobs
        if not self._knows_zone:
            await follow_zone(db, self._dialogues.settings.timezone)
            self._knows_zone = True
        steps: list[Callable[[], Awaitable[int]]] = [
            *(partial(asyncio.to_thread, job) for job in (jobs.digest, jobs.group, jobs.name_topics, jobs.check)),
            partial(live_answers.ask_some, self._dialogues),
        ]
        while any(waiting := await db.read(_waiting, self._dialogues)) and await self._lease.held():
            for step in compress(steps, waiting):
                began = time.perf_counter()
                await step()
                await rest_after(time.perf_counter() - began)

    async def judge(self) -> None:
        if model := self._dialogues.model:
            await judge_closed(self._dialogues.db, model, self._dialogues.settings.language, time.time())


def _waiting(conn: Connection, dialogues: DialogueService) -> list[bool]:
    behind = live_answers.is_behind(conn, live_answers.edition_of(dialogues))
    return [*conn.execute(_WAITING, {"now": time.time()}).one(), behind]
