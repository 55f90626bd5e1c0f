"""How a message sounds, and how that reaches a condition, the dispatch and the staff turns later."""

import pytest

from graph.flow.load import FlowInvalid, load_flow
from graph.interpret.sentiment import sentiment_of
from tests.graph.stage import ORDER, kinds, only_ticket, play

HEARD = {
    "neutral": [
        *(
            "杯子收到就是碎的，麻烦换一个",
            "屏幕不亮了，开不了机",
            "好的谢谢",
            "请问有货吗😊",
            "垃圾桶有大号的吗",
            "滚筒洗衣机怎么操作",
        ),
        *(
            "不满意可以退吗",
            "这个好用吗",
            "好不好用",
            "我没有生气，就是问问",
            "不满99包邮吗",
            "吃完有点恶心",
            "能补差价吗",
            "给妈妈的礼物",
            "",
        ),
        *(
            "It arrived broken, could you send another?",
            "Thanks",
            "I'm not angry, just asking",
            "Do you sell garbage bags?",
        ),
        *(
            "If I'm not happy can I return it?",
            "A refund would be great",
            "Where is my order??",
            "USB HDMI VGA adapter",
        ),
    ],
    "positive": [
        "很好用，下次还来",
        "太感谢了",
        "特别满意",
        "👍",
        "[强][强]",
        "太好看了😭",
        "Love it, thank you!",
        "你們服務真好",
    ],
    "negative": [
        *("不太满意", "一点都不好用", "怎么还没发货", "麻烦看一下，有点失望，谢谢", "😞", "真棒，用了两天就坏了"),
        *("I'm not very happy with it", "Sorry, but this is disappointing", "Oh great, another delay", "still waiting"),
    ],
    "angry": [
        *("什么破玩意", "怎么还不发货！！！", "😡", "[发怒]", "气死我了，谢谢", "再不处理就打12315", "你們太過分了"),
        *("This is ridiculous", "WHY IS IT TAKING SO LONG", "f*** this", "x " * 2000 + "you are crooks"),
    ],
}
BY_SENTIMENT = "extends: shop\ndispatch: [{when: {sentiment: angry}, team: management}]"
ANGRY = "什么破玩意，我要退款"


@pytest.mark.parametrize("sentiment", HEARD)
def test_a_message_is_heard_for_what_it_is(sentiment):
    assert {text: heard for text in HEARD[sentiment] if (heard := sentiment_of(text)) != sentiment} == {}


@pytest.mark.parametrize(("opening", "team"), [(ANGRY, "management"), ("杯子碎了，我要退款", "frontline")])
async def test_the_dispatch_knows_of_anger_from_before_the_order_number(stage, opening, team):
    talk = stage.talk(BY_SENTIMENT)
    assert kinds(await talk.say(opening)) == ["ask"]
    result = await play(talk, "稍等", "好的", ORDER)
    ticket, angry = only_ticket(talk), team == "management"
    assert ticket.team == team and (ticket.review.sentiment == "angry") is angry
    assert result.trace.steps[0].changed.get("sentiment") == ("angry" if angry else None)


@pytest.mark.parametrize(
    ("then", "left"),
    [
        (["有点失望"], "angry"),
        (["谢谢"], "angry"),
        (["太感谢了"], "positive"),
        (["运费怎么算", "茶叶怎么保存"], "angry"),
        (["运费怎么算", "茶叶怎么保存", "能寄到香港吗"], "neutral"),
    ],
)
async def test_anger_ends_with_real_thanks_or_three_calm_questions(talk, then, left):
    await play(talk, ANGRY, *then)
    assert talk.dialogue.mood.sentiment == left


async def test_an_agent_is_told_and_afterwards_it_is_over(talk):
    await talk.say(ANGRY)
    assert (await talk.press_button()).handoff.summary.sentiment == "angry"
    await talk.release()
    assert (await talk.press_button()).handoff.summary.sentiment == "neutral"


async def test_it_is_over_after_a_long_silence(talk):
    await talk.say(ANGRY)
    await talk.wait(13 * 3600)
    await talk.say("你好")
    assert talk.dialogue.mood.sentiment == "neutral"


def test_a_misspelt_sentiment_is_a_fault():
    with pytest.raises(FlowInvalid, match="did you mean `angry`"):
        load_flow(BY_SENTIMENT.replace("angry", "angy"))
