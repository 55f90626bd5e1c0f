"""The demo shop on a real socket, in this process."""

import contextlib

from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.demo.api import build_api
from bot.demo.ledger import Ledger
from bot.settings.shop import ShopSettings
from bot.shop.connect import connect
from graph.shop import ACTION_TOOL, ShopAction
from graph.state.turn import Effect

SECRET = "the shop's secret"
CUSTOMER = "demo-customer"
PAID, SHIPPED, DELIVERED, UNPAID, GUESTS = (f"880126000{tail}" for tail in ("101", "102", "103", "201", "301"))
THREE_LINES = "880126000203"
GUESTS_PROOF = "0368"


@contextlib.asynccontextmanager
async def demo_api(folder, *middlewares):
    """Its address and its ledger. A middleware can make it slow or faulty."""
    ledger = Ledger(folder / "demo.sqlite3")
    app = web.Application(middlewares=middlewares)
    app.add_subapp("/api", build_api(ledger, SECRET))
    server = TestServer(app)
    await server.start_server(shutdown_timeout=0.01)
    try:
        yield f"http://127.0.0.1:{server.port}/api", ledger
    finally:
        await server.close()


def settings_for(url, **more):
    return ShopSettings(**{"base_url": url, "secret": SECRET, "retry_after_s": (0, 0, 0)} | more)


@contextlib.asynccontextmanager
async def connected(settings, declared=None):
    tools, shop = connect(declared or {}, settings)
    try:
        yield tools, shop
    finally:
        await tools.close()


def effect(tool, arguments, key="key-1"):
    return Effect(ticket_id="t", pause_id="p", tool=tool, arguments=arguments, idempotency_key=key)


def action(order_id, name, key="key-1", amount=None, **details):
    asked = ShopAction(order_id=order_id, action=name, amount=amount, details=details)
    return effect(ACTION_TOOL, asked.model_dump(mode="json"), key)
