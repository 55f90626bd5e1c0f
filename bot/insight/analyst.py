"""The chore that keeps figures, gaps and findings up to date, in short batches that give way to chats."""

import asyncio
import time
from collections.abc import Iterator

from bot.hub import Hub
from bot.insight import state
from bot.insight.digest import digest_changes
from bot.insight.findings import check_closed
from bot.insight.grouping import Grouper
from bot.insight.judge import judge_closed
from graph.model.values import Passage
from graph.values import Language
from kb.text import has_chinese

LEASE_S = 10
# How much longer than a batch the rest after it is: while no turn is running, and while one is.
_REST, _BUSY_REST = 1, 19
_LONGEST_REST_S = 3


class Analyst:
    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self._grouper = Grouper(hub.db, hub.brain.ports.embedder)
        self._leased_until = 0.0

    async def catch_up(self) -> None:
        """The jobs take turns, so that a backlog in one does not hold up the others."""
        hub = self._hub
        starters = {
            "digest": lambda: digest_changes(hub.db, hub.settings.timezone),
            "group": self._grouper.group_new,
            "check": lambda: check_closed(hub.db, self._look_up, time.time()),
        }
        jobs: dict[str, Iterator[None]] = {}
        look_at = 0.0
        while True:
            began = time.monotonic()
            if began >= look_at:
                jobs = {name: jobs.get(name) or start() for name, start in starters.items()}
                look_at = began + 2 * hub.settings.timing.sweep_s
            jobs = await asyncio.to_thread(_advanced, jobs)
            if not jobs:
                return
            rest = (time.monotonic() - began) * (_BUSY_REST if hub.runner.tasks else _REST)
            await asyncio.sleep(min(rest, _LONGEST_REST_S))
            if not await self._has_lease():
                return

    async def judge(self) -> None:
        if model := self._hub.brain.model:
            await judge_closed(self._hub.db, model, self._hub.settings.language, time.time())

    async def _has_lease(self) -> bool:
        now, hub = time.time(), self._hub
        if self._leased_until - now < LEASE_S / 2:
            if not await hub.db.write(state.take_lease, "analyst", hub.committer.worker, now, now + LEASE_S):
                return False
            self._leased_until = now + LEASE_S
        return True

    def _look_up(self, text: str) -> list[Passage]:
        knowledge = self._hub.brain.knowledge
        language: Language = "zh" if has_chinese(text) else "en"
        return [Passage.of(found.entry, language, knowledge.today()) for found in knowledge.match(text).candidates]


def _advanced(jobs: dict[str, Iterator[None]]) -> dict[str, Iterator[None]]:
    """Those that have more to do after one more batch."""
    return {name: job for name, job in jobs.items() if next(job, False) is None}
