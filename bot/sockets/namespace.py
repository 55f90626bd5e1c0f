"""What both namespaces share: validated input, acknowledgements, limits and error codes."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from typing import Any, ClassVar

import socketio

from bot.context import AppContext
from bot.events.rooms import Client
from bot.faults import as_error, parsed
from bot.refusal import Refusal
from bot.sockets.packets import MALFORMED
from bot.wire.base import Payload

Greeting = Callable[[], Awaitable[None]]


class Namespace(ABC):
    """An event `x` of `events` is handled by the method `on_x(client, payload)`."""

    path: ClassVar[str]
    events: ClassVar[dict[str, tuple[type[Payload], type[Payload]]]]

    def __init__(self, context: AppContext, sio: socketio.AsyncServer) -> None:
        self.context = context
        self.clients: dict[str, Client] = {}
        self._sio = sio
        context.metrics.sockets.labels(context.committer.worker, self.path).set_function(self.clients.__len__)
        sio.on("connect", self._connect, namespace=self.path)
        sio.on("disconnect", self._disconnect, namespace=self.path)
        sio.on("*", self._dispatch, namespace=self.path)

    @abstractmethod
    async def admit(self, client: Client, auth: object) -> Greeting:
        """Refuse, or join the client's rooms and return what sends its first state. Live events wait for that."""

    async def left(self, client: Client) -> None:  # noqa: B027
        """After its socket has gone."""

    async def _connect(self, sid: str, environ: Any = None, auth: object = None) -> None:
        if sid in self.clients:
            # An admitted client has sent an event named "connect".
            return
        sio = self._sio
        link = sio.eio.sockets[sio.manager.eio_sid_from_sid(sid, self.path)]
        client = Client(sid, self.path, link, environ["aiohttp.request"], holds=1)
        try:
            self.context.check_running()
            greeting = await self.admit(client, auth)
        except Exception as error:
            self.context.rooms.leave(client, *client.rooms)
            body = as_error(error).model_dump(exclude_none=True)
            refused = socketio.exceptions.ConnectionRefusedError()
            # Python clients see the whole object, and JavaScript clients only its `data`.
            refused.error_args = {**body, "data": body}
            raise refused from None
        self.clients[sid] = client
        # A task, so that it runs once the client has been told that it is connected.
        sio.start_background_task(self._greet, client, greeting)

    async def _greet(self, client: Client, greeting: Greeting) -> None:
        try:
            await greeting()
        except Exception as error:
            as_error(error)
            await client.link.close(wait=False)
        finally:
            self.context.rooms.let_through(client)

    async def _disconnect(self, sid: str, *_reason: object) -> None:
        if client := self.clients.pop(sid, None):
            self.context.rooms.leave(client, *client.rooms)
            await self.left(client)

    async def _dispatch(self, event: object, sid: str, data: object = None, *_more: object) -> dict[str, Any]:
        try:
            result = await self._handle(event, self.clients.get(sid), data)
        except Exception as error:
            return {"ok": False, "error": as_error(error).model_dump(exclude_none=True)}
        return {"ok": True, **result.model_dump(mode="json", exclude_none=True)} if result else {"ok": True}

    async def _handle(self, event: object, client: Client | None, data: object) -> Payload | None:
        if client is None or not client.rooms or self.context.rooms.drop_if_slow(client):
            raise Refusal("bad_token", "this socket is no longer signed in")
        if event == MALFORMED:
            raise Refusal("invalid", "the event is not JSON in Unicode, or is nested more than 200 deep")
        if not isinstance(event, str) or event not in self.events:
            raise Refusal("unknown_event", f"the events are {', '.join(self.events)}")
        if client.in_flight >= self.context.settings.limits.events_per_socket:
            raise Refusal("overloaded", "too many events at once; wait for their acknowledgements")
        payload = parsed(self.events[event][0], data)
        client.in_flight += 1
        try:
            result: Payload | None = await getattr(self, f"on_{event}")(client, payload)
            return result
        finally:
            client.in_flight -= 1
