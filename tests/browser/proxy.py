"""A reverse proxy that serves Kefu at /support/, and can misbehave like a real network."""

import asyncio
import json
import re
from contextlib import asynccontextmanager, suppress

from aiohttp import ClientSession, WSServerHandshakeError, web
from aiohttp.test_utils import TestServer

PASSED = (
    "Host",
    "Origin",
    "Authorization",
    "Content-Type",
    "Range",
    "Access-Control-Request-Method",
    "Access-Control-Request-Headers",
)
HOP_BY_HOP = ("content-length", "content-encoding", "transfer-encoding", "connection")


class Proxy:
    def __init__(self, upstream, client):
        self.upstream, self.client = upstream, client
        self.url = ""
        self.down = False
        # Says of each frame on its way to a browser whether to lose it.
        self.loses = lambda frame: False
        # An error code to answer every `send` with, as a server in trouble would.
        self.refuses = None
        self.from_browsers, self.to_browsers, self.paths = [], [], []
        self.sockets = set()
        # The HTML of the site's own home page, on the same origin as Kefu.
        self.page = ""

    async def cut(self):
        self.down = True
        await asyncio.gather(*(socket.close() for socket in self.sockets))

    def mend(self):
        self.down = False

    async def home(self, _):
        return web.Response(text=self.page, content_type="text/html")

    async def handle(self, request):
        if self.down:
            raise web.HTTPBadGateway
        self.paths.append(request.match_info["path"])
        url = self.upstream + request.path_qs.removeprefix("/support")
        headers = {name: request.headers[name] for name in PASSED if name in request.headers}
        if request.headers.get("Upgrade") == "websocket":
            return await self._tunnel(request, url, headers)
        async with self.client.request(request.method, url, headers=headers, data=await request.read()) as answer:
            kept = {name: value for name, value in answer.headers.items() if name.lower() not in HOP_BY_HOP}
            return web.Response(status=answer.status, headers=kept, body=await answer.read())

    async def _tunnel(self, request, url, headers):
        try:
            server = await self.client.ws_connect(url, headers=headers)
        except WSServerHandshakeError as refusal:
            return web.Response(status=refusal.status)
        browser = web.WebSocketResponse()
        await browser.prepare(request)
        self.sockets.add(browser)
        try:
            await asyncio.gather(self._upwards(browser, server), self._downwards(server, browser))
        finally:
            self.sockets.discard(browser)
        return browser

    async def _upwards(self, browser, server):
        with suppress(ConnectionError):
            async for frame in browser:
                self.from_browsers.append(frame.data)
                if self.refuses and (call := re.match(r'42(/chat,\d+)\["send"', frame.data)):
                    refusal = {"ok": False, "error": {"code": self.refuses, "message": ""}}
                    await browser.send_str(f"43{call[1]}{json.dumps([refusal])}")
                else:
                    await server.send_str(frame.data)
        await server.close()

    async def _downwards(self, server, browser):
        with suppress(ConnectionError):
            async for frame in server:
                self.to_browsers.append(frame.data)
                if not self.loses(frame.data):
                    await browser.send_str(frame.data)
        await browser.close()


@asynccontextmanager
async def proxy_to(upstream):
    async with ClientSession() as client:
        proxy = Proxy(upstream, client)
        app = web.Application(client_max_size=50_000_000)
        app.router.add_get("/", proxy.home)
        app.router.add_route("*", "/support/{path:.*}", proxy.handle)
        listening = TestServer(app)
        # The page is still open, and a request that it begins during the shutdown would hold that up for a minute.
        await listening.start_server(shutdown_timeout=1)
        async with listening:
            proxy.url = str(listening.make_url("/support"))
            yield proxy
            await proxy.cut()
