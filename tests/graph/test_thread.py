"""Messages that are read with the subject and with what came before, on a shop that sells odds and ends."""

import pytest

from tests.graph.stage import choices, kinds, open_stage, play, words
from tests.llm.endpoint import model_that, says

FAQ = """问题,答案
洗地机仪表显示E7,E7是滚刷卡住了。
洗地机仪表显示E9,E9是电机线松了。
洗地机续航多少,洗地机续航40分钟。
滑板车仪表显示E7,E7是油门故障。
滑板车能带上地铁吗,滑板车折叠后可以。
滑板车续航多少,滑板车续航25公里。
ZX-26车架多重,ZX-26重13公斤。
ZX-29车架多重,ZX-29重14公斤。
接口返回429错误,429表示请求太频繁，请降低频率。
车架保修多久,车架保修5年。
可以分期付款吗,可以分3期。
会员有什么折扣,会员购买所有商品都可以打折。
"""


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shop")
    (folder / "faq.csv").write_text(FAQ, encoding="utf-8")
    async with open_stage(folder, folder / "faq.csv") as opened:
        yield opened


@pytest.mark.parametrize(
    ("texts", "answer"),
    [
        (("滑板车", "仪表显示E7"), "油门"),
        (("我的洗地机出毛病了", "显示e7"), "滚刷"),
        (("洗地机仪表显示E7", "那E9呢"), "电机线"),
        (("ZX-26车架多重", "29的呢"), "14公斤"),
        (("洗地机续航多少", "滑板车呢"), "25公里"),
        (("滑板车能带上地铁吗", "可以分期付款吗", "续航多少"), "25公里"),
        (("滑板车续航多少", "车架保修多久"), "5年"),
    ],
)
async def test_a_piece_or_a_follow_up_is_completed_from_the_subject(shop, texts, answer):
    result = await play(shop.talk(), *texts)
    assert kinds(result) == ["answer"] and answer in words(result)


@pytest.mark.parametrize("texts", [("接口返回429错误", "那403呢"), ("滑板车续航多少", "仪表显示E9")])
async def test_another_code_or_other_goods_do_not_get_the_answer(shop, texts):
    assert "answer" not in kinds(await play(shop.talk(), *texts))


async def test_pieces_sent_at_once_get_one_answer(shop):
    assert kinds(await shop.talk().say("滑板车", "仪表显示E7")) == ["answer"]


async def test_a_greeting_picks_no_choice(shop):
    talk = shop.talk()
    assert kinds(await talk.say("仪表显示E7")) == ["choices"]
    assert kinds(await talk.say("你好")) == ["text"]


async def test_three_different_questions_are_not_three_failures(shop):
    talk = shop.talk()
    assert [kinds(await talk.say(text)) for text in ("仪表显示E7", "续航多少", "车架多重")] == [["choices"]] * 3


async def test_a_rewording_that_the_bot_invited_is_tried(shop):
    talk = shop.talk()
    assert kinds(await talk.say(choices(await talk.say("车架多重"))[-1])) == ["miss"]
    assert kinds(await talk.say("续航多少")) == ["choices"]


async def in_english(talk):
    result = await talk.say("What discount do members get?")
    return result if kinds(result) == ["answer"] else await talk.say(choices(result)[0])


async def test_an_answer_in_another_language_says_so_and_offers_a_person(shop):
    result = await in_english(shop.talk())
    assert "only in Chinese" in words(result) and choices(result)[-1] == "Talk to a person"


@pytest.mark.parametrize(
    ("reply", "sent"), [("Members get a discount on all goods.", True), ("Members get 30% off all goods.", False)]
)
async def test_with_a_model_it_is_translated_under_the_guards(shop, reply, sent):
    async with model_that(says({"reply": reply})) as (model, _):
        result = await in_english(shop.talk("extends: shop\nnodes: {faq: {next: {default: suggest}}}", model=model))
    assert (words(result) == reply, "only in Chinese" in words(result)) == (sent, not sent)


@pytest.mark.parametrize("text", ["滚刷换了新的还是响", "清理过了，没用"])
async def test_how_a_fix_went_starts_no_request_and_does_not_get_the_fix_again(shop, text):
    result = await play(shop.talk(), "洗地机仪表显示E7了", text)
    assert result.trace.solved is False and kinds(result) == ["choices"]


async def test_different_questions_that_the_faq_lacks_fetch_nobody_and_the_same_one_again_does(shop):
    talk = shop.talk()
    assert [kinds(await talk.say(text)) for text in ("包邮吗", "有优惠券吗", "什么时候补货")] == [["miss"]] * 3
    assert (await talk.say("啥时候能补货")).handoff.reason == "misses"
