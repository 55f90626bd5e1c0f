"""Delivering the outbox. An item whose worker died is taken again when its lease lapses."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable

from bot.store import outbox
from bot.store.outbox import OutboxItem
from bot.turns.committer import Committer

log = logging.getLogger(__name__)

MAX_IN_FLIGHT = 64
# Removes or postpones the item itself, in the transaction that records the result.
Deliver = Callable[[OutboxItem], Awaitable[None]]


class OutboxWorker:
    def __init__(self, committer: Committer, topics: dict[str, Deliver]) -> None:
        self._committer = committer
        self._topics = topics
        self.tasks: dict[str, asyncio.Task[None]] = {}
        # Counted by topic, so that a dead webhook cannot hold up a refund.
        self._in_flight = Counter[str]()

    async def deliver_due(self) -> None:
        for topic in self._topics:
            room = MAX_IN_FLIGHT - self._in_flight[topic]
            for item_id in await self._committer.db.read(outbox.due, topic, time.time(), room):
                if item_id not in self.tasks:
                    self._in_flight[topic] += 1
                    self.tasks[item_id] = asyncio.create_task(self._deliver(topic, item_id))

    async def renew_leases(self) -> None:
        if self.tasks:
            await self._committer.db.write(outbox.renew, list(self.tasks), self._committer.worker, self._lease_end())

    def _lease_end(self) -> float:
        return time.time() + self._committer.settings.timing.lease_s

    async def _deliver(self, topic: str, item_id: str) -> None:
        committer = self._committer
        try:
            if item := await committer.db.write(outbox.take, item_id, committer.worker, time.time(), self._lease_end()):
                await self._topics[topic](item)
                committer.outbox_waiting.set()
        except Exception:
            log.exception("a delivery failed, and will be tried again")
        finally:
            del self.tasks[item_id]
            self._in_flight[topic] -= 1
