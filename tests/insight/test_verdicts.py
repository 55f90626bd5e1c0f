"""What a customer's word on an answer does to the outcome, the gaps and the reply."""

import pytest

from bot.insight.digest import derive
from bot.insight.story import read_stories
from graph.shop import OrderState
from graph.values import Kind

HOURS = "客服几点上班"
REJECTIONS = [
    *(
        "不对",
        "你理解错了",
        "不是",
        "你搞错了吧",
        "文不对题",
        "别瞎扯了",
        "这不是我要的答案",
        "不满意",
        "一点帮助都没有",
    ),
    *("这回答太敷衍了", "你说的不对，页面上不是这么写的", "差评", "谢谢，但是没回答到点上", "No, that is wrong", "no"),
    *("nope, not it", "Incorrect.", "useless", "This is irrelevant", "bad answer", "you missed the point", "👎"),
]
NEITHER = [
    *("不用了", "不用了谢谢", "对不对", "没错", "没有了", "好的", "好吧，谢谢", "好的，不对的话我再来问", "no thanks"),
    *("No, thank you", "no worries", "is that right?", "nothing wrong with that", "thanks anyway"),
]
THANKS = ["谢谢", "好的谢谢", "有用", "多谢，再见", "解决了", "thanks", "very helpful", "that answers my question"]


def ending(desk, played):
    (story,) = desk.db.read_now(read_stories, [played.id])
    made = derive(story, desk.settings.timezone)
    return made.visits[0]["outcome"], [question["text"] for question in made.questions]


async def after_an_answer(desk, *texts):
    played = await desk.asked(HOURS)
    for text in texts:
        await played.says(text)
    return played


async def test_a_rejection_is_not_resolved_and_makes_a_gap_for_the_question(any_desk):
    for text in REJECTIONS:
        played = await after_an_answer(any_desk, text)
        assert ending(any_desk, played) in [("unresolved", [HOURS]), ("handed_off", [HOURS])], text
        reply = played.last()
        assert reply.kind == Kind.HANDOFF or reply.text.startswith(("抱歉没猜对", "Sorry I guessed wrong")), text


@pytest.mark.parametrize(("texts", "outcome"), [(NEITHER, "left"), (THANKS, "confirmed")])
async def test_only_thanks_confirm_an_answer(any_desk, texts, outcome):
    for text in texts:
        assert ending(any_desk, await after_an_answer(any_desk, text)) == (outcome, []), text


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["不对，我是说保修多久"], ("left", [HOURS])),
        (["不对", "保修多久", "谢谢"], ("confirmed", [HOURS])),
        (["不对", "谢谢"], ("unresolved", [HOURS])),
        (["不对，我是说火星上的骆驼会滑雪吗"], ("unresolved", [HOURS, "火星上的骆驼会滑雪吗"])),
        (["谢谢", "保修多久"], ("left", [])),
        (["谢谢", "不对"], ("unresolved", [HOURS])),
        (["好的", "no"], ("left", [])),
    ],
)
async def test_the_last_question_decides_and_a_rejected_one_stays_a_gap(any_desk, texts, expected):
    assert ending(any_desk, await after_an_answer(any_desk, *texts)) == expected


@pytest.mark.parametrize("text", ["wrong size was delivered", "地址写错了", "尺码不对能换吗", "不是很急"])
async def test_something_else_that_is_wrong_rejects_no_answer(any_desk, text):
    assert HOURS not in ending(any_desk, await after_an_answer(any_desk, text))[1]


async def test_an_answer_from_the_shop_can_be_rejected_too(any_desk):
    played, order = await any_desk.buyer(OrderState.SHIPPED)
    await played.says(f"订单{order}的快递到哪了")
    assert ending(any_desk, played) == ("left", [])
    await played.says("你理解错了")
    assert ending(any_desk, played) == ("unresolved", ["订单***的快递到哪了"])


async def test_a_request_that_was_carried_out_is_confirmed_and_counted_by_its_title(any_desk):
    played, order = await any_desk.buyer(OrderState.DELIVERED)
    await played.says(f"帮我开发票，订单号{order}")
    await played.says("个人")
    await played.picks(0)
    await any_desk.asked("运费怎么算")
    await any_desk.asked("开发票需要什么资料")
    report = any_desk.report()
    assert (report.totals.confirmed_rate, report.totals.assumed_rate) == (0.3333, 0.3333)
    assert [(one.request, one.conversations, one.confirmed) for one in report.requests] == [("invoice", 1, 1)]
