"""This worker's clients, by room.

Delivery puts one encoded packet on each socket's own queue and never waits. So events keep the order of their
commits, and a client that does not read cannot hold up the others.
"""

import asyncio
import json
import logging
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import socketio
from engineio.packet import MESSAGE, Packet
from socketio.packet import EVENT

from bot.events import DISCONNECT, Event
from bot.wire.base import Payload

log = logging.getLogger(__name__)

DRAIN_TIMEOUT_S = 30


@dataclass(slots=True, eq=False)
class Client:
    sid: str
    namespace: str
    # Engine.IO's socket, and the HTTP request that opened it.
    link: Any
    request: Any
    # The conversation or the account that its token opens, and that token's digest.
    subject: str = ""
    digest: str = ""
    customer_id: str | None = None
    rooms: set[str] = field(default_factory=set)
    in_flight: int = 0
    # While a fresh state is being read for it, live events wait here, so that they cannot be overtaken by it.
    holds: int = 0
    held: list[Packet] = field(default_factory=list)
    watching: str | None = None
    # The place in the queue that it was last told, and when its last `status` event came.
    place: int | None = None
    moved_at: float = 0
    typed_at: float = 0


class Rooms:
    def __init__(self, sio: socketio.AsyncServer, unread_limit: int) -> None:
        self._sio = sio
        self._unread_limit = unread_limit
        self._members: dict[str, set[Client]] = {}

    def members(self, room: str) -> list[Client]:
        return list(self._members.get(room, ()))

    def join(self, client: Client, *rooms: str) -> None:
        for room in rooms:
            self._members.setdefault(room, set()).add(client)
            client.rooms.add(room)

    def leave(self, client: Client, *rooms: str) -> None:
        for room in client.rooms.intersection(rooms):
            client.rooms.remove(room)
            self._members[room].remove(client)
            if not self._members[room]:
                del self._members[room]

    def deliver(self, events: Iterable[Event]) -> None:
        for event in events:
            if clients := {client for room in event.rooms for client in self._members.get(room, ())}:
                self._deliver_to(clients, event.name, event.json())

    def deliver_encoded(self, name: str, rooms: Iterable[str], body: str) -> None:
        if clients := {client for room in rooms for client in self._members.get(room, ())}:
            self._deliver_to(clients, name, body)

    def send(self, client: Client, name: str, payload: Payload) -> None:
        """To one client, ahead of whatever is held for it."""
        client.link.queue.put_nowait(_packet(client.namespace, name, payload.model_dump_json(exclude_none=True)))

    def hold(self, client: Client) -> None:
        client.holds += 1

    def let_through(self, client: Client) -> None:
        client.holds -= 1
        if not client.holds:
            for packet in client.held:
                client.link.queue.put_nowait(packet)
            client.held.clear()

    def drop_if_slow(self, client: Client) -> bool:
        slow: bool = client.link.queue.qsize() + len(client.held) > self._unread_limit
        if slow:
            self._drop(client)
        return slow

    async def drained(self, client: Client) -> bool:
        try:
            await asyncio.wait_for(client.link.queue.join(), DRAIN_TIMEOUT_S)
        except TimeoutError:
            self._drop(client)
        return bool(client.rooms)

    def _drop(self, client: Client) -> None:
        """It loses nothing: it catches up from the log when it connects again."""
        if client.rooms:
            log.warning("dropped a %s client that does not read its events", client.namespace)
        self.leave(client, *client.rooms)
        client.held.clear()
        if transport := client.request.transport:
            transport.abort()
        self._sio.start_background_task(client.link.close, wait=False, abort=True)

    def _deliver_to(self, clients: set[Client], name: str, body: str) -> None:
        packets = {namespace: _packet(namespace, name, body) for namespace in {one.namespace for one in clients}}
        for client in clients:
            if name == "status":
                client.place, client.moved_at = json.loads(body).get("position"), time.monotonic()
            if name == DISCONNECT:
                self.leave(client, *client.rooms)
                self._sio.start_background_task(self._sio.disconnect, client.sid, client.namespace)
            elif self.drop_if_slow(client):
                continue
            elif client.holds:
                client.held.append(packets[client.namespace])
            else:
                client.link.queue.put_nowait(packets[client.namespace])


def _packet(namespace: str, name: str, body: str) -> Packet:
    return Packet(MESSAGE, f'{EVENT}{namespace},["{name}",{body}]')
