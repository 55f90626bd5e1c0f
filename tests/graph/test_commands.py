"""From a message to commands: what changes them, what never does, and what validation refuses."""

import copy
import random

import pytest

from graph.interpret.courtesy import core_of
from graph.interpret.details.spans import WORDS
from graph.interpret.phrases import PHRASES
from graph.state.inputs import CustomerMessage
from graph.values import Verdict
from tests.graph.stage import ORDER, OTHER_ORDER, commands, kinds, only_ticket, play, words

REFUND = f"给订单{ORDER}退款"
OPENINGS = {
    "zh": ["你好", "您好，", "亲，在吗？", "不好意思，", "抱歉打扰了。", "嗨 ", "😊", "[微笑]", "谢谢，"],
    "en": ["Hi, ", "Hello! ", "hey there ", "Sorry to bother you, ", "Good morning. ", "🙂 ", "Thanks! "],
}
ENDINGS = {
    "zh": ["，谢谢", "谢谢啦", "。非常感谢您的帮助！", " 麻烦你了", "，辛苦了亲", "🙏🙏", "😭", "，不好意思"],
    "en": [", thanks", ". Thank you very much for your help today.", " thx", ". Sorry for the trouble!", " 🙏", " :)"],
}
LINKS = [" https://shop.example.com/item/673401928374.html?refund=1 ", " m.example.cn/h.5XyZ9 "]
MESSAGES = {
    "zh": [
        *("我要退款", "算了", "好的", "不对", "确认", ORDER, f"不是{ORDER}，是{OTHER_ORDER}", "运费怎么算", "那西藏呢"),
        *("水壶不加热了", "插座冒烟了", "转人工", "不退了", "第一个", "成都市武侯区样例路12号", "发票开了吗？", "2"),
    ],
    "en": [
        *(
            "Please withdraw my refund request",
            "Where is my parcel?",
            "yes",
            "never mind",
            "I want to talk to a person",
        ),
        *("my lamp flickers", "that's not what I asked", f"it's {OTHER_ORDER}", "12 Sample Street, Leeds"),
    ],
}
SO_FAR = [(), ("我要退款",), (REFUND,), ("运费怎么算",), (f"订单{ORDER}改地址",), (f"订单{ORDER}开发票", "上面写了")]


async def test_courtesies_emoji_and_links_never_change_a_messages_commands(stage):
    chance = random.Random(11)
    for so_far in SO_FAR:
        talk = stage.talk()
        for text in so_far:
            await talk.say(text)

        async def meaning(text, talk=talk):
            branch = copy.copy(talk)
            branch.tickets, branch.effects, branch._history = dict(talk.tickets), [], list(talk._history)
            result = await branch.say(text)
            return commands(result), result.language

        for language, messages in MESSAGES.items():
            for text in messages:
                expected = await meaning(text)
                for _ in range(4):
                    before = chance.choices([*OPENINGS[language], *LINKS], k=chance.randint(0, 2))
                    after = chance.choices([*ENDINGS[language], *LINKS], k=chance.randint(0, 2))
                    dressed = "".join((*before, text, *after))
                    assert await meaning(dressed) == expected, (so_far, dressed)


@pytest.mark.parametrize("text", ["你好像发错货了", "Hello Kitty的杯子有货吗", "帮我刻“妈妈，谢谢”", "no thanks"])
def test_what_only_looks_like_a_courtesy_stays(text):
    assert core_of(text).text == text


async def test_a_polite_withdrawal_starts_no_refund(talk):
    text = "Kindly withdraw my refund request. Thanks a lot for your patience."
    result = await play(talk, REFUND, text)
    assert [command["command"] for command in commands(result)] == ["withdraw"] and len(talk.tickets) == 1


async def test_withdrawing_a_request_that_is_not_in_this_conversation_fetches_a_person(talk):
    assert (await talk.say("帮我撤销退款申请")).handoff.reason == "too_late" and not talk.tickets


async def test_a_link_gives_no_order_language_or_alarm(talk):
    await talk.say("你好")
    result = await talk.say("https://shop.example.com/police/refund/673401928374")
    assert (kinds(result), result.language, result.handoff) == (["text"], "zh", None) and "链接" in words(result)
    assert kinds(await talk.say("https://shop.example.com/item/673401928374 我要退款")) == ["ask"]


async def test_the_trace_holds_the_commands_and_what_else_was_weighed(talk):
    result = await play(talk, "我要退款", f"单号{ORDER}")
    (step,) = [step for step in result.trace.steps if step.type == "interpret"]
    assert commands(result) == [{"command": "set_detail", "ticket": only_ticket(talk).id, "details": {"order": ORDER}}]
    assert [each["as"] for each in step.read["weighed"]] == ["gives a detail", "only details"]


@pytest.mark.parametrize("text", ["好的", "I no longer need it", "算了", "👍", "你好", "https://example.com/video"])
async def test_whatever_follows_a_reviewers_question_is_its_answer(talk, text):
    await talk.say(REFUND)
    await talk.decide(Verdict.REQUEST_INFO, "还需要吗")
    assert kinds(await talk.say(text)) == ["ticket"]
    assert text in only_ticket(talk).review.tried[-1]


async def test_a_question_in_reply_to_a_reviewer_is_answered_too(talk):
    await talk.say(REFUND)
    await talk.decide(Verdict.REQUEST_INFO, "请寄回")
    assert kinds(await talk.say("运费怎么算")) == ["ticket", "answer"] and only_ticket(talk).review


@pytest.mark.parametrize("text", ["就是这个位置", "盖子这里裂了", "运费"])
async def test_words_after_a_picture_join_its_ticket(talk, text):
    await talk.say(REFUND)
    await talk.take(CustomerMessage(text="", image_id="a"))
    assert kinds(await talk.say(text)) == ["text"]
    assert text in only_ticket(talk).review.request


@pytest.mark.parametrize(
    "text", ["不对", "你理解错了", "我问的不是这个", "that's not what I asked", "No, that is wrong"]
)
async def test_a_disputed_answer_counts_as_failed_and_invites_another_wording(talk, text):
    result = await play(talk, "运费怎么算", text)
    assert result.trace.solved is False and kinds(result) == ["miss"] and not result.handoff
    assert kinds(await talk.say("用什么快递")) == ["answer"]


VALIDATED = """
extends: shop
details:
  serial: {label: 序列号, ask: 请发序列号, free_text: 1, valid: 'SN\\d{6}'}
requests:
  repair: {needs: [order, serial]}
"""


async def test_a_value_that_fails_its_validator_is_asked_for_again(stage):
    talk = stage.talk(VALIDATED)
    result = await play(talk, f"订单{ORDER}我要维修", "SN12")
    assert kinds(result) == ["text", "ask"] and "序列号" in result.replies[0].text and not talk.tickets
    await talk.say("SN123456")
    assert only_ticket(talk).details["serial"] == "SN123456"


async def test_free_text_is_shown_back_before_it_is_filed(talk):
    result = await play(talk, f"订单{ORDER}帮我开发票", "跟上回写的一样")
    assert kinds(result) == ["choices"] and "跟上回写的一样" in words(result) and not talk.tickets
    assert kinds(await talk.say("不对")) == ["ask"]
    await play(talk, "样例茶叶铺", "👍")
    assert only_ticket(talk).details == {"order": ORDER, "invoice_title": "样例茶叶铺"}


@pytest.mark.parametrize("number", ["91330106MA0000000X", "913301007654321098"])
async def test_a_tax_number_alone_is_no_order(talk, number):
    assert kinds(await play(talk, f"订单{ORDER}帮我开发票", number))[-1] == "ask"
    await talk.say("样例茶业有限公司成都分公司")
    assert only_ticket(talk).details == {
        "order": ORDER,
        "tax_id": number,
        "invoice_title": "样例茶业有限公司成都分公司",
    }


@pytest.mark.parametrize(
    ("request_", "name", "text"),
    [
        ("改地址", "address", "成都市武侯区样例路12号，放门卫就行"),
        ("改地址", "address", "7 Sample Rd., Flat 3/2, St. Ives TR26 1AA"),
        ("开发票", "invoice_title", "样例石油股份有限公司成都分公司第九加油站"),
        ("开发票", "invoice_title", "成都样例咨询中心（有限合伙）"),
    ],
)
async def test_a_reply_is_kept_whole_where_the_finder_would_stop_early(talk, request_, name, text):
    await play(talk, f"订单{ORDER}帮我{request_}", text, "👍")
    assert only_ticket(talk).details[name] == text


@pytest.mark.parametrize("link", ["https://example.com/s?q=起火漏电", "https://example.com/投诉/退款?id=673401928374"])
def test_chinese_inside_a_link_is_set_aside_and_chinese_after_it_is_not(link):
    assert core_of(f"{link} 有货吗").text == core_of("https://example.com/有货吗").text == "有货吗"


def test_every_pattern_of_every_language_compiles():
    patterns = [language[name] for language in (PHRASES, WORDS) for name in language.names]
    assert all(pattern.groups >= 0 for pattern in patterns) and len(patterns) > 100
