"""What `sync_msg` of 微信客服 lists, as arrivals."""

import time
from dataclasses import replace

from bot.channels.adapter import Arrival, Entered, Incoming, IncomingFile, SendFailed
from bot.channels.wechat.api import Answer
from bot.channels.wechat.errors import late_failure
from bot.texts import text
from graph.values import Language

FROM_CUSTOMER, _FROM_STAFF = 3, 5
_WELCOME_WITHIN_S = 20
_SESSION_ENDED = 3


def arrival_of(item: Answer, account: str, with_staff: set[str], language: Language) -> Arrival | None:
    """`with_staff` are the customers whom people serve in WeCom itself. What they write is only noted."""
    event = item.get("event") or {}
    if not (customer := item.get("external_userid") or event.get("external_userid")):
        return None
    message = Incoming(
        id=item["msgid"],
        thread=f"{account}/{customer}",
        sender=customer,
        verified=True,
        context={"open_kfid": account},
        at=item["send_time"],
    )
    if item["origin"] not in (FROM_CUSTOMER, _FROM_STAFF):
        return _event(event, message, language)
    full = _message(item, message, language)
    words = full.text or text(language, "channel.wechat.unshown", kind=item["msgtype"])
    if item["origin"] == _FROM_STAFF:
        return _note(
            message, language, "channel.wechat_kf.staff_wrote", name=item.get("servicer_userid", ""), text=words
        )
    return _note(message, language, "channel.wechat_kf.customer_wrote", text=words) if customer in with_staff else full


def _message(item: Answer, message: Incoming, language: Language) -> Incoming:
    kind = item["msgtype"]
    body: Answer = item.get(kind) or {}
    match kind, body:
        case "text", {"content": content}:
            return replace(message, text=content, option=body.get("menu_id") or None)
        case "image" | "voice" | "video" | "file", {"media_id": media_id}:
            return replace(message, files=(IncomingFile("", reference=media_id),))
        case "location", {"latitude": latitude, "longitude": longitude}:
            position = f"{latitude},{longitude}"
            place = f"{body.get('address', '')} {body.get('name', '')}".strip()
            return replace(message, text=place or position, fields={"location": position})
        case "link", {"url": url}:
            return replace(message, text=f"{body.get('title', '')}\n{url}".strip())
        case "miniprogram", {"pagepath": page}:
            return replace(message, text=body.get("title") or page, fields={"page": page})
        case "channels_shop_product", {"title": title, "product_id": product_id}:
            return replace(message, text=title, fields={"product_id": str(product_id)})
        case "channels_shop_order", {"order_id": order_id}:
            return replace(message, text=text(language, "channel.wechat_kf.order", order_id=order_id))
    return replace(message, text=text(language, "channel.wechat.unshown", kind=kind))


def _event(event: Answer, message: Incoming, language: Language) -> Arrival | None:
    match event:
        case {"event_type": "enter_session"}:
            in_time = time.time() - (message.at or 0) < _WELCOME_WITHIN_S
            return Entered(
                id=message.id,
                thread=message.thread,
                sender=message.sender,
                welcome_code=(event.get("welcome_code") or None) if in_time else None,
                context=message.context,
                fields={name: event[name] for name in ("scene", "scene_param") if event.get(name)},
            )
        case {"event_type": "msg_send_fail", "fail_msgid": key, "fail_type": fail_type}:
            reason, advice = late_failure(fail_type)
            return SendFailed(id=key, reason=reason, detail=f"fail_type {fail_type}", advice=advice)
        case {"event_type": "session_status_change", "change_type": change} if change == _SESSION_ENDED:
            return _note(message, language, "channel.wechat_kf.ended")
        case {"event_type": "session_status_change", "new_servicer_userid": name}:
            return _note(message, language, "channel.wechat_kf.taken", name=name)
    return None


def _note(message: Incoming, language: Language, key: str, /, **values: str) -> Incoming:
    return replace(message, text=text(language, key, **values), note=True)
