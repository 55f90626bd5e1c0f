"""Declaring API routes. A handler's annotations are its schema, for validation and for OpenAPI alike."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, TypeVar, get_type_hints

from aiohttp import web
from pydantic import BaseModel, ValidationError

from bot.context import AppContext
from bot.faults import as_error, invalid
from bot.refusal import Refusal
from bot.staff.keys import ACCOUNT_PREFIX
from bot.staff.signin import caller
from bot.wire.staff import Staff, StaffRole

H = TypeVar("H", bound=Callable[..., Awaitable[Any]])

PREFIX = "/api/v1"
# A refusal with any other code is a 400.
STATUS_OF = {
    "bad_token": 401,
    "bad_login": 401,
    "forbidden": 403,
    "bad_origin": 403,
    "blocked": 403,
    "wrong_team": 403,
    "not_yours": 403,
    "above_limit": 403,
    "not_found": 404,
    "conflict": 409,
    "in_use": 409,
    "last_admin": 409,
    "already_claimed": 409,
    "stale_review": 409,
    "in_progress": 409,
    "team_in_flow": 409,
    "too_large": 413,
    "rate_limited": 429,
    "internal": 500,
    "overloaded": 503,
    "model_unavailable": 503,
    "storage_failed": 503,
}


class Access(StrEnum):
    ANYONE = "anyone"
    # The handler checks the token against the conversation itself.
    PARTICIPANT = "a conversation's customer, or staff"
    STAFF = "staff"
    # The handler keeps a supervisor to their own teams, with `bot.staff.roles`.
    SUPERVISOR = "supervisors and admins"
    SYSTEM = "API keys and admins"
    ADMIN = "admins"


@dataclass(frozen=True, slots=True)
class Call:
    context: AppContext
    request: web.Request
    account: Staff | None

    @property
    def staff(self) -> Staff:
        if self.account is None:
            raise Refusal("bad_token", "log in first")
        return self.account


@dataclass(frozen=True, slots=True)
class Route:
    method: str
    path: str
    access: Access
    handler: Callable[..., Awaitable[BaseModel | web.StreamResponse | None]]
    body: type[BaseModel] | None
    query: type[BaseModel] | None
    returns: Any
    # The media type of a body that the handler reads itself.
    raw_body: str | None


class Routes(list[Route]):
    def add(
        self, method: str, path: str, access: Access, *, raw_body: str | None = None, streams: Any = None
    ) -> Callable[[H], H]:
        """The handler takes a `Call`, the path's parts by name, and may take `body` and `query` models.

        `streams` is the model of a reply that the handler writes itself.
        """

        def declare(handler: H) -> H:
            hints = get_type_hints(handler)
            returns = streams or hints["return"]
            self.append(Route(method, path, access, handler, hints.get("body"), hints.get("query"), returns, raw_body))
            return handler

        return declare


def mount(app: web.Application, context: AppContext, route: Route) -> None:
    async def handle(request: web.Request) -> web.StreamResponse:
        try:
            call = Call(context, request, await authorise(context, request, route.access))
            result = await route.handler(call, **await _arguments(context, request, route))
        except Exception as error:
            return error_response(error)
        if isinstance(result, web.StreamResponse):
            return result
        body = result.model_dump_json(exclude_none=True) if result else "{}"
        return web.json_response(text=body, headers={"Cache-Control": "no-store"})

    app.router.add_route(route.method, PREFIX + route.path, handle)


def error_response(error: Exception) -> web.Response:
    shown = as_error(error)
    return web.json_response({"error": shown.model_dump(exclude_none=True)}, status=STATUS_OF.get(shown.code, 400))


def bearer(request: web.Request) -> str:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def read_body(request: web.Request, limit: int) -> bytes:
    too_large = Refusal("too_large", f"the request is larger than {limit:,} bytes")
    if (request.content_length or 0) > limit:
        raise too_large
    try:
        return await request.clone(client_max_size=limit + 1).read()
    except web.HTTPRequestEntityTooLarge:
        raise too_large from None
    except (web.RequestPayloadError, ConnectionError) as error:
        raise _cut_short() from error


async def streamed_body(request: web.Request, chunk_bytes: int) -> AsyncIterator[bytes]:
    try:
        async for chunk in request.content.iter_chunked(chunk_bytes):
            yield chunk
    except (web.RequestPayloadError, ConnectionError) as error:
        raise _cut_short() from error


def _cut_short() -> Refusal:
    return Refusal("invalid", "the request's body was cut short or wrongly encoded")


async def authorise(context: AppContext, request: web.Request, access: Access) -> Staff | None:
    if access in (Access.ANYONE, Access.PARTICIPANT):
        return None
    account = await context.db.read(caller, bearer(request), time.time())
    is_key = access is Access.SYSTEM and account.id.startswith(ACCOUNT_PREFIX)
    is_supervisor = access is Access.SUPERVISOR and account.role is StaffRole.SUPERVISOR
    if not (access is Access.STAFF or is_key or is_supervisor or account.role is StaffRole.ADMIN):
        raise Refusal("forbidden", f"this is only for {access}")
    return account


async def _arguments(context: AppContext, request: web.Request, route: Route) -> dict[str, Any]:
    arguments: dict[str, Any] = dict(request.match_info)
    if not all(part.isprintable() for part in arguments.values()):
        raise Refusal("not_found", "there is nothing at this address")
    try:
        if route.query:
            arguments["query"] = route.query.model_validate(dict(request.query))
        if route.body:
            arguments["body"] = route.body.model_validate_json(
                await read_body(request, context.settings.limits.body_bytes)
            )
    except ValidationError as error:
        raise invalid(error) from None
    return arguments
