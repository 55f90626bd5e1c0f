"""WeChat, for an Official Account or a Mini Program."""

import itertools
import json
import time

import aiohttp
from aiohttp import web

from tests.channels.wechat.stand_in import HOURS_48, MB, TOKEN, Phone, StandIn, require, sign, xml

PICTURES = {"jpg": b"\xff\xd8", "jpeg": b"\xff\xd8", "png": b"PNG", "gif": b"GIF"}
MESSAGE_IDS = itertools.count(2**63 + 1)


class WeChat(StandIn):
    token_path, send_path = "stable_token", "message/custom/send"

    def __init__(self):
        super().__init__()
        self.routes = {"message/custom/send": self.send}
        # For each user and each kind of occasion: the sends that are left, and until when.
        self.allowances = {}

    @property
    def settings(self):
        return super().settings | {"app_id": self.account_id}

    def phone(self):
        return WeChatPhone(self)

    async def check_token_request(self, request):
        require(request.method == "POST", 43002, "require POST method")
        body = await request.json()
        require(body["grant_type"] == "client_credential", 40002, "invalid grant_type")
        require(body["appid"] == self.account_id, 40013, "invalid appid")
        require(self.ip_allowed, 40164, "invalid ip 203.0.113.7 ipv6 ::ffff:203.0.113.7, not in whitelist")
        require(body["secret"] == self.secret, 40125, "invalid appsecret")

    async def download(self, request):
        medium = self.media.get(media_id := request.query["media_id"])
        if medium and medium.kind == "video":
            return web.json_response({"video_url": f"{self.url}/videos/{media_id}"}, content_type="text/plain")
        return await super().download(request)

    def send(self, body):
        require(self.verified, 48001, "api unauthorized")
        require((user := body["touser"]) in self.allowances, 40003, "invalid openid")
        require((kind := body["msgtype"]) in self.types, 40008, "invalid message type")
        content = body[kind]
        if kind == "text":
            require(content["content"], 44004, "empty content")
            require(len(content["content"].encode()) <= 2048, 45002, "content size out of limit")
        if kind in ("image", "video"):
            self.require_medium(content["media_id"], kind)
        if kind == "video":
            self.require_medium(content.get("thumb_media_id"), "thumb")
        running = [left for left in self.allowances[user].values() if left["until"] > time.time()]
        require(running, 45015, "response out of time limit or subscription is canceled")
        require(unspent := [left for left in running if left["sends"]], 45047, "out of response count limit")
        min(unspent, key=lambda left: left["until"])["sends"] -= 1
        self.shown[user].append(body)

    def allow(self, user, sends, seconds):
        self.allowances.setdefault(user, {})[seconds] = {"sends": sends, "until": time.time() + seconds}

    async def call(self, method, query, body=None):
        async with aiohttp.request(
            method, self.callback_url, params=query, data=body, timeout=aiohttp.ClientTimeout(total=5)
        ) as response:
            return response.status, await response.text()

    def signed(self, query, token=TOKEN):
        return query | {"signature": sign(token, query["timestamp"], query["nonce"])}

    async def check_address(self, echo, token=TOKEN):
        query = {"timestamp": str(int(time.time())), "nonce": "77", "echostr": echo}
        return await self.call("GET", self.signed(query, token))

    async def push(self, fields, *, beside=None, **sealing):
        """`beside` are the plain fields of compatible mode."""
        query, ciphertext = self.sealed(self.write(fields), **sealing)
        query = self.signed(query, sealing.get("token", TOKEN)) | {"encrypt_type": "aes"}
        body = self.write((beside or {}) | {"ToUserName": "gh_shop", "Encrypt": ciphertext})
        return await self.call("POST", query, body)

    async def push_plain(self, fields):
        query = self.signed({"timestamp": str(int(time.time())), "nonce": "77"})
        return await self.call("POST", query, self.write(fields))


class OfficialAccountStandIn(WeChat):
    channel, account_id = "wechat", "wx00000000000000a1"
    types = ("text", "image", "voice", "video", "msgmenu")
    media_rules = {"image": (2 * MB, PICTURES), "video": (10 * MB, {"mp4": b"ftyp"}), "thumb": (64 << 10, PICTURES)}
    entering = ({"Event": "subscribe"}, 3)
    write = staticmethod(xml)


class MiniProgramStandIn(WeChat):
    channel, account_id = "miniprogram", "wx00000000000000b2"
    types = ("text", "image", "link", "miniprogrampage")
    media_rules = {"image": (2 * MB, PICTURES)}
    entering = ({"Event": "user_enter_tempsession", "SessionFrom": "cart"}, 2)
    write = staticmethod(json.dumps)


class WeChatPhone(Phone):
    def fields(self, kind, **more):
        head = {"ToUserName": "gh_shop", "FromUserName": self.id, "CreateTime": int(time.time()), "MsgType": kind}
        return head | ({} if kind == "event" else {"MsgId": next(MESSAGE_IDS)}) | more

    async def push(self, fields, sends=5, seconds=HOURS_48):
        self.service.allow(self.id, sends, seconds)
        assert await self.service.push(fields) == (200, "success")

    async def say(self, words):
        await self.push(self.fields("text", Content=words))

    async def click(self, option):
        await self.push(self.fields("text", Content=option["content"], bizmsgmenuid=option["id"]), 3, 60)

    async def send_file(self, kind, content, **more):
        await self.push(self.fields(kind, MediaId=self.service.keep(kind, content), **more))

    async def enter(self):
        event, sends = self.service.entering
        await self.push(self.fields("event", **event), sends, 60)

    def let_window_close(self):
        self.service.allowances[self.id] = {}
