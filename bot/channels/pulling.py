"""Running each channel's pulls on one worker at a time, under a lease."""

import asyncio
import contextlib
import logging
import time
from dataclasses import dataclass, field
from typing import Any

from bot.channels.adapter import Adapter, ChannelError
from bot.channels.calls import called
from bot.channels.inbox import ChannelInbox
from bot.channels.registry import Channels
from bot.refusal import Refusal
from bot.store import channels as stored

log = logging.getLogger(__name__)

# Mail servers lock an account that keeps giving a wrong password.
REST_AFTER_FAILURES_S = (1, 5, 15, 60, 300)


@dataclass(slots=True)
class _Puller:
    adapter: Adapter[Any]
    lease_until: float
    pulls_asked: int
    asked: asyncio.Event = field(default_factory=asyncio.Event)
    task: asyncio.Task[None] | None = None


class Pullers:
    def __init__(self, channels: Channels) -> None:
        self._channels = channels
        self._pullers: dict[str, _Puller] = {}

    async def keep_up(self) -> None:
        """Take up changed settings, take or renew leases, and pass on the pulls that were asked for."""
        for name, puller in list(self._pullers.items()):
            # Before any word with the store, which may be why the lease ran out.
            if puller.lease_until < time.time():
                await self._stop(name)
        await self._channels.refresh()
        pulling = {name: one for name, one in self._channels.running.items() if one.pull_every_s is not None}
        for name, puller in list(self._pullers.items()):
            if pulling.get(name) is not puller.adapter:
                await self._stop(name)
        for name, adapter in pulling.items():
            await self._hold(name, adapter)

    async def _hold(self, name: str, adapter: Adapter[Any]) -> None:
        committer, puller = self._channels.committer, self._pullers.get(name)
        row = self._channels.rows.get(name, stored.ChannelRow(name))
        now, lease_s = time.time(), committer.settings.timing.lease_s
        if puller and puller.pulls_asked != row.pulls_asked:
            puller.pulls_asked = row.pulls_asked
            puller.asked.set()
        is_fresh = puller and puller.lease_until > now + lease_s * 2 / 3
        is_anothers = not puller and row.lease_owner != committer.worker and row.lease_until > now
        if is_fresh or is_anothers:
            return
        if not await committer.db.write(stored.take_lease, name, committer.worker, now, now + lease_s):
            await self._stop(name)
        elif puller:
            puller.lease_until = now + lease_s
        else:
            puller = self._pullers[name] = _Puller(adapter, now + lease_s, row.pulls_asked)
            puller.task = asyncio.create_task(self._pull(puller))

    async def _pull(self, puller: _Puller) -> None:
        adapter, failures = puller.adapter, 0
        while True:
            puller.asked.clear()
            failures = 0 if await self._pull_once(adapter) else failures + 1
            rest_s = REST_AFTER_FAILURES_S[:failures][-1] if failures else adapter.pull_every_s
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(rest_s):
                    await puller.asked.wait()

    async def _pull_once(self, adapter: Adapter[Any]) -> bool:
        failure = None
        try:
            try:
                await called(adapter.name, adapter.pull(ChannelInbox(self._channels, adapter)), deadline_s=None)
            except ChannelError as error:
                failure = error
            await self._channels.report(adapter.name, "pull", failure)
        except Refusal as refusal:
            log.warning("the channel %s waits: %s", adapter.name, refusal.message)
            return False
        return failure is None

    async def _stop(self, name: str) -> None:
        if (puller := self._pullers.pop(name, None)) and puller.task:
            puller.task.cancel()
            await asyncio.gather(puller.task, return_exceptions=True)

    async def close(self) -> None:
        """Gives the leases up, so that another worker need not wait for them to lapse."""
        if held := list(self._pullers):
            await asyncio.gather(*map(self._stop, held))
            with contextlib.suppress(Refusal):
                await self._channels.committer.db.write(stored.free_leases, self._channels.committer.worker)
