"""微信客服: a callback only says that an account has news, and the messages are pulled from a cursor."""

import time
from collections.abc import Iterable, Mapping

from aiohttp import web

from bot.channels.adapter import Adapter, Capabilities, ChannelError, Inbox, IncomingFile, MenuLimits, Outgoing
from bot.channels.wechat.allowances import AFTER_MESSAGE
from bot.channels.wechat.api import Answer, WeComApi
from bot.channels.wechat.bodies import fields_of
from bot.channels.wechat.cipher import SafeMode
from bot.channels.wechat.errors import REPEATED_MSGID, WRONG_SESSION_STATE, WeChatError
from bot.channels.wechat.kf_messages import FROM_CUSTOMER, arrival_of
from bot.channels.wechat.settings import WeComSettings
from bot.wire.delivery import DeliveryReason

_MB = 1 << 20
_PICTURES = {"image/jpeg": 2 * _MB, "image/png": 2 * _MB}
_VIDEO_BYTES = 10 * _MB
# A callback's token is good for ten minutes. A pull without one is strictly rationed.
_TOKEN_LASTS_S = 540
_SWEEP_EVERY_S = 300
# The message that made an account known to Kefu is a little older than that moment.
_FIRST_RUN_GRACE_S = 120
# In WeCom's own queue, or with its staff.
_STAFF_STATES = (2, 3)
_ACCOUNTS_A_PAGE = 100
_AMR = 0


class WeChatKf(Adapter[WeComSettings]):
    """Its state has, for each account, the last callback (`news:`), the `cursor:`, and when it began (`since:`)."""

    name = "wechat_kf"
    settings_model = WeComSettings
    has_callback = True

    def __init__(self, settings: WeComSettings) -> None:
        super().__init__(settings)
        self._api = WeComApi(settings.api_base, settings.corp_id, settings.secret.get_secret_value())
        self._safe_mode = SafeMode(settings.token, settings.aes_key, settings.corp_id)
        self._pulled_news: dict[str, str | None] = {}
        self._sweep_at: dict[str, float] = {}
        self._listed: list[str] = []
        self._list_at = 0.0

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(
            text_bytes=2048,
            menu=MenuLimits(options=10, text_bytes=1024, label_bytes=128),
            files=_PICTURES | {"*": 20 * _MB},
            allowance=AFTER_MESSAGE,
        )

    @property
    def pull_every_s(self) -> float:
        return _SWEEP_EVERY_S

    async def callback(self, request: web.Request, inbox: Inbox) -> web.StreamResponse:
        if "msg_signature" not in request.query:
            # Somebody opened the address, which is no fault of the set-up.
            return web.Response(status=403)
        if request.method == "GET":
            # A plus that was not escaped has been read as a space.
            echo = self._safe_mode.open(request.query, request.query.get("echostr", "").replace(" ", "+"))
            return web.Response(body=echo, content_type="text/plain")
        ciphertext = fields_of(await request.read()).get("Encrypt", "")
        match fields_of(self._safe_mode.open(request.query, ciphertext)):
            case {"Event": "kf_msg_or_event", "OpenKfId": account, "Token": token}:
                await inbox.receive(state={f"news:{account}": f"{time.time()} {token}"})
                await inbox.pull_soon()
        return web.Response(text="success")

    async def pull(self, inbox: Inbox) -> None:
        """The accounts that have news, and now and then the quiet ones, in case a callback never came."""
        state = await inbox.state()
        named = (key.removeprefix("news:") for key in state if key.startswith("news:"))
        due = [a for a in named if _token(state, a) and state[f"news:{a}"] != self._pulled_news.get(a)]
        errors = await self._pull_each(due, state, inbox)
        if (now := time.monotonic()) >= self._list_at:
            self._listed, self._list_at = await self._accounts(), now + _SWEEP_EVERY_S
        quiet = [account for account in self._listed if account not in due and now >= self._sweep_at.get(account, 0)]
        errors += await self._pull_each(quiet, state, inbox)
        if errors:
            raise errors[0]

    async def send(self, outgoing: Outgoing) -> None:
        kind, content = await self._content(outgoing)
        body = {"msgid": outgoing.key, "msgtype": kind, kind: content}
        account = outgoing.context["open_kfid"]
        try:
            if outgoing.welcome_code:
                await self._api.post("/cgi-bin/kf/send_msg_on_event", body | {"code": outgoing.welcome_code})
            else:
                await self._api.post(
                    "/cgi-bin/kf/send_msg", body | {"open_kfid": account, "touser": outgoing.recipient}
                )
        except WeChatError as error:
            if error.code == WRONG_SESSION_STATE and await self._is_with_staff(account, outgoing.recipient):
                raise ChannelError(DeliveryReason.SERVED_ELSEWHERE, error.detail) from None
            if error.code != REPEATED_MSGID:
                raise

    async def fetch(self, reference: str, most_bytes: int) -> IncomingFile:
        return await self._api.download(reference, most_bytes)

    async def check(self) -> None:
        await self._api.renew_token()
        await self._accounts()

    async def close(self) -> None:
        await self._api.close()

    async def _accounts(self) -> list[str]:
        """Those that are handed to this app."""
        listed: list[Answer] = []
        while True:
            page = await self._api.post("/cgi-bin/kf/account/list", {"offset": len(listed), "limit": _ACCOUNTS_A_PAGE})
            listed += page["account_list"]
            if len(page["account_list"]) < _ACCOUNTS_A_PAGE:
                break
        if not (accounts := [account["open_kfid"] for account in listed if account.get("manage_privilege", True)]):
            raise ChannelError(DeliveryReason.BAD_SETUP, advice="channel.wechat_kf.no_account")
        return accounts

    async def _pull_each(self, accounts: Iterable[str], state: Mapping[str, str], inbox: Inbox) -> list[ChannelError]:
        """One account's error does not hold up the others."""
        errors = []
        for account in accounts:
            try:
                await self._pull_account(account, state, inbox)
                self._pulled_news[account] = state.get(f"news:{account}")
                self._sweep_at[account] = time.monotonic() + _SWEEP_EVERY_S
            except ChannelError as error:
                errors.append(error)
        return errors

    async def _pull_account(self, account: str, state: Mapping[str, str], inbox: Inbox) -> None:
        # With no cursor WeCom replays three days, which others have answered.
        if not (since := state.get(f"since:{account}")):
            since = str(time.time() - _FIRST_RUN_GRACE_S)
            await inbox.receive(state={f"since:{account}": since})
        cursor, more = state.get(f"cursor:{account}", ""), True
        while more:
            given = {"open_kfid": account, "cursor": cursor, "token": _token(state, account)}
            query = {name: value for name, value in given.items() if value}
            page = await self._api.post("/cgi-bin/kf/sync_msg", {**query, "voice_format": _AMR})
            items = [item for item in page.get("msg_list") or () if item["send_time"] >= float(since)]
            writers = {item["external_userid"] for item in items if item["origin"] == FROM_CUSTOMER}
            with_staff = {customer for customer in writers if await self._is_with_staff(account, customer)}
            arrivals = (arrival_of(item, account, with_staff, inbox.language) for item in items)
            cursor, more = page.get("next_cursor") or cursor, page.get("has_more", 0)
            await inbox.receive(*filter(None, arrivals), state={f"cursor:{account}": cursor})

    async def _is_with_staff(self, account: str, customer: str) -> bool:
        try:
            session = {"open_kfid": account, "external_userid": customer}
            return (await self._api.post("/cgi-bin/kf/service_state/get", session))["service_state"] in _STAFF_STATES
        except WeChatError as error:
            if error.reason is DeliveryReason.UNREACHABLE:
                raise
            # What is wrong with one session must not stop the cursor. A reply will show the cause.
            return False

    async def _content(self, outgoing: Outgoing) -> tuple[str, Answer]:
        if outgoing.menu:
            options = [{"type": "click", "click": {"id": id_, "content": label}} for id_, label in outgoing.menu]
            return "msgmenu", {"head_content": outgoing.text, "list": options}
        if not outgoing.files:
            return "text", {"content": outgoing.text}
        [file] = outgoing.files
        playable = file.media_type == "video/mp4" and len(file.content) <= _VIDEO_BYTES
        kind = "image" if file.media_type in _PICTURES else "video" if playable else "file"
        return kind, {"media_id": await self._api.upload(kind, file)}


def _token(state: Mapping[str, str], account: str) -> str:
    """That of the account's last callback, while it lasts."""
    called_at, _, token = state.get(f"news:{account}", "0").partition(" ")
    return token if time.time() - float(called_at) < _TOKEN_LASTS_S else ""
