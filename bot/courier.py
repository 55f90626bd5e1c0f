"""Delivering the outbox. A parcel whose worker died is taken again when its lease lapses."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from bot.committer import Committer
from bot.store import outbox
from bot.store.outbox import Parcel

log = logging.getLogger(__name__)

MAX_IN_FLIGHT = 64
# Removes or postpones the parcel itself, in the transaction that records the result.
Deliver = Callable[[Parcel], Awaitable[None]]


class Courier:
    def __init__(self, committer: Committer, topics: dict[str, Deliver]) -> None:
        self._committer = committer
        self._topics = topics
        self.tasks: dict[str, asyncio.Task[None]] = {}

    async def deliver_due(self) -> None:
        for parcel_id in await self._committer.db.read(outbox.due, time.time(), MAX_IN_FLIGHT - len(self.tasks)):
            if parcel_id not in self.tasks:
                self.tasks[parcel_id] = asyncio.create_task(self._deliver(parcel_id))

    async def renew_leases(self) -> None:
        if self.tasks:
            await self._committer.db.write(outbox.renew, list(self.tasks), self._committer.worker, self._lease_end())

    def _lease_end(self) -> float:
        return time.time() + self._committer.settings.timing.lease_s

    async def _deliver(self, parcel_id: str) -> None:
        committer = self._committer
        try:
            if parcel := await committer.db.write(
                outbox.take, parcel_id, committer.worker, time.time(), self._lease_end()
            ):
                await self._topics[parcel.topic](parcel)
        except Exception:
            log.exception("a delivery failed, and will be tried again")
        finally:
            del self.tasks[parcel_id]
