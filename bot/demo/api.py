"""The demo shop's side of the order interface in `bot/shop/openapi.yaml`."""

import asyncio
import secrets

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import JsonValue, ValidationError

from bot.demo.goods import listing
from bot.demo.ledger import Ledger
from bot.demo.orders import DemoOrder
from bot.demo.wording import carry_out, describe, track
from bot.tools.signing import is_signed
from graph.goods import CouponOrder
from graph.shop import ShopAction


def build_api(ledger: Ledger, secret: str) -> web.Application:
    @web.middleware
    async def signed_only(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not (secret and is_signed(secret, request.method, request.raw_path, request.headers, await request.read())):
            return web.json_response({"message": "bad signature"}, status=401)
        return await handler(request)

    async def find(request: web.Request) -> DemoOrder:
        order = await asyncio.to_thread(ledger.order, request.match_info["order_id"])
        if order is None:
            raise web.HTTPNotFound
        return order

    async def recent_orders(request: web.Request) -> web.Response:
        orders = await asyncio.to_thread(ledger.orders_of, request.match_info["customer_id"])
        return _answer({"orders": [describe(order, request.query.get("lang")) for order in orders]})

    async def one_order(request: web.Request) -> web.Response:
        order = await find(request)
        # The first number still counts, so that a guest who changes it is not shut out.
        verified = any(
            request.query.get("proof") in (phone, phone[-4:]) for phone in (order.phone, order.contact_phone)
        )
        return _answer(describe(order, request.query.get("lang")) | {"verified": verified})

    async def tracking(request: web.Request) -> web.Response:
        return _answer(track(await find(request), request.query.get("lang")))

    async def parcel(request: web.Request) -> web.Response:
        order = await asyncio.to_thread(ledger.order_of_parcel, request.match_info["tracking_number"])
        return _answer({"order_id": order.id} if order else None)

    async def act(request: web.Request) -> web.Response:
        try:
            action = ShopAction.model_validate({**await request.json(), "order_id": request.match_info["order_id"]})
            key = request.headers["Idempotency-Key"]
        except (ValidationError, ValueError, TypeError, KeyError):
            return web.json_response({"message": "an action and an Idempotency-Key are needed"}, status=400)
        return _answer(await asyncio.to_thread(ledger.act_once, key, action.order_id, lambda o: carry_out(o, action)))

    async def products(request: web.Request) -> web.Response:
        listings = map(listing, (await request.json())["product_ids"])
        return _answer({"products": [each for each in listings if each]})

    async def coupon(request: web.Request) -> web.Response:
        try:
            CouponOrder.model_validate_json(await request.read())
            key = request.headers["Idempotency-Key"]
        except (ValidationError, KeyError):
            return web.json_response({"message": "a coupon and an Idempotency-Key are needed"}, status=400)
        issued: JsonValue = {"status": "done", "code": f"TEA{secrets.token_hex(3).upper()}"}
        return _answer(await asyncio.to_thread(ledger.answer_once, key, issued))

    api = web.Application(middlewares=[signed_only])
    api.router.add_get("/customers/{customer_id}/orders", recent_orders)
    api.router.add_get("/orders/{order_id}", one_order)
    api.router.add_get("/orders/{order_id}/tracking", tracking)
    api.router.add_get("/parcels/{tracking_number}", parcel)
    api.router.add_post("/orders/{order_id}/actions", act)
    api.router.add_post("/products", products)
    api.router.add_post("/coupons", coupon)
    return api


def _answer(found: JsonValue) -> web.Response:
    if found is None:
        raise web.HTTPNotFound
    return web.json_response(found)
