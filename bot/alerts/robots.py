"""The group robots of WeCom, DingTalk and Feishu. Each answers 200 and puts its verdict in the body."""

import asyncio
import base64
import hmac
import json
import time
from typing import Any

import aiohttp
from yarl import URL

from bot.refusal import Refusal
from bot.wire.deadlines import AlertKind

# WeCom's limit for a text, the least of the three.
TEXT_BYTES = 2048
_REPLY_BYTES = 4096
_REASONS = {
    AlertKind.WECOM: {93000: "bad_address", 45009: "rate_limited"},
    AlertKind.DINGTALK: {300001: "bad_address", 310000: "security", 130101: "rate_limited", 410100: "rate_limited"},
    AlertKind.FEISHU: {19001: "bad_address", 11232: "rate_limited"} | dict.fromkeys((19021, 19022, 19024), "security"),
}


async def post(http: aiohttp.ClientSession, kind: AlertKind, url: URL, secret: str, content: str) -> None:
    """A refusal never holds the address, which is the robot's password."""
    url, body = _request(kind, url, secret, content)
    try:
        async with http.post(url, json=body, allow_redirects=False) as response:
            status, reply = response.status, await _start_of(response)
    except (aiohttp.ClientError, TimeoutError, ValueError) as error:
        raise Refusal("unreachable", type(error).__name__) from error
    code_key, words_key = ("code", "msg") if kind is AlertKind.FEISHU else ("errcode", "errmsg")
    try:
        verdict = json.loads(reply)
        code, words = int(verdict[code_key]), verdict.get(words_key, "")
    except (ValueError, LookupError, TypeError):
        reason = "rate_limited" if status == 429 else "unreachable" if status >= 500 else "bad_address"
        raise Refusal(reason, f"HTTP {status}") from None
    if code:
        raise Refusal(_REASONS[kind].get(code, "rejected"), f"{code} {words}")


async def _start_of(response: aiohttp.ClientResponse) -> bytes:
    try:
        return await response.content.readexactly(_REPLY_BYTES)
    except asyncio.IncompleteReadError as whole:
        return whole.partial


def _request(kind: AlertKind, url: URL, secret: str, content: str) -> tuple[URL, dict[str, Any]]:
    """As plain text, since the three Markdowns differ and have no dependable escape."""
    if kind is AlertKind.FEISHU:
        seconds = str(int(time.time()))
        signed = {"timestamp": seconds, "sign": _signature(f"{seconds}\n{secret}", "")} if secret else {}
        return url, {"msg_type": "text", "content": {"text": content}, **signed}
    if kind is AlertKind.DINGTALK and secret:
        milliseconds = str(int(time.time() * 1000))
        url = url.update_query(timestamp=milliseconds, sign=_signature(secret, f"{milliseconds}\n{secret}"))
    return url, {"msgtype": "text", "text": {"content": content}}


def _signature(key: str, message: str) -> str:
    return base64.b64encode(hmac.digest(key.encode(), message.encode(), "sha256")).decode()
