import asyncio
import contextlib
import os
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from aiohttp import web

from bot.settings.shop import ShopSettings
from bot.shop.check import check_shop
from graph.shop import Claim
from tests.llm.endpoint import Endpoint
from tests.shop.running import CUSTOMER, GUESTS, GUESTS_PROOF, SECRET, action, connected, demo_api, settings_for
from tests.support.clients import until
from tests.support.server import KEFU, free_port

GUIDE = (Path(__file__).parents[2] / "docs" / "shop.md").read_text(encoding="utf-8")


def example(language, containing):
    return next(code for code in re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL) if containing in code)


def faults(findings):
    return {finding.subject: finding.detail for finding in findings if finding.verdict == "fault"}


def run_check(tmp_path, url, secret):
    (tmp_path / "kefu.toml").write_text(f'[shop]\nbase_url = "{url}"\nsecret = "{secret}"\n')
    command = [KEFU, *example("sh", "shop check").split()[1:], "--data", str(tmp_path)]
    return subprocess.run(command, capture_output=True, text=True)


@pytest.fixture(scope="module")
async def guides_shop():
    port = free_port()
    env = os.environ | {"SECRET": SECRET, "PORT": str(port)}
    shop = await asyncio.create_subprocess_exec(sys.executable, "-c", example("python", "run_app"), env=env)

    async def listens():
        with contextlib.suppress(OSError):
            (await asyncio.open_connection("127.0.0.1", port))[1].close()
            return True

    try:
        await until(listens)
        yield f"http://127.0.0.1:{port}"
    finally:
        shop.kill()
        await shop.wait()


async def test_the_guides_shop_passes_the_check_and_refunds_once(guides_shop, tmp_path):
    done = run_check(tmp_path, guides_shop, SECRET)
    assert (done.returncode, [line.split()[0] for line in done.stdout.splitlines()]) == (
        0,
        ["ok"] * 8 + ["untried"] * 3,
    )
    async with connected(settings_for(guides_shop)) as (tools, _):
        outcomes = [(await tools.perform(action("10000001", "refund", key))).outcome for key in "aab"]
    assert outcomes == ["ok", "ok", "failed"]


def test_a_wrong_secret_is_named_and_fails_the_command(guides_shop, tmp_path):
    done = run_check(tmp_path, guides_shop, "another")
    assert (done.returncode, "is shop.secret the shop's" in done.stdout, "Traceback" in done.stderr) == (1, True, False)


async def test_the_guides_mapping_works_on_an_existing_api():
    data = {"orderNo": "007", "userId": 42, "status": "WAIT_SEND", "goods": [{"name": "茶"}], "payment": 990}
    found = {"code": 0, "data": data | {"mobile": "138****1234"}}
    async with (
        Endpoint(found, found, found, {"code": 0, "data": None}, {"code": 0}, {"code": 5, "msg": "已超期"}) as api,
        connected(guides_mapping(api, orders=None, tracking=None)) as (tools, shop),
    ):
        order = await shop.order("007", Claim(customer_id="42"), "zh")
        assert (order.state, order.price, api.calls[0].target) == ("paid", "¥9.90", "/api/order/detail?orderNo=007")
        assert [item.title for item in order.items] == ["茶"]
        assert await shop.order("007", Claim(proof="1234"), "zh") == order
        assert await shop.order("007", Claim(proof="4321"), "zh") is None
        assert await shop.order("008", Claim(customer_id="42"), "zh") is None
        assert (await shop.recent_orders("42", "zh"), await shop.tracking(order, "zh")) == ((), None)
        assert (await tools.perform(action("007", "refund", reason="碎了"))).outcome == "ok"
        assert api.calls[-1].body == {"type": "refund", "remark": "碎了"}
        assert (await tools.perform(action("007", "refund"))).error == "已超期"
        calls = len(api.calls)
        assert ((await tools.perform(action("007", "install"))).outcome, len(api.calls)) == ("failed", calls)


def guides_mapping(api, **changes):
    mapping = tomllib.loads(example("toml", "shop.states").replace("https://erp.example.com", api.url))
    return ShopSettings(**mapping["shop"] | changes)


def erp(payment=59900):
    order = {"orderNo": "007", "userId": 42, "status": "WAIT_RECEIVE", "payment": payment, "createdAt": 1767225600000}
    order["goods"] = [{"name": "耳机", "paid": 50000}, {"name": "赠品"}]
    parcel = {"company": "云雀", "waybillNo": 123, "traces": [{"context": "已揽收", "time": "2026-01-02 08:00:00"}]}
    answers = {
        "/api/order/detail?orderNo=007": order,
        "/api/order/list?userId=42&pageSize=10": {"list": [order]},
        "/api/order/007/express": parcel,
    }
    return Endpoint(lambda request: {"code": 0, "data": answers.get(request.path_qs)})


async def test_the_guides_mapping_lists_and_tracks_orders_in_fen():
    async with erp() as api:
        findings = await check_shop(guides_mapping(api), "42")
        async with connected(guides_mapping(api)) as (_, shop):
            [listed], order = await shop.recent_orders("42", "zh"), await shop.any_order("007", "zh")
    assert faults(findings) == {}
    assert {"1 found", "007, shipped, ¥599.00", "云雀 123, 1 events"} <= {finding.detail for finding in findings}
    assert (listed.amount, listed.placed_at.year, [item.amount for item in order.items]) == (599, 2026, [500, None])


@pytest.mark.parametrize(
    ("unit", "payment", "named"),
    [
        (None, 59900, "¥59,900.00"),
        (None, "59900", "amount_unit"),
        ("fen", 599.5, "whole"),
        (None, "599.00", ""),
        ("yuan", 599, ""),
    ],
)
async def test_the_check_does_not_guess_a_unit(unit, payment, named):
    async with erp(payment) as api:
        fault = faults(await check_shop(guides_mapping(api, amount_unit=unit), order_id="007")).get("one order", "")
    assert named in fault and bool(fault) == bool(named)


@pytest.mark.parametrize(
    ("amount", "paid", "sent", "outcome", "result"),
    [
        ("19.99", 1999, [1999], "ok", {"status": "done", "amount": "19.99"}),
        (None, "59900", [None], "ok", {"status": "done", "amount": "599.00"}),
        ("19.99", 19.99, [1999], "unknown", None),
        ("19.995", 0, [], "failed", None),
    ],
)
async def test_an_action_is_sent_in_fen_and_its_answer_read_in_fen(amount, paid, sent, outcome, result):
    async with (
        Endpoint({"status": "done", "amount": paid}) as api,
        connected(settings_for(api.url, amount_unit="fen")) as (tools, _),
    ):
        finished = await tools.perform(action("007", "refund", amount=amount))
    assert ([call.body.get("amount") for call in api.calls], finished.outcome, finished.result) == (
        sent,
        outcome,
        result,
    )


async def test_the_demo_passes_and_is_only_read(tmp_path):
    methods = set()

    @web.middleware
    async def noted(request, handler):
        methods.add(request.method)
        return await handler(request)

    async with demo_api(tmp_path, noted) as (url, _):
        findings = await check_shop(settings_for(url), CUSTOMER, GUESTS, GUESTS_PROOF)
    assert ([finding.verdict for finding in findings], methods) == (["ok"] * 10 + ["untried"], {"GET"})


async def test_optional_fields_of_another_shape_are_named_and_are_no_fault():
    order = {"id": "1", "state": "paid", "title": "茶", "amount": "1", "items": 3, "notes": {"refund": 0}}
    async with Endpoint(order) as api:
        findings = await check_shop(settings_for(api.url), order_id="1")
    assert [f.detail.split(":")[0] for f in findings if f.verdict == "ignored"] == ["items, notes.refund"]


async def test_a_careless_shop_is_told_each_of_its_faults():
    order = {"id": "1", "customer_id": "c1", "state": "shipped", "title": "茶", "amount": "1", "verified": True}

    def answer(request):
        return {"orders": [order]} if "customers" in request.path else order

    async with Endpoint(answer) as api:
        found = faults(await check_shop(settings_for(api.url), "c1"))
    assert set(found) == {
        "an unknown order is not found",
        "an unknown customer has no orders",
        "a wrong signature is refused",
        "a guest's wrong proof is refused",
        "tracking",
    }
    assert "anybody can read your orders" in found["a wrong signature is refused"]
