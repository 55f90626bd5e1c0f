"""Load on real WebSockets. It speaks Socket.IO's frames itself, so that the client takes little of the CPU."""

import asyncio
import contextlib
import itertools
import json
import statistics
import time
from collections import Counter
from dataclasses import dataclass, field

import aiohttp


class Link:
    namespace = "/chat,"
    first_event = None

    async def open(self, http, url):
        self.socket = await http.ws_connect(f"{url}/socket.io/?EIO=4&transport=websocket")
        await self.socket.receive()
        await self.socket.send_str(f"40{self.namespace}")
        await self.socket.receive()
        self.ids = itertools.count(1)
        if self.first_event:
            await self.event(self.first_event)
        return self

    async def emit(self, name, payload):
        await self.socket.send_str(f"42{self.namespace}{next(self.ids)}{json.dumps([name, payload])}")

    async def event(self, name):
        while True:
            frame = await self.socket.receive_str()
            if frame == "2":
                await self.socket.send_str("3")
            elif frame.startswith(f'42{self.namespace}["{name}"'):
                return json.loads(frame[frame.index("[") :])[1]
            else:
                assert '"ok":false' not in frame, frame

    async def idle(self):
        with contextlib.suppress(TypeError):
            await self.event("never")


class EchoLink(Link):
    async def turn(self, text):
        await self.socket.send_str(f'42{self.namespace}["send",{json.dumps({"text": text})}]')
        await self.event("message")
        return "echo"


class KefuLink(Link):
    first_event = "session"

    async def turn(self, text):
        client_id = str(next(self.ids))
        await self.emit("send", {"client_id": client_id, "text": text})
        while (asked := await self.event("message")).get("client_id") != client_id:
            pass
        while (reply := await self.event("message")).get("reply_to") != asked["seq"]:
            pass
        if reply["kind"] == "handoff":
            await self.emit("leave_queue", {"client_id": client_id})
        return reply["kind"]


class RasaLink(Link):
    namespace = ""

    async def turn(self, text):
        await self.socket.send_str("42" + json.dumps(["user_uttered", {"message": text}]))
        await self.event("bot_uttered")
        return "answer"


@dataclass
class Measured:
    seconds: float = 0
    latencies: list = field(default_factory=list)
    kinds: Counter = field(default_factory=Counter)

    @property
    def rate(self):
        return len(self.latencies) / self.seconds

    @property
    def p95_ms(self):
        return 1000 * statistics.quantiles(self.latencies, n=20)[-1]


def session():
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout())


async def talk(links, questions, seconds, rate=None):
    """Each link asks as soon as it is answered. With a rate, they take turns on a fixed schedule instead, and a
    turn's time counts from when it was due."""
    measured, start = Measured(), time.perf_counter()

    async def converse(place, link):
        for turn in itertools.count():
            due = start + (turn * len(links) + place) / rate if rate else time.perf_counter()
            if max(due, time.perf_counter()) > start + seconds:
                return
            if rate:
                await asyncio.sleep(due - time.perf_counter())
            kind = await link.turn(next(questions))
            measured.latencies.append(time.perf_counter() - due)
            measured.kinds[kind] += 1

    await asyncio.gather(*itertools.starmap(converse, enumerate(links)))
    measured.seconds = time.perf_counter() - start
    return measured
