import asyncio
from importlib.resources import files

import pytest
import yaml
from aiohttp import web
from jsonschema import Draft202012Validator

from bot.refusal import Refusal
from bot.settings.shop import ShopSettings
from bot.shop.connect import connect
from bot.shop.views import order_views
from graph.shop import ActionResult, Claim, Notes, Order, OrderState, ShopUnavailable
from tests.llm.endpoint import Endpoint, hang
from tests.shop.running import (
    CUSTOMER,
    DELIVERED,
    GUESTS,
    GUESTS_PROOF,
    PAID,
    SHIPPED,
    THREE_LINES,
    UNPAID,
    action,
    connected,
    demo_api,
    effect,
    settings_for,
)

PARCEL = "YQ730126000301"
OWNER = Claim(customer_id=CUSTOMER)
ORDER = {"id": "1", "customer_id": CUSTOMER, "state": "paid", "title": "茶", "amount": "9.90"}


@pytest.fixture
async def demo(tmp_path):
    async with demo_api(tmp_path) as (url, ledger), connected(settings_for(url)) as (tools, shop):
        yield tools, shop, ledger


async def test_a_customer_sees_their_orders_and_parcel_in_their_language(demo):
    _, shop, _ = demo
    paid, shipped, *_ = await shop.recent_orders(CUSTOMER, "en")
    assert (paid.id, paid.title, paid.price, await shop.tracking(paid, "en")) == (
        PAID,
        "Celadon teapot",
        "¥168.00",
        None,
    )
    assert (await shop.tracking(shipped, "zh")).events[0].text == "已到达杭州转运中心"


@pytest.mark.parametrize(
    ("order_id", "claim", "shown"),
    [
        (PAID, OWNER, True),
        (UNPAID, OWNER, False),
        (GUESTS, OWNER, False),
        (GUESTS, Claim(), False),
        (GUESTS, Claim(proof=GUESTS_PROOF), True),
        (GUESTS, Claim(proof="+86 138-0000-０３６８"), True),
        (GUESTS, Claim(proof="0369"), False),
        (GUESTS, Claim(proof="8"), False),
        ("404", OWNER, False),
        (f"x/../{PAID}", OWNER, False),
        ("订单 1?a=%", OWNER, False),
    ],
)
async def test_an_order_goes_only_to_its_owner(demo, order_id, claim, shown):
    assert (await demo[1].order(order_id, claim, "zh") is not None) == shown


async def test_a_shop_that_ignores_the_proof_or_the_customer_leaks_nothing():
    async with Endpoint(ORDER, {"orders": [ORDER]}) as api, connected(settings_for(api.url)) as (_, shop):
        assert await shop.order("1", Claim(proof="1234"), "zh") is None
        with pytest.raises(ShopUnavailable, match="not the customer"):
            await shop.recent_orders("somebody-else", "zh")


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (hang, "no answer"),
        (503, "HTTP 503"),
        (lambda _: web.Response(text="<h1>Welcome</h1>"), "not JSON"),
        ([], "`answer`"),
        (ORDER | {"state": "WAIT_SEND"}, "`state`"),
        (ORDER | {"amount": "a lot"}, "`amount`"),
        (ORDER | {"id": "2"}, "not the order"),
    ],
)
async def test_a_shop_that_is_slow_down_or_talks_nonsense_is_unavailable_for_a_named_cause(answer, cause):
    deadline = 0.2 if answer is hang else 30
    async with Endpoint(answer) as api, connected(settings_for(api.url, deadline_s=deadline)) as (_, shop):
        with pytest.raises(ShopUnavailable, match=cause):
            await shop.order("1", OWNER, "zh")
        with pytest.raises(Refusal, match=cause):
            await order_views(shop, ["1"], CUSTOMER)


async def test_an_id_sent_as_a_number_keeps_its_digits():
    async with Endpoint(ORDER | {"id": 1234567890123456789}) as api, connected(settings_for(api.url)) as (_, shop):
        assert (await shop.order("1234567890123456789", OWNER, "zh")).id == "1234567890123456789"


@pytest.mark.parametrize(
    ("order_id", "name", "state", "paid_back"),
    [
        (PAID, "hurry", "paid", None),
        (PAID, "cancel", "cancelled", 168),
        (UNPAID, "cancel", "cancelled", None),
        (PAID, "change_address", "paid", None),
        (DELIVERED, "refund", "refunded", 96),
        (DELIVERED, "return", "returning", None),
        (DELIVERED, "exchange", "returning", None),
        (SHIPPED, "price_protection", "shipped", 30),
        (DELIVERED, "invoice", "delivered", None),
    ],
)
async def test_each_action_happens_once_however_often_it_is_sent(demo, order_id, name, state, paid_back):
    tools, _, ledger = demo
    results = await asyncio.gather(*(tools.perform(action(order_id, name, address="新路1号")) for _ in range(3)))
    assert {(result.outcome, ActionResult.model_validate(result.result).amount) for result in results} == {
        ("ok", paid_back)
    }
    assert (ledger.order(order_id).state, len(ledger.order(order_id).changes)) == (state, 1)


async def test_a_refusal_carries_the_shops_reason(demo):
    finished = await demo[0].perform(action(SHIPPED, "cancel"))
    assert (finished.outcome, finished.error) == ("failed", "订单当前为“运输中”，不能这样办理。")


async def test_a_refund_whose_answer_is_late_is_paid_once_and_reported(tmp_path):
    late = [True]

    @web.middleware
    async def first_answer_is_lost(request, handler):
        response = await handler(request)
        return await hang(request) if late and late.pop() else response

    async with (
        demo_api(tmp_path, first_answer_is_lost) as (url, ledger),
        connected(settings_for(url, action_timeout_s=1)) as (tools, _),
    ):
        finished = await tools.perform(action(DELIVERED, "refund"))
    assert (finished.outcome, finished.result["amount"], ledger.order(DELIVERED).refunded) == ("ok", "96.00", 96)


@pytest.mark.parametrize("answer", [{}, [], {"status": "pending"}, {"status": "done", "amount": "lots"}, None])
async def test_nonsense_is_never_taken_for_done(answer):
    async with Endpoint(answer) as api, connected(settings_for(api.url)) as (tools, _):
        assert (await tools.perform(action("1", "refund"))).outcome == "unknown"


async def test_staff_see_an_order_with_its_tracking_and_whether_it_is_this_customers(demo):
    views = await order_views(demo[1], [SHIPPED, UNPAID, "404", GUESTS, SHIPPED], CUSTOMER, verified=[GUESTS])
    assert [(v.order_id, v.owned, len(v.tracking)) for v in views] == [
        (SHIPPED, True, 3),
        (UNPAID, False, 0),
        (GUESTS, True, 4),
    ]
    assert await order_views(None, [PAID], CUSTOMER) == []


async def test_staff_see_an_orders_lines_and_notes(demo):
    (view,) = await order_views(demo[1], [THREE_LINES], None, "en")
    assert [(line.title, line.amount) for line in view.items][1] == ("Porcelain cups", "¥96.00")
    assert view.delivered_at and view.notes == {"invoice": "No invoice has been issued for this order yet."}


@pytest.mark.parametrize("junk", [None, "fragile", 3, [None], [{"sku": 1}], {"invoice": {"no": 1}, "refund": " "}])
async def test_junk_in_the_optional_fields_leaves_the_order_readable(junk):
    answer = ORDER | {"notes": junk, "items": junk, "delivered_at": junk if junk != 3 else ""}
    async with Endpoint(answer, {"orders": [answer]}) as api, connected(settings_for(api.url)) as (_, shop):
        assert await shop.order("1", OWNER, "zh") == Order(**ORDER)
        assert await shop.recent_orders(CUSTOMER, "zh") == (Order(**ORDER),)


async def test_one_bad_note_does_not_take_the_others_with_it():
    answer = ORDER | {"notes": {"invoice": "已开具", "refund": 0, "internal": "难缠"}}
    async with Endpoint(answer) as api, connected(settings_for(api.url)) as (_, shop):
        assert (await shop.order("1", OWNER, "zh")).notes == Notes(invoice="已开具")


async def test_a_tracking_number_gives_its_orders_id(demo):
    assert [await demo[1].order_of_parcel(number, "zh") for number in (PARCEL, "YQ1")] == [GUESTS, None]


@pytest.mark.parametrize("answer", [404, 405, 501, {}, lambda _: web.Response(text="<h1>Welcome</h1>")])
async def test_a_shop_that_cannot_look_up_a_parcel_knows_no_order_for_it(answer):
    async with Endpoint(answer) as api, connected(settings_for(api.url)) as (_, shop):
        assert (await shop.order_of_parcel(PARCEL, "zh"), len(api.calls)) == (None, 1)


@pytest.mark.parametrize("status", [400, 404, 422, 501])
async def test_an_action_that_the_shop_does_not_know_fails_at_the_first_try(status):
    async with Endpoint(status) as api, connected(settings_for(api.url)) as (tools, _):
        finished = await tools.perform(action("1", "repair", problem="不加热"))
    assert (finished.outcome, len(api.calls)) == ("failed", 1) and f"HTTP {status}" in finished.error


async def test_an_amount_is_sent_only_when_there_is_one():
    async with Endpoint({"status": "done"}) as api, connected(settings_for(api.url)) as (tools, _):
        await tools.perform(action("1", "refund"))
        await tools.perform(action("1", "refund", amount="12.5"))
    assert [call.body.get("amount", "absent") for call in api.calls] == ["absent", "12.5"]


@pytest.mark.parametrize(
    ("send", "more", "asked", "cause"),
    [
        (None, {}, action("1", "repair"), "shop.action"),
        ("{type: action}", {"actions": ["refund"]}, action("1", "repair"), "shop.actions"),
        ("{type: action}", {}, action("1", "refund", amount=5), "shop.action.send"),
        ("{money: amount}", {"partial_refunds": False}, action("1", "return", amount=5), "shop.partial_refunds"),
    ],
)
async def test_what_a_mapped_api_cannot_be_told_fails_unsent(send, more, asked, cause):
    async with Endpoint({"status": "done"}) as api:
        mapped = {"url": api.url, "method": "POST", "send": send} if send else None
        async with connected(ShopSettings(order={"url": api.url}, action=mapped, **more)) as (tools, _):
            finished = await tools.perform(asked)
    assert (finished.outcome, api.calls) == ("failed", []) and cause in finished.error


async def test_the_demo_and_the_client_keep_to_the_published_description(tmp_path):
    description = yaml.safe_load(files("bot.shop").joinpath("openapi.yaml").read_bytes())
    seen = set()

    def validate(content, value):
        Draft202012Validator(description | content["content"]["application/json"]["schema"]).validate(value)

    @web.middleware
    async def checked(request, handler):
        response = await handler(request)
        path = request.match_info.route.resource.canonical.removeprefix("/api")
        operation = description["paths"][path][request.method.lower()]
        validate(operation["responses"][str(response.status)], yaml.safe_load(response.text))
        if "requestBody" in operation:
            validate(operation["requestBody"], await request.json())
        seen.add(path)
        return response

    async with (
        demo_api(tmp_path, checked) as (url, _),
        connected(settings_for(url, live_products=True, coupons=True)) as (tools, shop),
    ):
        await tools.read("shop.products", {"product_ids": ["flask"]})
        await tools.perform(
            effect("shop.coupon", {"customer_id": "c1", "tier": "vip", "rule": "r", "amount": "5"}, "c")
        )
        await shop.recent_orders(CUSTOMER, "zh")
        await shop.tracking(await shop.order(GUESTS, Claim(proof=GUESTS_PROOF), "zh"), "zh")
        await shop.order_of_parcel(PARCEL, "zh")
        await tools.perform(action(DELIVERED, "refund", amount=5))
    schema = description["components"]["schemas"]["Order"]["properties"]
    assert seen == set(description["paths"])
    assert (set(schema), schema["state"]["enum"]) == (set(Order.model_fields), list(OrderState))


def test_a_shop_with_no_secret_is_refused():
    with pytest.raises(Refusal, match=r"shop\.secret"):
        connect({}, ShopSettings(base_url="https://shop.example.com"))
