"""Calling declared tools. A read is retried; a write is repeated only when that cannot make it happen twice."""

import asyncio
import logging
import re
from collections.abc import Mapping
from typing import Literal

import aiohttp
from pydantic import JsonValue
from pydantic_core import from_json

from bot.refusal import Refusal
from bot.settings.tools import PLACEHOLDER, ToolSettings
from bot.tools.shapes import MAX_REASON, HttpRequest, build_request, read_result
from bot.tools.signing import signed_headers
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect
from graph.tools import ToolFailed, ToolSpec

log = logging.getLogger(__name__)

_CUSTOMER_NAME = re.compile(r"(customer|user|member|buyer|account)_?(id|no|number)?|uid|sub", re.IGNORECASE)
_ORDER_NAME = re.compile(r"(order|trade)s?_?(ids?|no|num|number|sn|code)?", re.IGNORECASE)


class _Unavailable(ToolFailed):
    """A later try may do better."""

    def __init__(self, message: str, *, may_have_acted: bool) -> None:
        super().__init__("unavailable", message)
        self.may_have_acted = may_have_acted


class _TurnedAway(ToolFailed):
    """Stopped at the door, which says nothing about an earlier try."""


class HttpTools:
    def __init__(self, declared: Mapping[str, ToolSettings]) -> None:
        for name, tool in declared.items():
            if tool.compensate and not (tool.compensate in declared and declared[tool.compensate].writes):
                raise Refusal("bad_settings", f"tools.{name}.compensate: no write is named {tool.compensate!r}")
        self.declared = dict(declared)
        self.specs = {name: _spec(name, tool) for name, tool in declared.items()}
        self._sessions: dict[bool, aiohttp.ClientSession] = {}

    async def read(self, name: str, arguments: Mapping[str, JsonValue]) -> JsonValue:
        tool = self._find(name, writes=False)
        request = build_request(tool, arguments)
        for wait in tool.retry_after_s:
            try:
                return await self._call(tool, request)
            except _Unavailable as error:
                log.warning("Tool %s failed, and is tried again in %g s: %s", name, wait, error)
                await asyncio.sleep(wait)
        return await self._call(tool, request)

    async def perform(self, effect: Effect, again: bool = False) -> EffectFinished:
        """Carry out a write. `again` says that an earlier attempt may have been sent, as before a crash."""

        def finished(
            outcome: Literal["ok", "failed", "unknown"], result: JsonValue = None, error: str = ""
        ) -> EffectFinished:
            return EffectFinished(
                ticket_id=effect.ticket_id, pause_id=effect.pause_id, outcome=outcome, result=result, error=error
            )

        in_doubt, reason = again, "Kefu stopped while the request was under way"
        try:
            tool = self._find(effect.tool, writes=True)
            request = build_request(tool, effect.arguments)
        except ToolFailed as error:
            return finished("unknown" if in_doubt else "failed", error=error.message)

        for wait in (0, *tool.retry_after_s):
            if in_doubt and not tool.idempotent:
                break
            await asyncio.sleep(wait)
            try:
                return finished("ok", await self._call(tool, request, effect.idempotency_key))
            except _Unavailable as error:
                in_doubt, reason = in_doubt or error.may_have_acted, error.message
            except _TurnedAway as error:
                reason = error.message
                break
            except ToolFailed as error:
                if error.code != "bad_result":
                    return finished("failed", error=error.message)
                in_doubt, reason = True, error.message
            log.warning("Tool %s gave no result: %s", effect.tool, reason)
        return finished("unknown" if in_doubt else "failed", error=reason)

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _find(self, name: str, *, writes: bool) -> ToolSettings:
        tool = self.declared.get(name)
        if tool is None or tool.writes != writes:
            raise ToolFailed("unknown_tool", f"no tool that {'writes' if writes else 'reads'} is named {name!r}")
        return tool

    async def _call(self, tool: ToolSettings, request: HttpRequest, key: str = "") -> JsonValue:
        # Messages name no address, since a query may hold a key or a customer's details.
        try:
            async with asyncio.timeout(tool.timeout_s):
                status, text = await self._exchange(tool, request, key)
        except TimeoutError:
            raise _Unavailable(f"no answer in {tool.timeout_s:g} s", may_have_acted=True) from None
        except aiohttp.ClientConnectorError as error:
            raise _Unavailable(f"cannot connect ({type(error).__name__})", may_have_acted=False) from None
        except aiohttp.ClientError as error:
            raise _Unavailable(f"the connection broke ({type(error).__name__})", may_have_acted=True) from None
        if not 200 <= status < 300:
            raise _failure(status, text, repeatable=bool(key) and tool.idempotent)
        try:
            response = from_json(text, allow_inf_nan=False) if text.strip() else None
        except ValueError:
            raise ToolFailed("bad_result", "the answer is not JSON") from None
        return read_result(tool, response)

    async def _exchange(self, tool: ToolSettings, request: HttpRequest, key: str) -> tuple[int, str]:
        headers = {"Accept": "application/json"} | {n: v.get_secret_value() for n, v in tool.headers.items()}
        if request.body:
            headers["Content-Type"] = "application/json"
        if key:
            headers["Idempotency-Key"] = key
        if secret := tool.secret.get_secret_value():
            headers |= signed_headers(secret, tool.method, request.url.raw_path_qs, key, request.body)
        if tool.writes not in self._sessions:
            self._sessions[tool.writes] = _open_session(writes=tool.writes)
        async with self._sessions[tool.writes].request(
            tool.method, request.url, data=request.body or None, headers=headers, allow_redirects=False
        ) as response:
            body = bytearray()
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > tool.max_bytes:
                    raise ToolFailed("bad_result", f"the answer is over {tool.max_bytes} bytes")
            try:
                return response.status, body.decode(response.charset or "utf-8", errors="replace")
            except LookupError:
                raise ToolFailed("bad_result", "the answer names an unknown charset") from None


def _open_session(*, writes: bool) -> aiohttp.ClientSession:
    # A write gets a new connection, since one that the server has dropped meanwhile would leave it in doubt.
    connector = aiohttp.TCPConnector(force_close=writes)
    session = aiohttp.ClientSession(connector=connector, cookie_jar=aiohttp.DummyCookieJar())
    # aiohttp by itself resends a PUT or DELETE whose connection drops, and has no public switch for that.
    session._retry_connection = not writes
    return session


def _failure(status: int, text: str, *, repeatable: bool) -> ToolFailed:
    try:
        said = from_json(text)["message"]
    except (ValueError, LookupError, TypeError):
        said = None
    message = f"HTTP {status}: {said}"[:MAX_REASON] if said else f"HTTP {status}"
    # 501 says that the server has no such operation, so it did nothing and never will.
    if status in (401, 403, 501):
        return _TurnedAway("refused", message)
    # To a repeated key, 409 means that the first request is still being worked on.
    if status >= 500 or (status == 409 and repeatable):
        return _Unavailable(message, may_have_acted=True)
    if status in (408, 425, 429):
        return _Unavailable(message, may_have_acted=False)
    if status < 400:
        return ToolFailed("bad_result", f"{message}: redirects are not followed")
    return ToolFailed("not_found" if status == 404 else "refused", message)


def _spec(name: str, tool: ToolSettings) -> ToolSpec:
    properties = tool.parameters.get("properties")
    properties = dict(properties) if isinstance(properties, dict) else {}
    for argument in PLACEHOLDER.findall(tool.url):
        properties.setdefault(argument, {"type": "string"})

    def named(given: tuple[str, ...] | None, usual: re.Pattern[str]) -> tuple[str, ...]:
        return tuple(filter(usual.fullmatch, properties)) if given is None else given

    return ToolSpec(
        name=name,
        description=tool.description,
        parameters=tool.parameters | {"properties": properties},
        writes=tool.writes,
        compensate=tool.compensate,
        customer_arguments=named(tool.customer_arguments, _CUSTOMER_NAME),
        order_arguments=named(tool.order_arguments, _ORDER_NAME),
    )
