"""WeCom, for 微信客服."""

import re
import time
from collections import defaultdict

import aiohttp
from yarl import URL

from tests.channels.wechat.stand_in import HOURS_48, MB, Phone, StandIn, new_id, require, xml

ACCOUNT, SECOND_ACCOUNT = "wkShopFront", "wkAfterSales"
NEW, QUEUED, WITH_STAFF, ENDED = 0, 2, 3, 4


class WeComStandIn(StandIn):
    channel, account_id = "wechat_kf", "ww00000000000000c3"
    token_path, send_path, stale_token_code = "gettoken", "kf/send_msg", 40014
    media_rules = {
        "image": (2 * MB, {"jpg": b"\xff\xd8", "jpeg": b"\xff\xd8", "png": b"PNG"}),
        "video": (10 * MB, {"mp4": b"ftyp"}),
        "file": (20 * MB, None),
    }

    def __init__(self):
        super().__init__()
        self.routes = {
            "kf/account/list": self.list_accounts,
            "kf/sync_msg": self.sync,
            "kf/send_msg": self.send,
            "kf/send_msg_on_event": self.send_on_event,
            "kf/service_state/get": lambda body: {"service_state": self.states[body["external_userid"]]},
        }
        self.app_allowed = True
        self.managed = {ACCOUNT: True, SECOND_ACCOUNT: True, "wkOfAnotherApp": False}
        # None stands for a message that the API itself sent, which takes a place and is never listed.
        self.logs = defaultdict(list)
        self.page_size = 3
        self.pull_tokens, self.pulls = set(), []
        self.states = defaultdict(int)
        self.allowances, self.welcome_codes, self.msgids = {}, {}, set()
        # For a customer: the `fail_type`s that their next sends meet after errcode 0.
        self.late_failures = defaultdict(list)

    @property
    def settings(self):
        return super().settings | {"corp_id": self.account_id}

    def phone(self, account=ACCOUNT):
        return KfPhone(self, account)

    async def check_token_request(self, request):
        require(request.query["corpid"] == self.account_id, 40013, "invalid corpid")
        require(request.query["corpsecret"] == self.secret, 40001, "invalid credential")

    async def answer(self, path, request):
        if path != self.token_path:
            require(self.ip_allowed, 60020, "not allow to access from your ip, from ip: 203.0.113.7")
            require(self.app_allowed, 48002, "api forbidden")
        return await super().answer(path, request)

    def list_accounts(self, body):
        require(1 <= body["limit"] <= 100, 40058, "invalid limit")
        accounts = [{"open_kfid": name, "manage_privilege": managed} for name, managed in self.managed.items()]
        return {"account_list": accounts[body["offset"] :][: body["limit"]]}

    def require_account(self, body):
        require(body.get("open_kfid") in self.managed, 95000, "invalid open_kfid")
        require(self.managed[body["open_kfid"]], 48007, "api forbidden for no kfid privilege")
        return body["open_kfid"]

    def sync(self, body):
        log = self.logs[self.require_account(body)]
        require("token" not in body or body["token"] in self.pull_tokens, 95007, "invalid msg token")
        self.pulls.append(body)
        start = int(body.get("cursor", "c0")[1:])
        end = min(start + self.page_size, len(log))
        listed = [item for item in log[start:end] if item and item["send_time"] > time.time() - 3 * 86400]
        return {"msg_list": listed, "next_cursor": f"c{end}", "has_more": int(end < len(log))}

    def send(self, body):
        account, customer = self.require_account(body), body["touser"]
        require(left := self.allowances.get((account, customer)), 95002, "send msg time limit")
        self.check_message(body, ("text", "msgmenu", "image", "video", "file"))
        require(self.states[customer] < QUEUED, 95018, "send msg session status invalid")
        require(left["until"] > time.time(), 95002, "send msg time limit")
        require(left["sends"], 95001, "send msg count limit")
        left["sends"] -= 1
        return self.take(account, customer, body)

    def send_on_event(self, body):
        account, customer, until = self.welcome_codes.pop(body["code"], (None, None, 0))
        require(until > time.time(), 95008, "invalid welcome code")
        self.check_message(body, ("text", "msgmenu"))
        return self.take(account, customer, body)

    def check_message(self, body, types):
        require(re.fullmatch(r"[0-9a-zA-Z_-]{1,32}", body["msgid"]), 40058, "invalid msgid")
        require(body["msgid"] not in self.msgids, 95033, "repeated msgid")
        require((kind := body["msgtype"]) in types, 40008, "invalid message type")
        content = body[kind]
        if kind == "text":
            sizes = [(content["content"], 2048)]
        elif kind == "msgmenu":
            require(len(content["list"]) <= 10, 40058, "too many items")
            clicks = [item[item["type"]] for item in content["list"]]
            sizes = [(content["head_content"], 1024), *((c["id"], 64) for c in clicks)]
            sizes += [(click["content"], 128) for click in clicks]
        else:
            return self.require_medium(content["media_id"], kind)
        return require(all(0 < len(text.encode()) <= most for text, most in sizes), 40058, "exceed max length")

    def take(self, account, customer, body):
        self.msgids.add(body["msgid"])
        self.logs[account].append(None)
        if self.late_failures[customer] or not self.verified:
            fail_type = self.late_failures[customer].pop(0) if self.verified else 8
            self.event(account, customer, "msg_send_fail", fail_msgid=body["msgid"], fail_type=fail_type)
        else:
            self.shown[customer].append(body)
        return {"msgid": body["msgid"]}

    def event(self, account, customer, kind, age_s=0, **more):
        event = {"event_type": kind, "open_kfid": account, "external_userid": customer} | more
        self.add(account, 4, "event", event, age_s)

    def add(self, account, origin, kind, content, age_s=0, **more):
        head = {"msgid": new_id(), "send_time": int(time.time() - age_s), "origin": origin, "msgtype": kind}
        self.logs[account].append(head | {kind: content} | more)

    async def notify(self, account=ACCOUNT, **sealing):
        self.pull_tokens.add(token := new_id())
        fields = {"ToUserName": self.account_id, "CreateTime": int(time.time()), "MsgType": "event"}
        fields |= {"Event": "kf_msg_or_event", "Token": token, "OpenKfId": account}
        query, ciphertext = self.sealed(xml(fields), **sealing)
        body = xml({"ToUserName": self.account_id, "Encrypt": ciphertext, "AgentID": ""})
        async with aiohttp.request(
            "POST", self.callback_url, params=query, data=body, timeout=aiohttp.ClientTimeout(total=5)
        ) as response:
            return response.status

    async def check_address(self, echo, **sealing):
        """The ciphertext has a plus, which is sent unescaped."""
        ciphertext = ""
        while "+" not in ciphertext:
            query, ciphertext = self.sealed(echo, **sealing)
        url = URL(f"{URL(self.callback_url).with_query(query)}&echostr={ciphertext}", encoded=True)
        async with aiohttp.request("GET", url) as response:
            return response.status, await response.text()


class KfPhone(Phone):
    def __init__(self, service, account):
        super().__init__(service)
        self.account = account

    def write(self, kind, content, age_s=0):
        """With no callback."""
        self.service.allowances[self.account, self.id] = {"sends": 5, "until": time.time() - age_s + HOURS_48}
        if self.service.states[self.id] == ENDED:
            self.service.states[self.id] = NEW
        self.service.add(self.account, 3, kind, content, age_s, open_kfid=self.account, external_userid=self.id)

    async def notify(self):
        assert await self.service.notify(self.account) == 200

    async def push(self, kind, content):
        self.write(kind, content)
        await self.notify()

    async def say(self, words):
        await self.push("text", {"content": words})

    async def click(self, option):
        await self.push("text", {"content": option["content"], "menu_id": option["id"]})

    async def send_file(self, kind, content, name=""):
        await self.push(kind, {"media_id": self.service.keep(kind, content, name)})

    async def enter(self, *, age_s=0, welcome=True):
        self.service.welcome_codes[code := new_id()] = (self.account, self.id, time.time() - age_s + 20)
        more = {"welcome_code": code} if welcome else {}
        self.service.event(self.account, self.id, "enter_session", age_s, scene="poster", **more)
        await self.notify()

    def let_window_close(self):
        self.service.allowances[self.account, self.id]["until"] = 0

    async def staff_takes(self, name, words):
        """In WeCom's own app."""
        self.service.states[self.id] = WITH_STAFF
        self.service.event(self.account, self.id, "session_status_change", change_type=1, new_servicer_userid=name)
        ids = {"open_kfid": self.account, "external_userid": self.id, "servicer_userid": name}
        self.service.add(self.account, 5, "text", {"content": words}, **ids)
        await self.notify()

    async def staff_ends(self, name):
        self.service.states[self.id] = ENDED
        self.service.event(self.account, self.id, "session_status_change", change_type=3, old_servicer_userid=name)
        await self.notify()
