"""The Official Account and the Mini Program: WeChat pushes each message, and replies go through the send API."""

import io

from aiohttp import web
from PIL import Image, ImageDraw

from bot.channels.adapter import Adapter, Capabilities, Inbox, IncomingFile, MenuLimits, Outgoing, OutgoingFile
from bot.channels.wechat.allowances import AFTER_MESSAGE
from bot.channels.wechat.api import Answer, WeChatApi
from bot.channels.wechat.bodies import fields_of
from bot.channels.wechat.cipher import SafeMode
from bot.channels.wechat.errors import WeChatError, bad_callback
from bot.channels.wechat.pushes import arrival_of
from bot.channels.wechat.settings import WeChatSettings
from bot.wire.delivery import DeliveryReason

_SEND = "/cgi-bin/message/custom/send"
_MB = 1 << 20
_PICTURES = {"image/jpeg": 2 * _MB, "image/png": 2 * _MB, "image/gif": 2 * _MB}


class _PushedAccount(Adapter[WeChatSettings]):
    settings_model = WeChatSettings
    has_callback = True

    def __init__(self, settings: WeChatSettings) -> None:
        super().__init__(settings)
        self._api = WeChatApi(settings.api_base, settings.app_id, settings.secret.get_secret_value())
        self._safe_mode = SafeMode(settings.token, settings.aes_key, settings.app_id)

    async def callback(self, request: web.Request, inbox: Inbox) -> web.StreamResponse:
        """Only stores, because WeChat waits five seconds and no longer."""
        if "signature" not in request.query:
            # Somebody opened the address, which is no fault of the set-up.
            return web.Response(status=403)
        self._safe_mode.verify(request.query, "signature")
        if request.method == "GET":
            return web.Response(text=request.query.get("echostr", ""))
        # That signature leaves the body out, so a plain message could be anybody's.
        if not (ciphertext := fields_of(await request.read()).get("Encrypt")):
            raise bad_callback("channel.wechat.plain_mode")
        if arrival := arrival_of(fields_of(self._safe_mode.open(request.query, ciphertext)), inbox.language):
            await inbox.receive(arrival)
        return web.Response(text="success")

    async def send(self, outgoing: Outgoing) -> None:
        kind, content = await self._content(outgoing)
        await self._api.post(_SEND, {"touser": outgoing.recipient, "msgtype": kind, kind: content})

    async def fetch(self, reference: str, most_bytes: int) -> IncomingFile:
        return await self._api.download(reference, most_bytes)

    async def check(self) -> None:
        await self._api.renew_token()
        try:
            # An unverified account gets a token too, and is refused only when it sends. This is nobody's OpenID.
            await self._api.post(_SEND, {"touser": "connection-test", "msgtype": "text", "text": {"content": "test"}})
        except WeChatError as error:
            if error.reason in (DeliveryReason.BAD_SETUP, DeliveryReason.UNREACHABLE):
                raise

    async def close(self) -> None:
        await self._api.close()

    async def _content(self, outgoing: Outgoing) -> tuple[str, Answer]:
        if outgoing.menu:
            options = [{"id": option.id, "content": option.label} for option in outgoing.menu]
            return "msgmenu", {"head_content": outgoing.text, "list": options, "tail_content": ""}
        if not outgoing.files:
            return "text", {"content": outgoing.text}
        [file] = outgoing.files
        kind, extension = file.media_type.replace("jpeg", "jpg").split("/")
        # WeChat takes the type from the name.
        content = {"media_id": await self._api.upload(kind, file._replace(name=f"{kind}.{extension}"))}
        if kind == "video":
            content |= {"thumb_media_id": await self._api.upload("thumb", _video_cover()), "title": file.name}
        return kind, content


class OfficialAccount(_PushedAccount):
    name = "wechat"

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(
            text_bytes=2048,
            menu=MenuLimits(options=10, text_bytes=1024, label_bytes=96),
            files=_PICTURES | {"video/mp4": 10 * _MB},
            allowance=AFTER_MESSAGE,
        )


class MiniProgram(_PushedAccount):
    name = "miniprogram"

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(text_bytes=2048, files=_PICTURES, allowance=AFTER_MESSAGE)


def _video_cover() -> OutgoingFile:
    """A play button, as WeChat sends no video without a cover."""
    cover, content = Image.new("RGB", (320, 180), "#333"), io.BytesIO()
    ImageDraw.Draw(cover).regular_polygon((160, 90, 32), 3, rotation=-90, fill="white")
    cover.save(content, "JPEG")
    return OutgoingFile("cover.jpg", "image/jpeg", content.getvalue())
