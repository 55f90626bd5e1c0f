"""Keeping background work out of the chats' way, and to one worker."""

import asyncio
import time

from bot.store import shared_state
from bot.store.database import Database

# The share of the time that background work may take: on a quiet worker, and however busy it is.
MOST, LEAST = 0.5, 0.01
# The share of a core that counts as busy. It is low because a worker may have only part of a core.
BUSY = 0.25
LEASE_S = 10
_SHORTEST_NAP_S, _LONGEST_NAP_S = 0.01, 0.25
# A first batch loads much, and a hundred times that would keep the reports empty for a minute.
_LONGEST_REST_S = 4


async def rest_after(worked_s: float) -> None:
    """The busier the process is meanwhile, the longer this takes. Turns that only wait for a model do not count."""
    until = time.perf_counter() + max(worked_s, _LONGEST_REST_S)
    while worked_s > 0 and time.perf_counter() < until:
        began, used = time.perf_counter(), time.process_time()
        await asyncio.sleep(min(max(worked_s, _SHORTEST_NAP_S), _LONGEST_NAP_S))
        slept = time.perf_counter() - began
        load = (time.process_time() - used) / slept
        share = max(MOST * (1 - load / BUSY), LEAST)
        worked_s -= slept * share / (1 - share)


class Lease:
    """It only saves workers from doing the same work twice: every write checks for itself."""

    def __init__(self, db: Database, name: str, worker: str) -> None:
        self._db, self._name, self._worker = db, name, worker
        self._until = 0.0

    async def held(self) -> bool:
        now = time.time()
        if self._until - now < LEASE_S / 2:
            if not await self._db.write(shared_state.take_lease, self._name, self._worker, now, now + LEASE_S):
                return False
            self._until = now + LEASE_S
        return True
