"""The demo storefront. Anybody may sign in as a sample customer, so its orders are public by design."""

import asyncio
import time
from importlib.resources import files
from pathlib import Path
from typing import Protocol

import jwt
from aiohttp import web
from pydantic import SecretStr

from bot.demo.api import build_api
from bot.demo.goods import goods, product_page, shelf
from bot.demo.ledger import Ledger
from bot.demo.orders import CUSTOMERS, sample_orders
from bot.demo.wording import catalogue, describe, track
from bot.settings.shop import ShopSettings

IDENTITY_LIFETIME_S = 12 * 3600
_FILES = {
    "shop.css": "text/css",
    "shop.js": "text/javascript",
    "product.js": "text/javascript",
    "wares.svg": "image/svg+xml",
    "icon.svg": "image/svg+xml",
    "zh.json": "application/json",
    "en.json": "application/json",
}
_HEADERS = {
    "Cache-Control": "no-cache",
    "Content-Security-Policy": "default-src 'self'; img-src 'self' blob: data:; base-uri 'none'",
    "X-Content-Type-Options": "nosniff",
}


class DemoSettings(Protocol):
    @property
    def data(self) -> Path: ...
    @property
    def shop(self) -> ShopSettings: ...
    @property
    def identity_secret(self) -> SecretStr | None: ...


def _language(request: web.Request) -> str:
    wanted = request.query.get("lang") or request.headers.get("Accept-Language", "zh")
    return "zh" if wanted.startswith("zh") else "en"


async def build_demo(settings: DemoSettings) -> web.Application:
    ledger = await asyncio.to_thread(Ledger, settings.data / "demo.sqlite3")
    static = {name: files(__package__).joinpath("static", name).read_bytes() for name in _FILES}
    index = files(__package__).joinpath("static", "index.html").read_text("utf-8")

    async def page(request: web.Request) -> web.Response:
        # The widget takes its language from the page as it loads.
        html = index.replace("{lang}", "zh-CN" if _language(request) == "zh" else "en")
        return web.Response(text=html, content_type="text/html", headers=_HEADERS)

    async def product(request: web.Request) -> web.Response:
        language = _language(request)
        if (found := goods(language).get(request.match_info["id"])) is None:
            raise web.HTTPNotFound
        return web.Response(text=product_page(found, language), content_type="text/html", headers=_HEADERS)

    async def picture(request: web.Request) -> web.Response:
        """One drawing of the sheet, as a file that an `img` can show."""
        name = request.match_info["id"]
        if name not in goods("zh"):
            raise web.HTTPNotFound
        drawings = static["wares.svg"].decode().replace(">", ' viewBox="0 0 120 120"><defs>', 1)
        svg = drawings.replace("</svg>", f'</defs><use href="#{name}"/></svg>')
        return web.Response(text=svg, content_type="image/svg+xml", headers=_HEADERS)

    async def file(request: web.Request) -> web.Response:
        name = request.match_info["name"]
        if name not in static:
            raise web.HTTPNotFound
        return web.Response(body=static[name], content_type=_FILES[name], charset="utf-8", headers=_HEADERS)

    async def sign_in(request: web.Request) -> web.Response:
        customer = request.match_info["customer"]
        if customer not in CUSTOMERS or not settings.identity_secret:
            raise web.HTTPNotFound
        claims = {
            "sub": customer,
            "name": catalogue(request.query.get("lang"))["customers"][customer],
            "tier": CUSTOMERS[customer],
            "exp": int(time.time()) + IDENTITY_LIFETIME_S,
        }
        return web.json_response({"identity": jwt.encode(claims, settings.identity_secret.get_secret_value())})

    async def state(request: web.Request) -> web.Response:
        language = request.query.get("lang")
        orders = [
            describe(order, language)
            | order.model_dump(mode="json", include={"product": True, "changes": {"__all__": {"action", "amount"}}})
            | {"phone": order.contact_phone, "tracking": track(order, language)}
            for order in await asyncio.to_thread(ledger.orders_of, request.query.get("customer") or None)
        ]
        return web.json_response({"wares": shelf(_language(request)), "orders": orders}, headers=_HEADERS)

    async def reset(_: web.Request) -> web.Response:
        await asyncio.to_thread(ledger.put, *sample_orders())
        return web.json_response({})

    demo = web.Application()
    demo.router.add_get("/", page)
    demo.router.add_get("/static/{name}", file)
    demo.router.add_get("/goods/{id}", product)
    demo.router.add_get("/pictures/{id}.svg", picture)
    demo.router.add_get("/state", state)
    demo.router.add_post("/sign-in/{customer}", sign_in)
    demo.router.add_post("/reset", reset)
    demo.add_subapp("/api", build_api(ledger, settings.shop.secret.get_secret_value()))
    return demo
