"""A language-model provider that answers only when the test lets it, to hold a turn open."""

import asyncio
import json

from aiohttp import web

from tests.support.server import free_port

# No FAQ entry is sure to answer this, so its turn asks the model.
UNCLEAR = "那个寄回去的话钱的事儿是怎么弄的呢"


class SlowProvider:
    async def __aenter__(self):
        self.asked, self.may_answer, port = asyncio.Event(), asyncio.Event(), free_port()
        self.env = {
            "KEFU_LLM__BASE_URL": f"http://127.0.0.1:{port}/v1",
            "KEFU_LLM__MODEL": "slow",
            "KEFU_LLM__TIMEOUT_S": "60",
        }
        app = web.Application()
        app.router.add_post("/v1/chat/completions", self.complete)
        self.runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self.runner.setup()
        await web.TCPSite(self.runner, "127.0.0.1", port).start()
        return self

    async def __aexit__(self, *_):
        await self.runner.cleanup()

    def hold(self):
        self.asked.clear()
        self.may_answer.clear()

    async def complete(self, _):
        self.asked.set()
        await self.may_answer.wait()
        content = json.dumps({"intent": "consult", "confidence": 0.9, "reply": "", "need_human": False})
        choice = {"index": 0, "message": {"role": "assistant", "content": content}, "finish_reason": "stop"}
        return web.json_response(
            {"id": "1", "created": 1, "model": "slow", "object": "chat.completion", "choices": [choice]}
        )
