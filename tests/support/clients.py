"""A customer and an agent on real sockets."""

import asyncio
import contextlib
import time
import uuid

import aiohttp
import socketio

# Generous, because only a failing test waits this long.
PATIENCE_S = 30


async def until(condition, seconds=PATIENCE_S):
    """The condition's first true value. It may be a plain or an async function."""
    began = time.monotonic()
    while True:
        found = condition()
        if found := await found if asyncio.iscoroutine(found) else found:
            return found
        waited = time.monotonic() - began
        assert waited < seconds, f"still not true after {seconds} s"
        # Asking without pause would keep a server too busy for its background work.
        await asyncio.sleep(min(0.02 + waited / 10, 0.3))


class Refused(Exception):
    def __init__(self, error):
        super().__init__(f"{error.get('code')}: {error.get('message')}")
        self.code = error.get("code")


async def refusal(awaitable):
    """The code with which a call or a connection is refused."""
    try:
        result = await awaitable
    except Refused as refused:
        return refused.code
    raise AssertionError(f"accepted: {result}")


class Client:
    namespace = ""

    def __init__(self, url):
        self.url = url
        self.token = None
        self.events = []
        self.io = None

    async def open(self, auth, headers=None, transports=("websocket",)):
        await self.close()
        self.events, errors = [], []
        self.io = socketio.AsyncClient(reconnection=False, handle_sigint=False)
        self.io.on("*", lambda name, data=None: self.events.append((name, data)), namespace=self.namespace)
        self.io.on("connect_error", errors.append, namespace=self.namespace)
        try:
            await self.io.connect(
                self.url,
                auth=auth,
                headers=headers or {},
                namespaces=[self.namespace],
                transports=list(transports),
                wait_timeout=PATIENCE_S,
            )
        except socketio.exceptions.ConnectionError as error:
            await self.close()
            raise Refused(errors[0] if errors and isinstance(errors[0], dict) else {"code": "no_link"}) from error

    @property
    def connected(self):
        return bool(self.io) and self.namespace in self.io.namespaces

    def got(self, name, **fields):
        """The payloads of that event so far, where they have these fields."""
        found = (data for event, data in self.events if event == name)
        return [data for data in found if all(data.get(key) == value for key, value in fields.items())]

    async def gets(self, name, **fields):
        """Waits for such an event, and returns the latest."""
        return (await until(lambda: self.got(name, **fields)))[-1]

    async def call(self, event, **payload):
        return await self.call_with(event, payload)

    async def call_with(self, event, payload):
        ack = await self.io.call(event, payload, namespace=self.namespace, timeout=PATIENCE_S)
        if not ack["ok"]:
            raise Refused(ack["error"])
        return ack

    async def http(self, method, path, **options):
        """JSON or bytes from a route under /api/v1, with this client's token."""
        headers = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        async with (
            aiohttp.ClientSession(headers=headers) as session,
            session.request(method, f"{self.url}/api/v1{path}", **options) as response,
        ):
            body = await response.json() if response.content_type == "application/json" else await response.read()
            if not response.ok:
                raise Refused(body["error"])
            return body

    async def close(self):
        if self.io:
            # A long-polling client would wait out its last poll.
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.io.disconnect(), 1)
            if self.io.eio.http:
                await self.io.eio.http.close()


class Customer(Client):
    namespace = "/chat"

    async def connect(self, headers=None, transports=("websocket",), **auth):
        """Called again, it comes back with its token, as a reloaded page does."""
        await self.open(({"token": self.token} if self.token else {}) | auth, headers, transports)
        session = await self.gets("session")
        self.session_id, self.token = session["session_id"], session["token"]
        if not auth.keys() & {"after", "tail"}:
            await until(lambda: len(self.messages) >= session["seq"])
        return self

    @property
    def messages(self):
        return sorted({message["seq"]: message for message in self.got("message")}.values(), key=lambda m: m["seq"])

    @property
    def status(self):
        return [data["status"] for name, data in self.events if name in ("session", "status", "head")][-1]

    async def send(self, text, client_id=None, **more):
        return (await self.call("send", client_id=client_id or uuid.uuid4().hex, text=text, **more))["seq"]

    async def ask(self, text, **more):
        """Sends, and returns every reply of the turn that covers it."""
        seq = await self.send(text, **more)
        await until(lambda: any(message.get("reply_to", 0) >= seq for message in self.messages))
        await self.settled()
        return [message for message in self.messages if message.get("reply_to", 0) >= seq]

    async def settled(self):
        """Returns once everything committed so far has arrived."""
        head = await self.call("sync", after=max((message["seq"] for message in self.messages), default=0))
        await until(lambda: not head["seq"] or (self.messages and self.messages[-1]["seq"] >= head["seq"]))

    async def sees(self, words="", **fields):
        """Waits for a message with these words and fields, and returns the latest."""
        return (await until(lambda: [m for m in self.got("message", **fields) if words in m["text"]]))[-1]

    async def press_button(self):
        await self.call("handoff", client_id=uuid.uuid4().hex)
        await until(lambda: self.status != "bot")


class Agent(Client):
    namespace = "/agent"

    async def log_in(self, name, password):
        self.name = name
        logged_in = await self.http("POST", "/login", json={"name": name, "password": password})
        self.token, self.id = logged_in["token"], logged_in["staff"]["id"]
        return self

    async def connect(self):
        await self.open({"token": self.token})
        await self.gets("snapshot")
        return self

    async def about(self, event, customer, **more):
        return await self.call(event, session_id=customer.session_id, **more)

    async def say(self, customer, text, **more):
        return await self.about("send", customer, **{"client_id": uuid.uuid4().hex, "text": text} | more)

    async def review_of(self, customer):
        """Waits for an open review of this customer's."""

        async def open_reviews():
            return [r for r in (await self.call("sync"))["reviews"] if r["session_id"] == customer.session_id]

        return (await until(open_reviews))[-1]

    async def decide(self, review, decision, note=""):
        ids = {"ticket_id": review["ticket_id"], "pause_id": review["pause_id"]}
        return await self.call("decide", **ids, decision=decision, note=note)
