"""Passing events to the other workers through Redis.

Local clients are served first and directly, so an outage delays only other workers' hints, which the `head` event
and the console's `sync` then make up for.
"""

import asyncio
import contextlib
import json
import logging
import secrets
import time

from redis.asyncio import Redis
from redis.asyncio.client import PubSub
from redis.exceptions import RedisError

from bot.events import Event
from bot.events.rooms import Rooms

log = logging.getLogger(__name__)

RETRY_S = 1
TIMEOUT_S = 5
QUIET_S = 5
MAX_WAITING = 10_000


class Relay:
    def __init__(self, url: str, rooms: Rooms) -> None:
        self._redis = Redis.from_url(
            url, socket_timeout=TIMEOUT_S, socket_connect_timeout=TIMEOUT_S, health_check_interval=TIMEOUT_S
        )
        # Channels ignore the database's number, and two shops may share a Redis by number.
        self._channel = f"kefu:{self._redis.connection_pool.connection_kwargs.get('db', 0)}:events"
        self._rooms = rooms
        self._sender = secrets.token_hex(6)
        self._waiting: asyncio.Queue[Event] = asyncio.Queue(MAX_WAITING)
        self.listening = asyncio.Event()

    def publish(self, events: list[Event]) -> None:
        self._rooms.deliver(events)
        with contextlib.suppress(asyncio.QueueFull):
            for event in events:
                self._waiting.put_nowait(event)

    async def run(self) -> None:
        try:
            await asyncio.gather(self._send(), self._listen())
        finally:
            await self._redis.aclose()

    async def flushed(self) -> None:
        await self._waiting.join()

    async def _send(self) -> None:
        while True:
            events = [await self._waiting.get()]
            events += [self._waiting.get_nowait() for _ in range(self._waiting.qsize())]
            batch = [(event.name, event.rooms, event.json()) for event in events]
            with contextlib.suppress(RedisError, OSError):
                await self._redis.publish(self._channel, self._sender + json.dumps(batch))
            for _ in events:
                self._waiting.task_done()

    async def _listen(self) -> None:
        warned = False
        while True:
            try:
                async with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
                    await subscription.subscribe(self._channel)
                    self.listening.set()
                    warned = False
                    await self._follow(subscription)
            except (RedisError, OSError) as error:
                if not warned:
                    log.warning("Redis is away, so other workers' events come late: %s", error)
                warned = True
                await asyncio.sleep(RETRY_S)

    async def _follow(self, subscription: PubSub) -> None:
        """A firewall drops a link without a word, and the client's own health check never waits for its answer."""
        heard_at, probed = time.monotonic(), False
        while True:
            if message := await subscription.get_message(timeout=RETRY_S):
                self._receive(message["data"].decode())
                heard_at, probed = time.monotonic(), False
            elif probed and time.monotonic() > heard_at + QUIET_S + TIMEOUT_S:
                raise TimeoutError("the link has gone silent")
            elif not probed and time.monotonic() > heard_at + QUIET_S:
                # An empty batch, which a living subscription hears like any other.
                await self._redis.publish(self._channel, f"{self._sender}[]")
                probed = True

    def _receive(self, data: str) -> None:
        if not data.startswith(self._sender):
            for name, rooms, body in json.loads(data[len(self._sender) :]):
                self._rooms.deliver_encoded(name, rooms, body)
