"""Calls to WeChat's and WeCom's APIs, which differ only in how a token is fetched."""

import asyncio
import json
import time
from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import aiohttp

from bot.channels.adapter import ChannelError, IncomingFile, OutgoingFile
from bot.channels.wechat.errors import STALE_TOKEN, WeChatError
from bot.wire.delivery import DeliveryReason

Answer = dict[str, Any]
T = TypeVar("T")

_TIMEOUT = aiohttp.ClientTimeout(sock_connect=10, sock_read=20)
# WeChat issues the next token in the last five minutes of this one.
_RENEW_EARLY_S = 120


class ServiceApi(ABC):
    def __init__(self, base: str, account_id: str, secret: str) -> None:
        self._base, self._account_id, self._secret = base.rstrip("/"), account_id, secret
        self._http = aiohttp.ClientSession(timeout=_TIMEOUT)
        self._token, self._renew_at = "", 0.0
        self._renewing = asyncio.Lock()

    async def close(self) -> None:
        await self._http.close()

    async def post(self, path: str, body: Mapping[str, object]) -> Answer:
        return await self._with_token(lambda query: self._ask("POST", path, query, _json(body)))

    async def upload(self, kind: str, file: OutgoingFile) -> str:
        def attempt(query: dict[str, str]) -> Awaitable[Answer]:
            # The customer would see a quoted name as it is.
            form = aiohttp.FormData(quote_fields=False)
            form.add_field("media", file.content, filename=file.name, content_type=file.media_type)
            return self._ask("POST", "/cgi-bin/media/upload", query | {"type": kind}, form)

        answer = await self._with_token(attempt)
        return str(answer.get("thumb_media_id") or answer["media_id"])

    async def download(self, media_id: str, most_bytes: int) -> IncomingFile:
        async def attempt(query: dict[str, str]) -> IncomingFile:
            url = f"{self._base}/cgi-bin/media/get"
            async with self._request("GET", url, query | {"media_id": media_id}) as response:
                # A failure comes as JSON in place of the file, and so does the address of a video.
                if response.content_disposition or response.content_type not in ("application/json", "text/plain"):
                    return await _file(response, most_bytes)
                answer = await _answer(response, DeliveryReason.REJECTED)
            async with self._request("GET", answer["video_url"], {}) as response:
                return await _file(response, most_bytes)

        file = await self._with_token(attempt)
        # What has no name of its own is named after its id, which tells an agent nothing.
        return IncomingFile("", file.content) if file.name.startswith(media_id) else file

    async def renew_token(self) -> None:
        issued = await self._issue_token()
        self._token = issued["access_token"]
        self._renew_at = time.monotonic() + issued["expires_in"] - _RENEW_EARLY_S

    @abstractmethod
    async def _issue_token(self) -> Answer: ...

    async def _with_token(self, attempt: Callable[[dict[str, str]], Awaitable[T]]) -> T:
        token = await self._current_token()
        try:
            return await attempt({"access_token": token})
        except WeChatError as error:
            if error.code not in STALE_TOKEN:
                raise
        return await attempt({"access_token": await self._current_token(stale=token)})

    async def _current_token(self, stale: str | None = None) -> str:
        async with self._renewing:
            if self._token == stale or time.monotonic() >= self._renew_at:
                await self.renew_token()
            return self._token

    async def _ask(
        self,
        method: str,
        path: str,
        query: dict[str, str],
        body: object = None,
        otherwise: DeliveryReason = DeliveryReason.REJECTED,
    ) -> Answer:
        async with self._request(method, self._base + path, query, body) as response:
            return await _answer(response, otherwise)

    @asynccontextmanager
    async def _request(
        self, method: str, url: str, query: dict[str, str], body: object = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        try:
            async with self._http.request(method, url, params=query, data=body) as response:
                yield response
        except aiohttp.ClientConnectorError as error:
            raise ChannelError(DeliveryReason.UNREACHABLE, str(error)) from None
        except aiohttp.ClientError as error:
            # The text of these may hold the address, and so the token or the secret.
            raise ChannelError(DeliveryReason.UNREACHABLE, type(error).__name__) from None


class WeChatApi(ServiceApi):
    async def _issue_token(self) -> Answer:
        # The older /cgi-bin/token would retire the token that other workers and the shop's own systems hold.
        body = _json({"grant_type": "client_credential", "appid": self._account_id, "secret": self._secret})
        return await self._ask("POST", "/cgi-bin/stable_token", {}, body, otherwise=DeliveryReason.BAD_SETUP)


class WeComApi(ServiceApi):
    async def _issue_token(self) -> Answer:
        query = {"corpid": self._account_id, "corpsecret": self._secret}
        return await self._ask("GET", "/cgi-bin/gettoken", query, otherwise=DeliveryReason.BAD_SETUP)


def _json(body: Mapping[str, object]) -> aiohttp.BytesPayload:
    # WeChat shows \u escapes to the customer as they are.
    return aiohttp.BytesPayload(json.dumps(body, ensure_ascii=False).encode(), content_type="application/json")


async def _answer(response: aiohttp.ClientResponse, otherwise: DeliveryReason) -> Answer:
    try:
        answer = json.loads(await response.text("utf-8", errors="replace"), strict=False)
    except ValueError:
        answer = None
    if isinstance(answer, dict) and answer.get("errcode"):
        raise WeChatError(answer["errcode"], answer.get("errmsg", ""), otherwise)
    if not (isinstance(answer, dict) and response.ok):
        raise ChannelError(DeliveryReason.UNREACHABLE, f"HTTP {response.status}")
    return answer


async def _file(response: aiohttp.ClientResponse, most_bytes: int) -> IncomingFile:
    if not response.ok:
        raise ChannelError(DeliveryReason.UNREACHABLE, f"HTTP {response.status}")
    content = bytearray()
    async for chunk in response.content.iter_any():
        content += chunk
        if len(content) > most_bytes:
            raise ChannelError(DeliveryReason.FILE_SIZE)
    name = response.content_disposition and response.content_disposition.filename
    return IncomingFile(name or "", bytes(content))
