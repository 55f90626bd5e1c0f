"""The shipped flow for a software help desk."""

import asyncio

import pytest

from bot.settings.tools import ToolSettings
from graph.flow.extending import shipped_text
from graph.state.turn import Customer
from tests.graph.stage import kinds, words
from tests.llm.endpoint import Endpoint, model_that, says
from tests.shop.running import connected, settings_for

BILL = "为啥这期账单多扣了钱"
SIGNED_IN = Customer(id="team-7")
ANSWERS = {
    "/subscription": {"plan": "Team", "renews_on": "2031-03-01"},
    "/last_invoice": {"total": "¥480", "date": "2031-02-01"},
}


@pytest.fixture(scope="module")
async def desk(stage):
    return await stage.taught(shipped_text("helpdesk"))


def billing_tools(api):
    names = ("subscription", "last_invoice")
    return connected(
        settings_for(""), {name: ToolSettings(url=f"{api.url}/{name}", retry_after_s=()) for name in names}
    )


def both_at_once():
    """Answers neither look-up until the other has been asked too."""
    barrier = asyncio.Barrier(2)

    async def answer(request):
        await barrier.wait()
        return ANSWERS[request.path]

    return answer


async def test_a_technical_question_goes_to_the_knowledge_base(desk):
    assert kinds(await desk.talk().say("忘记密码了怎么办")) == ["answer"]


async def test_billing_makes_two_look_ups_at_once_and_explains_them(desk):
    async with Endpoint(both_at_once()) as api, billing_tools(api) as (tools, _):
        result = await desk.talk(customer=SIGNED_IN, tools=tools).say(BILL)
    assert kinds(result) == ["answer"] and all(fact in words(result) for fact in ("Team", "¥480", "2031-03-01"))
    assert all(call.target.endswith("customer_id=team-7") for call in api.calls)


@pytest.mark.parametrize(
    ("reply", "shown"), [("您的套餐是 Team，最近一期账单是 ¥480。", True), ("账单是 ¥90。", False)]
)
async def test_a_model_words_the_explanation_only_from_the_results(desk, reply, shown):
    async with (
        Endpoint(both_at_once()) as api,
        billing_tools(api) as (tools, _),
        model_that(says({"reply": reply, "need_human": False})) as (model, _),
    ):
        result = await desk.talk(customer=SIGNED_IN, tools=tools, model=model).say(BILL)
    assert (words(result) == reply) is shown and "¥480" in words(result)


@pytest.mark.parametrize(("customer", "calls"), [(SIGNED_IN, 2), (Customer(), 0)])
async def test_billing_goes_to_a_person_for_a_guest_or_when_a_look_up_fails(desk, customer, calls):
    async with Endpoint(500) as api, billing_tools(api) as (tools, _):
        result = await desk.talk(customer=customer, tools=tools).say(BILL)
    assert result.handoff.reason == "billing" and len(api.calls) == calls


@pytest.mark.parametrize(("text", "reason"), [("我要投诉你们", "complaint"), ("希望能增加一个夜间主题", "suggestion")])
async def test_complaints_and_suggestions_get_a_ticket_and_a_person(desk, text, reason):
    result = await desk.talk().say(text)
    assert result.handoff.reason == reason and result.tickets


@pytest.mark.parametrize(
    "text",
    [
        "系统崩溃了！赶紧处理！",
        "网站打不开了，全公司都用不了",
        "我们这边所有账号都进不去了",
        "服务全挂了，急",
        "Everything is down and my whole team is stuck",
    ],
)
async def test_an_outage_is_critical_and_goes_to_management(desk, text):
    handoff = (await desk.talk().say(text)).handoff
    assert (handoff.reason, handoff.team, handoff.priority) == ("outage", "management", 95)


@pytest.mark.parametrize(
    "text",
    [
        "我发现了一个bug，导出的表格少一列",
        "我要反馈一个问题，搜索没结果",
        "我想升级到企业版",
        "我的图表加载不出来",
        "手机上的app闪退",
        "I want to report a bug",
        "I would like to upgrade our plan",
        "How do I add my colleague?",
    ],
)
async def test_a_bug_an_upgrade_or_a_how_to_fetches_nobody(desk, text):
    assert (await desk.talk().say(text)).handoff is None
