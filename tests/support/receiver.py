"""Somebody else's server, which takes webhooks."""

import json

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.clients import until


class Receiver:
    async def __aenter__(self):
        self.status, self.requests = 200, []
        app = web.Application()
        app.router.add_post("/{path}", self.take)
        self.server = TestServer(app)
        await self.server.start_server()
        self.url = str(self.server.make_url("/hook"))
        return self

    async def __aexit__(self, *_):
        await self.server.close()

    async def take(self, request):
        self.requests.append((request.headers, await request.read()))
        return web.Response(status=self.status, headers={"Location": "/elsewhere"})

    def got(self, kind):
        bodies = (json.loads(body) for _, body in self.requests)
        return [body["data"] for body in bodies if body["type"] == kind]

    async def gets(self, kind, **fields):
        return (await until(lambda: [data for data in self.got(kind) if fields.items() <= data.items()]))[-1]
