"""The HTTP application: the origin check, the API, the pages and the probes."""

import json
from functools import cache

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select

from bot.api import every_route
from bot.channels.callbacks import add_callbacks
from bot.context import AppContext
from bot.http.openapi import describe
from bot.http.pages import add_pages
from bot.http.peer import origin_allowed
from bot.http.routing import PREFIX, Access, authorise, error_response, mount
from bot.refusal import Refusal

_EVERY_RESPONSE = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST, PUT, PATCH, DELETE",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Max-Age": "7200",
}


def build_app(context: AppContext) -> web.Application:
    routes = every_route()

    @web.middleware
    async def guard_api(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not request.path.startswith(PREFIX):
            return await handler(request)
        origin = request.headers.get("Origin")
        if origin and not origin_allowed(origin, request, context.settings, context.sites.allowed):
            return error_response(Refusal("bad_origin", "this site is not in allowed_origins"))
        response = web.Response(headers=_PREFLIGHT) if request.method == "OPTIONS" else await _answer(request, handler)
        response.headers.add("Vary", "Origin")
        if origin:
            response.headers["Access-Control-Allow-Origin"] = origin
        return response

    @cache
    def description() -> str:
        return json.dumps(describe(routes), ensure_ascii=False)

    async def openapi(_: web.Request) -> web.Response:
        return web.json_response(text=description())

    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok")

    async def readyz(_: web.Request) -> web.Response:
        try:
            await context.db.read(lambda conn: conn.execute(select(1)).scalar())
        except Refusal as refusal:
            return web.Response(status=503, text=refusal.message)
        return web.Response(status=503, text="draining") if context.draining else web.Response(text="ready")

    async def metrics(request: web.Request) -> web.Response:
        try:
            await authorise(context, request, Access.SYSTEM)
            return web.Response(body=await context.metrics.exposition(), headers={"Content-Type": CONTENT_TYPE_LATEST})
        except Refusal as refusal:
            return error_response(refusal)

    app = web.Application(middlewares=[guard_api])
    app.on_response_prepare.append(_add_security_headers)
    app.router.add_get("/healthz", healthz)
    app.router.add_get("/readyz", readyz)
    app.router.add_get("/metrics", metrics)
    app.router.add_get(f"{PREFIX}/openapi.json", openapi)
    for route in routes:
        mount(app, context, route)
    add_callbacks(app, context.channels)
    add_pages(app, context.sites)
    return app


async def _answer(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except web.HTTPNotFound:
        return error_response(Refusal("not_found", "there is nothing at this address"))


async def _add_security_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _EVERY_RESPONSE.items():
        response.headers.setdefault(name, value)
