import asyncio
import contextlib

import pytest

from bot import rates
from bot.events import Event, relay
from bot.events.relay import Relay
from bot.rates import Rates
from bot.settings import Settings
from tests.support.clients import until
from tests.support.services import Redis


class Firewall:
    """Passes connections on to Redis. Those that it has forgotten stay open, and carry nothing."""

    def __init__(self, port):
        self.port, self.passes_new, self.known, self.connections = port, True, set(), 0

    async def connect(self, reader, writer):
        self.connections += 1
        if self.passes_new:
            self.known.add(writer)
        from_redis, to_redis = await asyncio.open_connection("127.0.0.1", self.port)

        async def carry(source, target):
            with contextlib.closing(target), contextlib.suppress(OSError):
                while data := await source.read(65536):
                    if writer in self.known:
                        target.write(data)

        await asyncio.gather(carry(reader, to_redis), carry(from_redis, writer))


class Rooms:
    def __init__(self):
        self.relayed = []

    def deliver(self, events):
        pass

    def deliver_encoded(self, name, rooms, body):
        self.relayed.append(name)


@pytest.fixture
async def firewall():
    with Redis() as redis:
        wall = Firewall(redis.port)
        async with await asyncio.start_server(wall.connect, "127.0.0.1") as server:
            wall.url, wall.direct = f"redis://127.0.0.1:{server.sockets[0].getsockname()[1]}", redis.url
            yield wall
            redis.stop()


async def test_a_link_that_goes_silent_is_noticed_and_made_again(firewall, monkeypatch, caplog):
    for name, seconds in {"RETRY_S": 0.05, "QUIET_S": 0.1, "TIMEOUT_S": 0.5}.items():
        monkeypatch.setattr(relay, name, seconds)
    behind, other = Relay(firewall.url, rooms := Rooms()), Relay(firewall.direct, Rooms())
    running = asyncio.gather(behind.run(), other.run())
    try:
        await behind.listening.wait()
        firewall.known.clear()
        await until(lambda: "Redis is away" in caplog.text)

        def arrives():
            other.publish([Event("hello", ("room",))])
            return rooms.relayed

        await until(arrives)
        assert set(rooms.relayed) == {"hello"}
    finally:
        running.cancel()
        await asyncio.gather(running, return_exceptions=True)


async def test_only_one_message_waits_for_a_silent_rate_counter(firewall, monkeypatch, tmp_path):
    monkeypatch.setattr(rates, "REDIS_TIMEOUT_S", 0.1)
    firewall.passes_new = False
    counter = Rates(Settings(data=tmp_path, redis_url=firewall.url))
    await counter.count("messages", "one", 10)
    tried = firewall.connections
    await counter.count("messages", "two", 10)
    assert firewall.connections == tried > 0
