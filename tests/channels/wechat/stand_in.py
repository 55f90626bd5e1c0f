"""What the stand-ins for WeChat and WeCom share. It uses none of Kefu's code, and chains the cipher's blocks itself."""

import asyncio
import base64
import contextlib
import hashlib
import os
import struct
import time
import uuid
from collections import defaultdict
from dataclasses import dataclass
from urllib.parse import quote

from aiohttp import web
from aiohttp.test_utils import TestServer
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

from tests.support.clients import until

TOKEN, AES_KEY, SECRET = "callbacktoken", "Zk3vQ8mN1xT6bY0cR5wL9pD2hJ7sA4eG8uF1iO6nK3z", "0f" * 16
MB = 1 << 20
HOURS_48 = 48 * 3600


def sign(*parts):
    return hashlib.sha1("".join(sorted(parts)).encode()).hexdigest()


def encrypt(message, receiver, aes_key=AES_KEY):
    key, body = base64.b64decode(aes_key + "="), message.encode()
    plain = os.urandom(16) + struct.pack(">I", len(body)) + body + receiver.encode()
    missing = 32 - len(plain) % 32
    plain += bytes([missing] * missing)
    aes, blocks = Cipher(algorithms.AES(key), modes.ECB()).encryptor(), [key[:16]]
    for start in range(0, len(plain), 16):
        blocks.append(aes.update(bytes(a ^ b for a, b in zip(blocks[-1], plain[start : start + 16], strict=True))))
    return base64.b64encode(b"".join(blocks[1:])).decode()


def xml(fields):
    return "<xml>" + "".join(f"<{name}><![CDATA[{value}]]></{name}>\n" for name, value in fields.items()) + "</xml>"


def new_id():
    return uuid.uuid4().hex


class Errcode(Exception):
    pass


def require(condition, code, message):
    if not condition:
        raise Errcode(code, message)


@dataclass
class Medium:
    kind: str
    name: str
    content: bytes


class StandIn:
    """A subclass gives `account_id`, `routes`, `token_path`, `media_rules` and `check_token_request`."""

    stale_token_code = 40001

    def __init__(self):
        self.secret, self.token, self.tokens_issued = SECRET, new_id(), 0
        self.ip_allowed, self.verified = True, True
        self.callback_url = None
        self.media = {}
        # What each customer's phone shows: the bodies of the sends that were taken.
        self.shown = defaultdict(list)
        self.refusals = []
        # For a path: answers to give in place of the next ones.
        self.faults = defaultdict(list)
        self.stalls, self.stalled = {}, []

    async def __aenter__(self):
        app = web.Application(client_max_size=30 * MB)
        app.router.add_get("/videos/{id}", self.video)
        app.router.add_route("*", "/cgi-bin/{path:.*}", self.handle)
        self.server = TestServer(app)
        await self.server.start_server()
        self.url = str(self.server.make_url(""))
        return self

    async def __aexit__(self, *_):
        await self.server.close()

    @property
    def settings(self):
        return {"secret": SECRET, "token": TOKEN, "aes_key": AES_KEY, "api_base": self.url}

    async def handle(self, request):
        path = request.match_info["path"]
        if self.faults[path]:
            return self.faults[path].pop(0)
        await self.wait_if_stalled(path, "before")
        try:
            answer = await self.answer(path, request)
        except Errcode as error:
            self.refusals.append(error.args[0])
            label = "text/plain" if path == "media/get" else "application/json"
            return web.json_response({"errcode": error.args[0], "errmsg": error.args[1]}, content_type=label)
        await self.wait_if_stalled(path, "after")
        return web.json_response(answer) if isinstance(answer, dict) else answer

    async def answer(self, path, request):
        if path == self.token_path:
            await self.check_token_request(request)
            self.tokens_issued += 1
            return {"access_token": self.token, "expires_in": 7200}
        require("access_token" in request.query, 41001, "access_token missing")
        require(request.query["access_token"] == self.token, self.stale_token_code, "invalid access_token")
        if path in ("media/upload", "media/get"):
            return await (self.upload if path == "media/upload" else self.download)(request)
        require(path in self.routes, 40066, "invalid url")
        assert b"\\u" not in await request.read(), "the customer would see escapes"
        return {"errcode": 0, "errmsg": "ok"} | (self.routes[path](await request.json()) or {})

    @contextlib.contextmanager
    def stalling(self, path, moment, *, lost=False):
        """Calls wait "before" or "after" they take effect. Those that are `lost` never go on."""
        self.stalled.clear()
        self.stalls[path, moment] = (released := asyncio.Event(), lost)
        try:
            yield
        finally:
            del self.stalls[path, moment]
            released.set()

    async def wait_if_stalled(self, path, moment):
        if stall := self.stalls.get((path, moment)):
            self.stalled.append(path)
            await stall[0].wait()
            if stall[1]:
                raise web.HTTPBadGateway

    def keep(self, kind, content, name=""):
        self.media[media_id := new_id()] = Medium(kind, name, content)
        return media_id

    async def upload(self, request):
        kind, file = request.query["type"], (await request.post()).get("media")
        require(kind in self.media_rules, 40004, "invalid media type")
        require(isinstance(file, web.FileField) and request.content_length, 41005, "media data missing")
        most, formats = self.media_rules[kind]
        with file.file:
            content = file.file.read()
        require(len(content) <= most, 40006, "invalid media size")
        mark = (formats or {}).get(file.filename.rpartition(".")[2])
        require(not formats or (mark and mark in content[:12]), 40005, "invalid file type")
        return {"thumb_media_id" if kind == "thumb" else "media_id": self.keep(kind, content, file.filename)}

    async def download(self, request):
        require(medium := self.media.get(request.query["media_id"]), 40007, "invalid media_id")
        name = quote(medium.name or request.query["media_id"])
        disposition = f"attachment; filename*=utf-8''{name}; filename=\"{name}\""
        return web.Response(body=medium.content, headers={"Content-Disposition": disposition})

    async def video(self, request):
        return web.Response(body=self.media[request.match_info["id"]].content, content_type="video/mp4")

    def require_medium(self, media_id, kind):
        require(media_id in self.media and self.media[media_id].kind == kind, 40007, "invalid media_id")

    def sealed(self, message, *, token=TOKEN, aes_key=AES_KEY, receiver=None, age_s=0):
        """The query and the ciphertext of a callback."""
        ciphertext = encrypt(message, receiver or self.account_id, aes_key)
        stamp, nonce = str(int(time.time() - age_s)), new_id()[:10]
        return {"timestamp": stamp, "nonce": nonce, "msg_signature": sign(token, stamp, nonce, ciphertext)}, ciphertext


class Phone:
    """One customer's chat. A subclass gives `say`, `send_file` and `click`."""

    def __init__(self, service):
        self.service, self.id = service, f"o{new_id()[:27]}"

    @property
    def shown(self):
        return self.service.shown[self.id]

    @property
    def texts(self):
        return [text_of(body) for body in self.shown]

    def times(self, words):
        return "\n".join(self.texts).count(words)

    async def sees(self, words):
        return (await until(lambda: [body for body in self.shown if words in text_of(body)]))[-1]

    async def gets(self, kind):
        body = (await until(lambda: [body for body in self.shown if body["msgtype"] == kind]))[-1]
        return self.service.media[body[kind]["media_id"]]

    async def ask(self, words):
        """Says it, and returns the next send."""
        before = len(self.shown)
        await self.say(words)
        return (await until(lambda: self.shown[before:]))[0]

    async def pick(self, body, words):
        """Clicks the option with these words, or types its number where there is no menu."""
        if body["msgtype"] == "msgmenu":
            await self.click(next(option for option in options_of(body) if words in option["content"]))
        else:
            await self.say(next(line[0] for line in text_of(body).splitlines() if line[:1].isdigit() and words in line))


def options_of(body):
    return [item.get("click", item) for item in body["msgmenu"]["list"]]


def text_of(body):
    if body["msgtype"] == "msgmenu":
        return "\n".join([body["msgmenu"]["head_content"], *(option["content"] for option in options_of(body))])
    return body["text"]["content"] if body["msgtype"] == "text" else ""
