"""The shipped flow for a software help desk."""

import asyncio

import pytest

from bot.settings.tools import ToolSettings
from graph.flow.extending import shipped_text
from graph.state.turn import Customer
from tests.graph.stage import choices, kinds, words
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
        result = await desk.talk(customer=SIGNED_IN, tools=tools, model=model).say("我现在用的是什么套餐")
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


def lines(**amounts):
    return [{"name": name, "amount": amount} for name, amount in amounts.items()]


EARLIER = {"total": "¥480", "date": "2031-01-01", "lines": lines(Seats=420, Storage="60.00")}
LATEST = {"total": "¥675", "date": "2031-02-01", "lines": lines(SMS="¥75", seats="¥600"), "previous": EARLIER}


@pytest.fixture(scope="module")
async def ask_about(desk):
    answers = dict(ANSWERS)

    async def answer(request):
        return answers[request.path]

    async with Endpoint(answer) as api, billing_tools(api) as (tools, _):

        async def ask(text, bill=LATEST, **ports):
            answers["/last_invoice"] = bill
            return await desk.talk(customer=SIGNED_IN, tools=tools, **ports).say(text)

        yield ask


async def test_it_says_which_lines_are_new_gone_or_changed(ask_about):
    assert words(await ask_about("怎么多扣了195")).splitlines() == [
        "您最近一期账单为 ¥675（2031-02-01），上一期为 ¥480（2031-01-01），多了 ¥195。",
        "· seats：¥420 → ¥600，+¥180",
        "· 新增：SMS，+¥75",
        "· 本期不再有：Storage，-¥60",
    ]


@pytest.mark.parametrize(
    ("text", "said", "offers_person"),
    [
        ("为什么这个月贵了", "多了 ¥195", False),
        ("为啥比上个月多了一百九十五", "多了 ¥195", False),
        ("账单金额突然上去了", "多了 ¥195", False),
        ("怎么多了3个席位的钱", "多了 ¥195", False),
        ("怎么扣了675", "多了 ¥195", False),
        ("why is my bill higher", "New: SMS, +¥75", False),
        ("there is an extra 75 on my bill", "matches the change in SMS", False),
        ("多收了我两百块", "您提到的是 200，但这两期账单实际相差 ¥195", True),
        ("怎么多扣了675", "实际相差 ¥195", True),
        ("怎么扣了700元", "没有找到", True),
        ("Why did you charge me 50 more?", "You mention 50, but the two bills differ by ¥195", True),
        ("少扣了", "没有减少", True),
        ("what plan am I on", "You are on the Team plan", False),
    ],
)
async def test_it_holds_what_the_customer_says_against_the_bills(ask_about, text, said, offers_person):
    result = await ask_about(text)
    assert said in words(result) and bool(choices(result)) is offers_person


@pytest.mark.parametrize("text", ["charged twice", "I got billed twice in February", "被重复扣费了"])
async def test_a_double_charge_goes_to_a_person(ask_about, text):
    assert kinds(await ask_about(text)) == ["handoff"]


@pytest.mark.parametrize(
    ("bill", "said"),
    [
        (LATEST | {"total": "¥700"}, "leave +¥25 unaccounted for"),
        (LATEST | {"lines": []}, "no line that accounts"),
        (LATEST | {"previous": {"total": 480}}, "no line that accounts"),
        (LATEST | {"previous": EARLIER | {"total": "$480"}}, "can't compare"),
        (LATEST | {"total": "675,00 €"}, "can't compare"),
        (LATEST | {"lines": "none"}, "can't compare"),
        (ANSWERS["/last_invoice"], "came to ¥480.\nI can't compare"),
    ],
)
async def test_what_the_lines_do_not_explain_is_not_made_up_even_with_a_model(ask_about, bill, said):
    async with model_that(says({"reply": "Prices went up.", "need_human": False})) as (model, _):
        result = await ask_about("why is my bill higher", bill, model=model)
    assert said in words(result) and choices(result) == ["Talk to a person"]


async def test_sums_are_exact_and_lines_pair_by_id(ask_about):
    seats = {"id": 7, "name": "Seats (Jan)", "amount": "$1,000", "quantity": 10}
    earlier = {"total": "$1,000.30", "lines": [seats, *lines(Calls=0.1), *lines(Calls=0.2)]}
    more = seats | {"name": "Seats (Feb)", "amount": 1100, "quantity": 11}
    bill = {"total": "$1,095.20", "lines": [more, *lines(Calls=0.3, Credit="($5.10)")], "previous": earlier}
    assert words(await ask_about("I was overcharged by $94", bill)).splitlines() == [
        "Your latest bill is $1,095.20, which is $94.90 more than the one before, $1,000.30.",
        "· Seats (Feb): $1,000 → $1,100 (quantity 10 → 11), +$100",
        "· New: Credit, -$5.10",
    ]


async def test_a_long_bill_shows_its_largest_changes_and_sums_the_rest(ask_about):
    bill = {"total": 155, "lines": lines(base=100, **{f"x{n}": n for n in range(1, 11)})}
    said = words(
        await ask_about("why is my bill higher", bill | {"previous": {"total": 100, "lines": lines(base=100)}})
    )
    assert said.splitlines()[1::8] == ["· New: x10, +10", "· Smaller changes (2): +3 in all"]


@pytest.mark.parametrize("text", ["最多收几个成员", "可以多收藏几个模板吗", "怎么多了一个文件夹"])
async def test_other_things_that_there_are_more_of_get_no_bill(ask_about, text):
    assert "675" not in words(await ask_about(text))
