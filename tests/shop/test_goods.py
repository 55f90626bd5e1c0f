"""Live figures and coupons, over the standard interface and mapped."""

import asyncio
import tomllib
from decimal import Decimal

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.demo.goods import goods
from bot.demo.orders import PRICES
from bot.refusal import Refusal
from bot.settings.shop import ShopSettings
from bot.shop.check import check_shop
from bot.shop.connect import operations
from bot.shop.quotes import ShopQuotes
from graph.goods import COUPON_TOOL, CouponOrder
from graph.shop import ShopUnavailable
from kb.catalogue.product import Product
from tests.shop.running import connected, demo_api, effect, settings_for
from tests.shop.test_check import example, faults

COUPON = CouponOrder(customer_id="c1", tier="vip", rule="r", amount=10, min_basket=200).model_dump(mode="json")


def test_the_demos_sheets_agree_with_its_orders():
    for language in ("zh", "en"):
        assert {name: goods(language)[name].price for name in PRICES} == PRICES


async def test_figures_come_from_the_shop_or_not_at_all(tmp_path):
    down = []

    @web.middleware
    async def failing(request, handler):
        return down[0] if down else await handler(request)

    async with demo_api(tmp_path, failing) as (url, _):
        settings = settings_for(url, live_products=True)
        assert faults(await check_shop(settings, product=goods("zh")["flask"])) == {}
        found = faults(await check_shop(settings, product=Product(id="K9", name="Kettle")))
        assert "leaves out K9" in found["live price and stock"]
        async with connected(settings) as (tools, _):
            assert COUPON_TOOL not in tools.specs
            quotes = await ShopQuotes(tools, settings)(["kettle", "flask", "K9"])
            assert (list(quotes), quotes["kettle"].price, quotes["flask"].variants["松绿"].stock) == (
                ["kettle", "flask"],
                299,
                0,
            )
            nonsense = {"products": [{"id": "kettle", "price": "cheap"}]}
            for answer in (web.Response(status=503), web.Response(status=404), web.json_response(nonsense)):
                down[:] = [answer]
                with pytest.raises(ShopUnavailable):
                    await ShopQuotes(tools, settings)(["kettle"])


async def test_one_key_is_one_coupon_through_lost_answers_and_races(tmp_path):
    lost = []

    @web.middleware
    async def losing_the_first_answer(request, handler):
        answer = await handler(request)
        lost.append(answer.text)
        return answer if len(lost) > 1 else web.Response(status=502)

    async with (
        demo_api(tmp_path, losing_the_first_answer) as (url, _),
        connected(settings_for(url, coupons=True)) as (tools, _),
    ):
        first, same, other = await asyncio.gather(*(tools.perform(effect(COUPON_TOOL, COUPON, key)) for key in "aab"))
    assert first.outcome == "ok" and first.result == same.result != other.result
    assert (len(lost), len(set(lost))) == (4, 2)


async def test_the_guides_mapping_of_goods_works_in_fen():
    sent = []

    async def item(request):
        skus = [{"skuNo": "A-1", "salePrice": 9900, "left": -2}]
        known = request.match_info["id"] == "A"
        return web.json_response({"data": {"no": "A", "salePrice": 8850, "left": 4, "skus": skus} if known else None})

    async def grant(request):
        sent.append(await request.json())
        return web.json_response({"code": 0, "data": {"couponNo": "C77"}})

    app = web.Application()
    app.add_routes([web.get("/api/item/{id}", item), web.post("/api/coupon/grant", grant)])
    async with TestServer(app) as server:
        mapping = example("toml", "[shop.products]").replace("https://erp.example.com", str(server.make_url("")))
        settings = ShopSettings(**tomllib.loads(mapping)["shop"], amount_unit="fen")
        async with connected(settings) as (tools, orders):
            (quote,) = (await ShopQuotes(tools, settings)(["A", "B"])).values()
            issued = await tools.perform(effect(COUPON_TOOL, COUPON, "k1"))
    assert (orders, quote.price, quote.stock, quote.variants["A-1"].stock) == (None, Decimal("88.5"), 4, 0)
    assert sent == [{"userId": "c1", "value": 1000, "threshold": 20000, "requestNo": "k1"}]
    assert issued.result["code"] == "C77"
    with pytest.raises(Refusal, match="idempotent"):
        operations(settings.model_copy(update={"coupon": settings.coupon.model_copy(update={"idempotent": False})}))
