"""An HTTP server that plays an outside provider: a language model, or a shop's API."""

import asyncio
import contextlib
import inspect
import json
from dataclasses import dataclass

from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.llm.client import ChatModel
from bot.settings.llm import LlmSettings


@dataclass
class Call:
    method: str
    target: str
    headers: dict
    body: object


class Endpoint:
    """Gives its answers in turn, and then repeats the last.

    An answer is a status, a JSON value, or a function of the request that returns one of those or a response.
    """

    def __init__(self, *answers):
        self.answers = list(answers)
        self.calls = []

    async def __aenter__(self):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self.handle)
        self.server = TestServer(app)
        await self.server.start_server(shutdown_timeout=0.01)
        self.url = f"http://127.0.0.1:{self.server.port}"
        return self

    async def __aexit__(self, *_):
        await self.server.close()

    async def handle(self, request):
        body = await request.json() if request.can_read_body else None
        self.calls.append(Call(request.method, request.raw_path, dict(request.headers), body))
        answer = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        if callable(answer):
            answer = answer(request)
        if inspect.iscoroutine(answer):
            answer = await answer
        if isinstance(answer, web.StreamResponse):
            return answer
        return web.json_response({}, status=answer) if isinstance(answer, int) else web.json_response(answer)


async def hang(_):
    await asyncio.Event().wait()


def drop(request):
    request.transport.abort()
    return 500


def says(content, tokens=10, **more):
    text = json.dumps(content, ensure_ascii=False) if isinstance(content, dict) else content
    return {"choices": [{"message": {"role": "assistant", "content": text, **more}}], "usage": {"total_tokens": tokens}}


@contextlib.asynccontextmanager
async def model_that(*answers, load_image=None, **settings):
    """The real client, and the provider that it calls."""
    async with Endpoint(*answers) as provider:
        model = ChatModel(LlmSettings(base_url=f"{provider.url}/v1", **{"model": "test"} | settings), load_image)
        try:
            yield model, provider
        finally:
            await model.close()
