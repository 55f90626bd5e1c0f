"""A server that is connected to the demo shop, whose actions are recorded as they arrive."""

import contextlib
import itertools
import uuid
from decimal import Decimal

from aiohttp import web

from bot.demo.orders import sample_orders
from tests.shop.running import DELIVERED, SECRET, demo_api
from tests.support.clients import until
from tests.support.server import Server, identity

SETTINGS = """
[shop]
base_url = "{url}"
secret = "{secret}"
retry_after_s = [0]
[webhooks]
private_networks = ["127.0.0.1"]
[timing]
sweep_s = 0.2
"""
_NUMBERS = itertools.count(770000000001)


class ShopDesk:
    down = False

    def __init__(self):
        self.actions = []

    @web.middleware
    async def record(self, request, handler):
        if self.down:
            raise web.HTTPServiceUnavailable
        if request.method == "POST":
            self.actions.append(await request.json() | {"order": request.match_info["order_id"]})
        return await handler(request)

    def order(self, customer_id, like=DELIVERED, amount=300):
        sample = next(order for order in sample_orders() if order.id == like)
        own = {"id": str(next(_NUMBERS)), "customer_id": customer_id, "amount": Decimal(f"{amount}.00")}
        self.ledger.put(sample.model_copy(update=own))
        return own["id"]

    async def buyer(self, name=None, **order):
        """A signed-in customer, with one `order` of their own."""
        key = uuid.uuid4().hex
        customer = await self.server.customer(identity=identity(key, name=name))
        customer.id, customer.order = key, self.order(key, **order)
        return customer

    def asked(self, order):
        return [action for action in self.actions if action["order"] == order]


@contextlib.asynccontextmanager
async def shop_desk(folder, **options):
    desk = ShopDesk()
    async with (
        demo_api(folder, desk.record) as (url, desk.ledger),
        Server(folder / "data", settings=SETTINGS.format(url=url, secret=SECRET), **options) as desk.server,
    ):
        yield desk


async def start(agent, customer, request="refund", client_id=None, text="杯子有裂纹", **details):
    details = {"order": getattr(customer, "order", "")} | details
    body = {"client_id": client_id or uuid.uuid4().hex, "request": request, "details": details, "text": text}
    return await agent.http("POST", f"/conversations/{customer.session_id}/requests", json=body)


def change(agent, ticket, **changes):
    return agent.http("PATCH", f"/tickets/{ticket['ticket_id']}", json=changes)


def decide(agent, ticket, decision="approve", **more):
    body = {"pause_id": ticket["pause_id"], "decision": decision} | more
    return agent.http("POST", f"/tickets/{ticket['ticket_id']}/decision", json=body)


async def once(agent, ticket, **fields):
    """The ticket, once it has these fields."""

    async def fitting():
        now = await agent.http("GET", f"/tickets/{ticket['ticket_id']}")
        return all(now.get(name) == value for name, value in fields.items()) and now

    return await until(fitting)


async def timeline(agent, ticket):
    return (await agent.http("GET", f"/tickets/{ticket['ticket_id']}/timeline"))["items"]
