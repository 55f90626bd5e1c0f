"""The catalogue and a language model: the real client, and a provider played at HTTP."""

import pytest

from graph.state.turn import Customer
from tests.graph.selling.goods import Stocked
from tests.graph.stage import commands, kinds, words
from tests.llm.endpoint import model_that, says

REASONS = "extends: shop\nstart: product_model"
SEARCH = says({"tool": "catalogue", "arguments": {"words": "羽绒服"}})


async def test_a_plain_question_costs_no_call(stage):
    async with model_that(500) as (model, provider):
        result = await stage.talk(model=model, goods=Stocked("clothes")).say("DN10多重")
    assert "1300" in words(result) and not provider.calls


@pytest.mark.parametrize(
    ("question", "shown"), [("显瘦的连衣裙", ["DR40"]), ("200以内的连衣裙", ["DR40", "DR41", "DR42"])]
)
async def test_the_model_rewords_and_may_bring_in_no_amount(stage, question, shown):
    asked = says({"commands": [{"command": "ask_products", "question": question}], "confidence": 0.9})
    async with model_that(asked) as (model, _):
        result = await stage.talk(model=model, goods=Stocked("clothes")).say("肚子肉肉想藏一藏，推荐条连衣裙")
    assert result.trace.layer == "model" and commands(result)[0]["command"] == "ask_products"
    ids = [card.id for card in result.replies[0].products]
    assert ids == shown


@pytest.mark.parametrize(
    ("reply", "sent"),
    [
        ("暖冬长款羽绒服 ¥899，满800减100。轻羽短款羽绒服 ¥399。", True),
        ("轻羽短款羽绒服有货，可收进口袋。", True),
        ("暖冬长款羽绒服 ¥399。", False),
        ("暖冬长款羽绒服 ¥799。", False),
        ("暖冬长款羽绒服只要 800 元。", False),
        ("轻羽短款羽绒服 ¥399，满800减100。", False),
        ("轻羽短款羽绒服克重 1300。", False),
        ("极地派克羽绒服有货，防风防水。", False),
    ],
)
async def test_every_price_and_figure_is_held_to_its_own_product(stage, reply, sent):
    async with model_that(says({}), SEARCH, says({"reply": reply, "need_human": False})) as (model, provider):
        talk = stage.talk(REASONS, Customer(), model=model, goods=Stocked("clothes"))
        result = await talk.say("东北那旮旯冻得慌咋整")
    assert (words(result) == reply, "guard_blocked" in result.trace.flags) == (sent, not sent)
    assert "¥899" in str(provider.calls[-1].body) and "799" not in str(provider.calls[-1].body)


async def test_what_the_model_cannot_answer_either_is_said_to_be_missing(stage):
    async with model_that(says({"reply": "", "need_human": False})) as (model, provider):
        result = await stage.talk(model=model, goods=Stocked("clothes")).say("JN30产地是哪")
    assert kinds(result) == ["miss"] and "没有写明" in words(result) and len(provider.calls) == 1
