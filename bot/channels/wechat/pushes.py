"""What an Official Account or a Mini Program pushes, as an arrival."""

from collections.abc import Mapping
from dataclasses import replace

from bot.channels.adapter import Entered, Incoming, IncomingFile
from bot.channels.wechat.allowances import AFTER_CLICK, AFTER_ENTERING
from bot.texts import text
from graph.values import Language

# A button of the account's own menu whose key starts so says the rest of the key for the customer.
SAYING_KEY = "kefu:"
# WeChat's own words in place of a sticker. The bot reads a name in brackets as it does any emoji.
_UNSUPPORTED, _STICKER = "【收到不支持的消息类型，暂无法显示】", "[表情]"


def arrival_of(push: Mapping[str, str], language: Language) -> Incoming | Entered | None:
    """None for what is no part of a chat: the same address gets delivery reports, payments and more."""
    if not (sender := push.get("FromUserName")) or not push.get("MsgType"):
        return None
    # A retry has the same fields. Events have no MsgId.
    identity = ":".join(push.get(name, "") for name in ("FromUserName", "CreateTime", "MsgId", "Event", "EventKey"))
    message = Incoming(id=identity, thread=sender, sender=sender, verified=True)
    return _event(push, message) if push["MsgType"] == "event" else _message(push, message, language)


def _message(push: Mapping[str, str], message: Incoming, language: Language) -> Incoming:
    match push:
        case {"MsgType": "text", "Content": label, "bizmsgmenuid": option} if option:
            return replace(message, text=label, option=option, allowance=AFTER_CLICK)
        case {"MsgType": "text", "Content": content} if content == _UNSUPPORTED:
            return replace(message, text=_STICKER, original=content)
        case {"MsgType": "text", "Content": content}:
            return replace(message, text=content)
        case {"MsgType": "voice", "MediaId": media_id}:
            recording = IncomingFile("", reference=media_id)
            return replace(message, text=push.get("Recognition", ""), files=(recording,))
        case {"MsgType": "image" | "video" | "shortvideo", "MediaId": media_id}:
            return replace(message, files=(IncomingFile("", reference=media_id),))
        case {"MsgType": "location", "Location_X": latitude, "Location_Y": longitude}:
            position = f"{latitude},{longitude}"
            return replace(message, text=push.get("Label") or position, fields={"location": position})
        case {"MsgType": "link", "Url": url}:
            return replace(message, text=f"{push.get('Title', '')}\n{url}".strip())
        case {"MsgType": "miniprogrampage", "PagePath": page}:
            return replace(message, text=push.get("Title") or page, fields={"page": page})
    return replace(message, text=text(language, "channel.wechat.unshown", kind=push["MsgType"]))


def _event(push: Mapping[str, str], message: Incoming) -> Incoming | Entered | None:
    key = push.get("EventKey", "")
    match push.get("Event"):
        case "CLICK" if key.startswith(SAYING_KEY):
            return replace(message, text=key.removeprefix(SAYING_KEY), allowance=AFTER_CLICK)
        case "CLICK" | "SCAN" | "subscribe":
            allowance, scene = AFTER_CLICK, key.removeprefix("qrscene_")
        case "user_enter_tempsession":
            allowance, scene = AFTER_ENTERING, push.get("SessionFrom", "")
        case _:
            return None
    fields = {"scene": scene} if scene else {}
    return Entered(id=message.id, thread=message.thread, sender=message.sender, allowance=allowance, fields=fields)
