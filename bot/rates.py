"""Rate limits by key. Workers share them through Redis, and each counts alone while Redis is away."""

import asyncio
import logging
import time

from limits import RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

from bot.refusal import Refusal
from bot.settings import Settings

log = logging.getLogger(__name__)

REDIS_TIMEOUT_S = 1
# After a failure, so that not every message waits out the timeout of a silent link.
ALONE_FOR_S = 10


class Rates:
    def __init__(self, settings: Settings) -> None:
        self._enabled = settings.limits.rate_enabled
        self._alone = FixedWindowRateLimiter(MemoryStorage())
        self._shared = None
        self._alone_until = 0.0
        if settings.redis_url:
            storage = RedisStorage(
                settings.redis_url.get_secret_value(),
                key_prefix="kefu",
                wrap_exceptions=True,
                socket_timeout=REDIS_TIMEOUT_S,
                socket_connect_timeout=REDIS_TIMEOUT_S,
            )
            self._shared = FixedWindowRateLimiter(storage)

    async def count(self, what: str, key: str, per_minute: int) -> None:
        if self._enabled and not await self._hit(RateLimitItemPerMinute(per_minute), what, key):
            raise Refusal("rate_limited", f"more than {per_minute} {what} a minute; wait a moment")

    async def _hit(self, limit: RateLimitItemPerMinute, what: str, key: str) -> bool:
        if self._shared and time.monotonic() >= self._alone_until:
            try:
                return await asyncio.to_thread(self._shared.hit, limit, what, key)
            except StorageError:
                self._alone_until = time.monotonic() + ALONE_FOR_S
                log.debug("Redis is away, so this worker counts alone")
        return self._alone.hit(limit, what, key)
