"""The adapters that this worker runs. They follow the store, so a change on the page needs no restart."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from bot.channels import setup
from bot.channels.adapter import Adapter, ChannelError
from bot.channels.adapters import ADAPTERS
from bot.channels.calls import called
from bot.channels.plain_text import storable
from bot.dialogue.greeting import opening_greeting
from bot.refusal import Refusal
from bot.store import channels
from bot.store.channels import ChannelRow
from bot.turns.committer import Committer
from bot.wire.channels import ChannelActivity, ChannelFault
from graph.values import Language
from kb.where import Location

log = logging.getLogger(__name__)

_DETAIL_CHARS = 500
# Anyone can call a callback, so a fault that goes on is not written down each time.
_REPORT_EVERY_S = 60

# Of the suggested questions, those that may be shown at a location.
Starters = Callable[[Sequence[str], Location], list[str]]
# What a chat opens with at a location.
Opening = Callable[[Language, Location], str]


class _Made(NamedTuple):
    values: Mapping[str, object]
    # None where a saved set-up is no longer valid.
    adapter: Adapter[Any] | None


class Channels:
    def __init__(
        self, committer: Committer, starters: Starters = lambda texts, _: list(texts), greeting: Opening | None = None
    ) -> None:
        setup.check_settings(committer.settings)
        self.committer = committer
        self.starters = starters
        self.greeting = greeting or (lambda language, _: opening_greeting(committer.settings, language))
        self.rows: dict[str, ChannelRow] = {}
        # Set when a pull is asked for on this worker, or its adapters change.
        self.changed = asyncio.Event()
        self._made: dict[str, _Made] = {}
        self._refreshing = asyncio.Lock()

    @property
    def running(self) -> dict[str, Adapter[Any]]:
        return {name: made.adapter for name, made in self._made.items() if made.adapter}

    @property
    def mail_channel(self) -> str | None:
        return next((name for name, adapter in self.running.items() if adapter.mails), None)

    async def adapter(self, name: str) -> Adapter[Any] | None:
        """It may have been set up on another worker a moment ago."""
        if name not in self._made:
            await self.refresh()
        return self.running.get(name)

    async def refresh(self) -> None:
        async with self._refreshing:
            self.rows = await self.committer.db.read(channels.every)
            for adapter_type in ADAPTERS:
                name, old = adapter_type.name, self._made.get(adapter_type.name)
                values = setup.values_of(name, self.committer.settings, self.rows.get(name))
                if values != (old.values if old else None):
                    self._made.pop(name, None)
                    if values:
                        self._made[name] = _Made(values, _made_from(name, values))
                    self.changed.set()
                    if old and old.adapter:
                        await old.adapter.close()

    async def test(self, name: str) -> None:
        """The result becomes the channel's last error, or clears it."""
        await self.refresh()
        if (adapter := self.running.get(setup.adapter_type(name).name)) is None:
            raise Refusal("conflict", "set this channel up first")
        try:
            await called(name, adapter.check())
        except ChannelError as error:
            await self._keep_fault(name, _fault("test", error))
        else:
            await self._keep_fault(name, None)

    async def mail_staff(self, address: str, subject: str, text: str) -> None:
        if (name := self.mail_channel) is None:
            raise Refusal("no_mailbox", "the email channel is not set up")
        try:
            await called(name, self.running[name].mail_staff(address, subject, text))
        except ChannelError as error:
            raise Refusal("mail_failed", error.detail or error.reason) from error

    async def report(self, name: str, during: ChannelActivity, error: ChannelError | None) -> None:
        """With None, this has worked, which clears an earlier fault of the same."""
        row = self.rows.get(name)
        last = ChannelFault.model_validate_json(row.error) if row and row.error else None
        if error is None:
            if last and last.during == during:
                await self._keep_fault(name, None)
            return
        fault = _fault(during, error)
        if not last or last.during != during or last.advice != fault.advice or last.at < fault.at - _REPORT_EVERY_S:
            log.warning("the channel %s failed in a %s: %s", name, during, fault.detail or fault.reason)
            await self._keep_fault(name, fault)

    async def _keep_fault(self, name: str, fault: ChannelFault | None) -> None:
        error = fault.model_dump_json(exclude_none=True) if fault else None
        self.rows[name] = self.rows.get(name, ChannelRow(name))._replace(error=error)
        await self.committer.db.write(lambda conn: channels.change(conn, name, error=error))

    async def close(self) -> None:
        await asyncio.gather(*(adapter.close() for adapter in self.running.values()))


def _made_from(name: str, values: Mapping[str, object]) -> Adapter[Any] | None:
    try:
        return setup.adapter_type(name)(setup.checked(name, values))
    except Refusal as refusal:
        log.error("the channel %s is off until it is set up again: %s", name, refusal.message)
        return None


def _fault(during: ChannelActivity, error: ChannelError) -> ChannelFault:
    advice = setup.wording(error.advice) if error.advice else None
    detail = storable(error.detail)[:_DETAIL_CHARS]
    return ChannelFault(reason=error.reason, detail=detail, advice=advice, during=during, at=time.time())
