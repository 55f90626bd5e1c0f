import pytest

from bot.settings.tools import ToolSettings
from graph.model.act import declared_tools, reason_and_act, shop_tools
from graph.model.port import ModelFailure
from graph.model.prompts import default_prompts
from graph.model.values import Question, ReadTool, Sources
from graph.shop import Claim
from graph.tools import ToolSpec
from tests.llm.endpoint import Endpoint, hang, model_that, says
from tests.shop.running import CUSTOMER, GUESTS, GUESTS_PROOF, SHIPPED, UNPAID, connected, demo_api, settings_for

DONE = {"reply": ""}


def call(tool, **arguments):
    return {"tool": tool, "arguments": arguments}


async def run(outputs, tools, customer_id=CUSTOMER, own=(), **settings):
    async with model_that(*map(says, outputs), **settings) as (model, provider):
        question, sources = Question(text="我的东西呢"), Sources(own_orders=own)
        wording = await reason_and_act(model.begin(), default_prompts().act, question, sources, tools, customer_id)
    return wording, str(provider.calls[-1].body)


@pytest.fixture
async def shop(tmp_path):
    async with demo_api(tmp_path) as (url, _), connected(settings_for(url)) as (_, shop):
        yield shop


@pytest.fixture
async def api(tmp_path):
    """Declared tools, each offered to the model, and the endpoint behind them."""
    async with Endpoint({"plan": "pro"}) as endpoint:
        declared = {
            "bills": ToolSettings(url=endpoint.url + "/users/{user_id}/bills"),
            "parcel": ToolSettings(url=endpoint.url + "/parcel", parameters={"properties": {"orderNo": {}}}),
            "pay": ToolSettings(url=endpoint.url + "/pay", method="POST"),
        }
        async with connected(settings_for(endpoint.url), declared) as (tools, _):
            yield declared_tools(tools, tools.specs), endpoint


async def test_the_model_looks_things_up_and_answers_from_them(shop):
    reply = f"您的订单{SHIPPED}已发货，包裹已到达杭州转运中心。"
    outputs = [call("recent_orders"), call("order", order_id=SHIPPED), {"reply": reply}]
    wording, _ = await run(outputs, shop_tools(shop, Claim(customer_id=CUSTOMER), "zh"))
    assert (wording.text, [made.tool for made in wording.calls], wording.tokens) == (
        reply,
        ["recent_orders", "order"],
        30,
    )


async def test_somebody_elses_order_looks_like_no_order(shop):
    outputs = [call("order", order_id=UNPAID), call("order", order_id="1234567"), {"reply": f"订单{UNPAID}待付款。"}]
    wording, sent = await run(outputs, shop_tools(shop, Claim(customer_id=CUSTOMER), "zh"))
    assert wording.calls[0].error == wording.calls[1].error != ""
    assert (wording.text, "竹茶盘" in sent) == (None, False)


@pytest.mark.parametrize("proved", [True, False])
async def test_a_guests_proof_opens_only_the_order_that_it_proved(shop, proved):
    tools = shop_tools(shop, Claim(proof=GUESTS_PROOF), "zh", [GUESTS] * proved)
    _, sent = await run([call("order", order_id=GUESTS), DONE], tools, None)
    assert ("随行杯" in sent) == proved


async def test_the_customer_comes_from_the_identity_whatever_the_model_says(api):
    tools, endpoint = api
    await run([call("bills", user_id="somebody-else", all_users=True), DONE], tools)
    assert [made.target for made in endpoint.calls] == [f"/users/{CUSTOMER}/bills"]


async def test_a_guest_is_offered_no_tool_that_needs_an_identity(api):
    tools, endpoint = api
    _, sent = await run([call("bills", user_id=CUSTOMER), DONE], tools, None)
    assert (endpoint.calls, '"name": "bills"' in sent) == ([], False)


async def test_a_declared_tool_takes_only_orders_that_the_customer_owns(api):
    tools, endpoint = api
    outputs = [call("parcel", orderNo="222"), call("parcel"), call("parcel", orderNo="111"), DONE]
    await run(outputs, tools, own=("111",))
    assert [made.target for made in endpoint.calls] == ["/parcel?orderNo=111"]


async def test_writes_and_the_shops_unchecked_operations_are_out_of_reach(api):
    tools, endpoint = api
    wording, _ = await run(
        [call("pay"), call("shop.action"), call("shop.order", order_id="111"), DONE], tools, own=("111",)
    )
    assert (endpoint.calls, {made.error for made in wording.calls}) == ([], {"there is no such tool"})


async def test_a_model_that_never_answers_is_stopped():
    async def history(_):
        return [{"reference": "T1"}]

    wording, _ = await run([call("tickets")], [ReadTool(ToolSpec(name="tickets"), history)])
    assert (len(wording.calls), wording.failure) == (4, ModelFailure.OVER_BUDGET)


async def test_a_slow_tool_cannot_outlast_the_turn():
    wording, _ = await run([call("slow")], [ReadTool(ToolSpec(name="slow"), hang)], timeout_s=1)
    assert wording.failure is ModelFailure.TIMEOUT
