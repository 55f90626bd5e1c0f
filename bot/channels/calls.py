"""Calling an adapter, so that every way to fail is a `ChannelError`."""

import asyncio
import logging
import traceback
from collections.abc import Awaitable
from typing import TypeVar

from bot.channels.adapter import ChannelError
from bot.refusal import Refusal
from bot.wire.delivery import DeliveryReason

T = TypeVar("T")

log = logging.getLogger(__name__)

DEADLINE_S = 120


async def called(channel: str, call: Awaitable[T], deadline_s: float | None = DEADLINE_S) -> T:
    try:
        async with asyncio.timeout(deadline_s):
            return await call
    except (ChannelError, Refusal):
        raise
    except Exception as error:
        # Not its message, which may hold an address with a token in it.
        name, where = type(error).__name__, traceback.extract_tb(error.__traceback__)[-1]
        log.warning("the channel %s failed with %s, at %s:%s", channel, name, where.filename, where.lineno)
        raise ChannelError(DeliveryReason.UNREACHABLE, name) from None
