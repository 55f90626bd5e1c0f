"""The chore that keeps figures, gaps and findings up to date, in short batches that give way to chats."""

import asyncio
import time

from sqlalchemy import Connection, bindparam, select

from bot.hub import Hub
from bot.insight import digest
from bot.insight.findings import check_some
from bot.insight.grouping import Grouper
from bot.insight.judge import judge_closed
from bot.insight.pace import Lease, rest_after
from bot.store.tables.conversations import conversations
from bot.store.tables.insight import questions, visits
from graph.model.values import Passage
from graph.values import Language
from kb.text import has_chinese

# Each is one look into an index that is empty while there is nothing to do.
_WAITING = select(
    select(conversations.c.id).where(conversations.c.digest_at <= bindparam("now")).exists(),
    select(questions.c.at).where(questions.c.gap_id.is_(None)).exists(),
    select(visits.c.check_at).where(visits.c.check_at <= bindparam("now")).exists(),
)


class Analyst:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._grouper = Grouper(hub.db, hub.brain.ports.embedder)
        self._lease = Lease(hub.db, "analyst", hub.committer.worker)
        self._knows_zone = False

    async def catch_up(self) -> None:
        """The jobs take turns, so that a backlog in one does not hold up the others."""
        db, zone = self._hub.db, self._hub.settings.timezone
        if not self._knows_zone:
            await digest.follow_zone(db, zone)
            self._knows_zone = True
        jobs = (
            lambda: digest.digest_some(db, zone, time.time()),
            self._grouper.group_some,
            lambda: check_some(db, self._look_up, time.time()),
        )
        while any(waiting := await db.read(_waiting)) and await self._lease.held():
            for job, is_due in zip(jobs, waiting, strict=True):
                if is_due:
                    began = time.perf_counter()
                    await asyncio.to_thread(job)
                    await rest_after(time.perf_counter() - began)

    async def judge(self) -> None:
        if model := self._hub.brain.model:
            await judge_closed(self._hub.db, model, self._hub.settings.language, time.time())

    def _look_up(self, text: str) -> list[Passage]:
        knowledge = self._hub.brain.knowledge
        language: Language = "zh" if has_chinese(text) else "en"
        return [Passage.of(found.entry, language, knowledge.today()) for found in knowledge.match(text).candidates]


def _waiting(conn: Connection) -> list[bool]:
    return list(conn.execute(_WAITING, {"now": time.time()}).one())
