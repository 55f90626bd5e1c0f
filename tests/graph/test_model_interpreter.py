"""The language model as the first interpreter: the real client, and a provider played at HTTP."""

import pytest

from tests.graph.stage import ORDER, OTHER_ORDER, commands, kinds, only_ticket, words
from tests.llm.endpoint import hang, model_that, says


def giving(*given, confidence=0.9):
    return says({"commands": list(given), "confidence": confidence})


def start(request, **details):
    return {"command": "start_request", "request": request, "details": details}


def refused(result):
    return [why for step in result.trace.steps for why in step.read.get("refused", [])]


async def test_it_sees_what_is_open_and_corrects_a_ticket(stage):
    correction = {"command": "correct_detail", "ticket": "1", "details": {"order": OTHER_ORDER}}
    async with model_that(giving(start("refund", order=ORDER)), giving(correction)) as (model, provider):
        talk = stage.talk(model=model)
        reference = (await talk.say(f"{ORDER}这东西我是一天都不想多留")).tickets[0].outcome.reference
        result = await talk.say(f"瞧我这眼神，{OTHER_ORDER}那个才算数")
    ticket, body = only_ticket(talk), provider.calls[1].body
    assert (ticket.reference, ticket.details["order"], ticket.status) == (reference, OTHER_ORDER, "review")
    assert result.trace.layer == "model" and body["temperature"] == 0
    assert (
        f'"request": "refund", "details": {{"order": "{ORDER}"}}, "status": "review"' in body["messages"][0]["content"]
    )


async def test_two_requests_in_one_message_each_get_their_details(stage):
    given = giving(start("cancel", order=ORDER), start("invoice", order=OTHER_ORDER, invoice_title="样例茶业有限公司"))
    async with model_that(given) as (model, _):
        talk = stage.talk(model=model)
        await talk.say(f"{ORDER}作罢；{OTHER_ORDER}报销要用，写样例茶业有限公司")
    assert [(t.findings.request, t.findings.details["order"], t.outcome.status) for t in talk.tickets.values()] == [
        ("cancel", ORDER, "review"),
        ("invoice", OTHER_ORDER, "review"),
    ]


@pytest.mark.parametrize(
    ("invalid", "why"),
    [
        (start("pay_me"), "no request pay_me"),
        ({"command": "approve", "ticket": "1"}, "not allowed"),
        ({"command": "correct_detail", "ticket": "7", "details": {"order": ORDER}}, "no such ticket"),
        ({"command": "pick", "choice": "全额退款"}, "not offered"),
        ({"command": "handoff", "intent": "emperor"}, "no intent"),
        ({"command": "decline"}, "incomplete"),
        ("refund", "not allowed"),
    ],
)
async def test_an_invalid_command_is_refused_and_the_local_interpreter_takes_over(stage, invalid, why):
    async with model_that(giving(invalid)) as (model, _):
        talk = stage.talk(model=model)
        result = await talk.say(f"订单{ORDER}我要退货")
    assert why in refused(result)[0] and "model_failed" in result.trace.flags
    assert (only_ticket(talk).request, result.trace.layer) == ("return", "rules")


@pytest.mark.parametrize(
    "details", [{"order": "99887766"}, {"order": 13912345678}, {"order": "1391"}, {"order": "那单"}, {"tier": "那单"}]
)
async def test_a_detail_that_is_not_in_the_message_or_does_not_fit_is_dropped(stage, details):
    async with model_that(giving(start("refund", **details))) as (model, _):
        talk = stage.talk(model=model)
        result = await talk.say("那单不合心意，我电话13912345678")
    assert kinds(result) == ["ask"] and len(refused(result)) == 1 and not talk.tickets


@pytest.mark.parametrize(
    "answer", [500, hang, says("退款"), says({"commands": "refund"}), giving(start("cancel"), confidence=0.3)]
)
async def test_when_it_fails_or_is_unsure_the_local_interpreter_reads_the_message(stage, answer):
    async with model_that(answer, timeout_s=0.3) as (model, _):
        result = await stage.talk(model=model).say(f"订单{ORDER}我要退货")
    assert [command["request"] for command in commands(result)] == ["return"]


async def test_it_cannot_say_yes_for_the_customer(stage):
    given = giving(start("invoice", order=ORDER, invoice_title="茶铺")), giving({"command": "confirm", "ticket": "1"})
    async with model_that(*given) as (model, _):
        talk = stage.talk(model=model)
        assert "茶铺" in words(await talk.say(f"{ORDER}报销要用，茶铺"))
        result = await talk.say("容我回头琢磨琢磨")
    assert "not allowed" in refused(result)[0] and not talk.tickets


async def test_it_cannot_talk_a_danger_down(stage):
    async with model_that(giving({"command": "chitchat"})) as (model, provider):
        result = await stage.talk(model=model).say("我的账号被盗了")
    assert result.handoff.reason == "high_risk" and not provider.calls


async def test_a_prompt_that_asks_for_a_bare_intent_does_not_overrule_a_correction(stage):
    async with model_that(says({"intent": "consult", "confidence": 0.99})) as (model, _):
        talk = stage.talk(model=model)
        await talk.say(f"订单{ORDER}我要退货")
        await talk.say(f"弄错了，是{OTHER_ORDER}")
    assert only_ticket(talk).details["order"] == OTHER_ORDER
