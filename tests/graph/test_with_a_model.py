"""The default flow with a language model: the real client, and a provider played at HTTP."""

from dataclasses import replace

import pytest

from kb.match import Decision
from tests.graph.stage import ORDER, kinds, words
from tests.llm.endpoint import hang, model_that, says

VAGUE = "那个寄回去的话钱的事儿是怎么弄的呢"
TRUTH = "商品有质量问题或发错货时，运费由我们承担；其他原因退货，运费由顾客承担。"
STRAIGHT_TO_THE_MODEL = "extends: shop\nstart: word"


def replying(reply, **more):
    return says({"intent": "consult", "confidence": 0.9, "reply": reply, "need_human": False} | more)


async def test_sure_answers_courtesies_picks_and_the_detail_asked_for_cost_no_call(stage):
    async with model_that(500) as (model, provider):
        talk = stage.talk(model=model)
        for text in ("你好", "运费怎么算", "怎么退货", "帮我申请退货", ORDER):
            await talk.say(text)
    assert not provider.calls and talk.tickets


async def test_a_grounded_reply_is_sent_and_its_tokens_are_counted(stage):
    async with model_that(replying(TRUTH)) as (model, provider):
        result = await stage.talk(STRAIGHT_TO_THE_MODEL, model=model).say(VAGUE)
    assert words(result) == TRUTH and result.replies[0].entry_id
    assert result.dialogue.tokens == sum(step.tokens for step in result.trace.steps) == 10 * len(provider.calls)


@pytest.mark.parametrize(
    ("answer", "flag"),
    [(replying("已经给您退了300元。"), "guard_blocked"), (500, "model_failed"), (hang, "model_failed")],
)
async def test_a_lie_or_a_failure_falls_back_and_is_flagged(stage, answer, flag):
    async with model_that(answer, timeout_s=0.5) as (model, _):
        result = await stage.talk(STRAIGHT_TO_THE_MODEL, model=model).say(VAGUE)
    assert kinds(result) in (["choices"], ["miss"]) and "300" not in words(result)
    assert flag in result.trace.flags and not result.tickets


async def test_the_models_own_need_for_a_person_hands_off(stage):
    async with model_that(replying("", need_human=True)) as (model, _):
        assert (await stage.talk(STRAIGHT_TO_THE_MODEL, model=model).say(VAGUE)).handoff.reason == "model"


class Doubtful:
    """The real reader, never sure, and the real matcher, sure only of the FAQ's own phrasings."""

    def __init__(self, real):
        self.real = real

    def at(self, location):
        return self

    async def match(self, text):
        match = await self.real.match(text)
        return match if match.exact else replace(match, decision=Decision.CHOICES)

    async def read(self, text):
        reading = await self.real.read(text)
        parts = tuple(part.model_copy(update={"confidence": 0.2}) for part in reading.parts)
        return reading.model_copy(update={"confidence": 0.2, "parts": parts})


async def test_the_model_settles_what_is_unclear_and_a_person_still_approves(stage):
    async with model_that(says({"intent": "refund", "request": "refund", "confidence": 0.95})) as (model, _):
        talk = stage.talk(model=model, comprehension=Doubtful(stage.ports.comprehension))
        result = await talk.say(f"{ORDER}那台机器我是一天都不想多留")
    assert result.trace.layer == "model" and not result.effects
    assert result.tickets[0].outline().status == "review"


@pytest.mark.parametrize(
    ("rewrite", "confidence", "answered"),
    [("寄回商品的运费由谁出", 0.9, True), ("寄回商品的运费由谁出", 0.1, False), ("有实体店吗", 0.9, False)],
)
async def test_a_rewritten_question_may_settle_a_match_and_not_change_the_subject(stage, rewrite, confidence, answered):
    async with model_that(replying("", question=rewrite, confidence=confidence)) as (model, _):
        talk = stage.talk(model=model, comprehension=Doubtful(stage.ports.comprehension))
        result = await talk.say(VAGUE)
    assert kinds(result) == (["answer"] if answered else ["choices"])


async def test_reasoning_can_read_the_customers_tickets(stage):
    flow = "extends: shop\nnodes: {triage: {next: {default: reason, faq: reason}}}"
    answers = 500, says({"tool": "ticket_history", "arguments": {}}), replying("")
    async with model_that(*answers) as (model, provider):
        talk = stage.talk(flow, model=model)
        reference = (await talk.say(f"给订单{ORDER}退款")).tickets[0].outcome.reference
        await talk.say("运费怎么算")
    assert reference in provider.calls[-1].body["messages"][-1]["content"]
