"""A stand-in for a group robot of WeCom, DingTalk or Feishu, with its signature, limits and error codes."""

import base64
import hashlib
import hmac
import time

from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support.clients import until

# For kefu.toml, since the stand-in is on loopback.
ALLOW_LOOPBACK = '[webhooks]\nprivate_networks = ["127.0.0.1/32"]\n'
KEY = "693a91f6-0000-4bc4-97a0-0ec2aaaa5aaa"
PATHS = {
    "wecom": f"/cgi-bin/webhook/send?key={KEY}",
    "dingtalk": f"/robot/send?access_token={KEY}",
    "feishu": f"/open-apis/bot/v2/hook/{KEY}",
}
PER_MINUTE = {"wecom": 20, "dingtalk": 20, "feishu": 100}
MOST_BYTES = {"wecom": 2048, "dingtalk": 20_000, "feishu": 20_000}
ERRORS = {
    "wecom": {"key": (93000, "invalid webhook url"), "rate": (45009, "api freq out of limit")},
    "dingtalk": {
        "key": (300001, "token is not exist"),
        "sign": (310000, "sign not match"),
        "rate": (130101, "send too fast, exceed 20 times per minute"),
    },
    "feishu": {
        "key": (19001, "param invalid: incoming webhook access token invalid"),
        "sign": (19021, "sign match fail or timestamp is not within one hour from current time"),
        "rate": (11232, "frequency limited"),
    },
}


class Robot:
    """`POST /api/v1/alerts` takes its `setup`. `texts` is what the group has been shown."""

    def __init__(self, kind="wecom", secret=""):
        self.kind, self.secret = kind, secret
        self.texts, self.times, self.down = [], [], False

    async def __aenter__(self):
        app = web.Application()
        app.router.add_post("/{path:.*}", self.take)
        self.server = TestServer(app)
        await self.server.start_server()
        self.url = f"http://127.0.0.1:{self.server.port}{PATHS[self.kind]}"
        self.setup = {"name": self.kind, "kind": self.kind, "address": self.url, "secret": self.secret}
        return self

    async def __aexit__(self, *_):
        await self.server.close()

    @property
    def lines(self):
        return [line for text in self.texts for line in text.splitlines()]

    async def hears(self, *words):
        """Waits for a line with all these words."""
        return (await until(lambda: [line for line in self.lines if all(word in line for word in words)]))[-1]

    async def take(self, request):
        if self.down:
            return web.Response(status=502, text="<html>Bad Gateway</html>")
        body, feishu = await request.json(), self.kind == "feishu"
        assert body["msg_type" if feishu else "msgtype"] == "text"
        text = body["content"]["text"] if feishu else body["text"]["content"]
        assert len(text.encode()) <= MOST_BYTES[self.kind]
        code, words = ERRORS[self.kind].get(self.fault(request, body), (0, "ok"))
        if not code:
            self.texts.append(text)
            self.times.append(time.time())
        return web.json_response({"code": code, "msg": words} if feishu else {"errcode": code, "errmsg": words})

    def fault(self, request, body):
        if not request.raw_path.startswith(PATHS[self.kind]):
            return "key"
        if self.secret and not self.is_signed(body if self.kind == "feishu" else request.query):
            return "sign"
        return "rate" if sum(at > time.time() - 60 for at in self.times) >= PER_MINUTE[self.kind] else None

    def is_signed(self, given):
        stamp = given.get("timestamp", "0")
        both = f"{stamp}\n{self.secret}".encode()
        key, message, unit = (both, b"", 1) if self.kind == "feishu" else (self.secret.encode(), both, 1000)
        expected = base64.b64encode(hmac.new(key, message, hashlib.sha256).digest()).decode()
        return given.get("sign") == expected and abs(int(stamp) / unit - time.time()) < 3600
