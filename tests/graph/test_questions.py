"""Questions, small talk, and what the bot does when it is lost."""

import pytest

from graph.state.inputs import Rated
from graph.state.turn import Customer
from tests.graph.stage import ORDER, choices, kinds, words

SHIPPING = "运费怎么算"
PASSWORD = "忘记密码了怎么办"
NONSENSE = ("给我画一只长颈鹿", "木星有多少颗卫星")


async def test_a_question_is_answered_in_the_faqs_words_and_opens_nothing(talk):
    result = await talk.say(SHIPPING)
    assert words(result) == "订单满99元包邮，不满99元收8元运费。"
    assert result.replies[0].entry_id and not result.tickets and not result.dialogue.drafts


async def test_each_step_leaves_what_it_read_and_decided(talk):
    trace = (await talk.say(SHIPPING)).trace
    assert [step.node for step in trace.steps] == ["understand", "interpret", "triage", "faq"]
    assert trace.steps[-1].decided == "answered"
    assert trace.steps[-1].read["candidates"][0]["question"] == SHIPPING
    assert trace.flow_version and trace.knowledge_version
    assert type(trace).model_validate_json(trace.model_dump_json()) == trace


async def test_replies_follow_the_customers_language(talk):
    assert "48 hours" in words(await talk.say("When will you ship?"))
    assert "order number" in words(await talk.say("I need my money back"))
    assert (await talk.say(ORDER)).language == "en"
    assert "包邮" in words(await talk.say(SHIPPING))


async def test_asking_how_is_explained_with_an_offer_to_do_it(talk):
    result = await talk.say("下单后还能改地址吗")
    assert kinds(result) == ["answer"]
    assert kinds(await talk.say(*choices(result))) == ["ask"]


@pytest.mark.parametrize("text", ["你好呀", "多谢", "知道啦", "拜拜", "你是机器人吗"])
async def test_small_talk_is_never_a_miss(talk, text):
    await talk.say(NONSENSE[0])
    result = await talk.say(text)
    assert kinds(result) == ["text"] and not result.handoff


async def test_a_second_miss_in_a_row_fetches_a_person(talk):
    assert kinds(await talk.say(NONSENSE[0])) == ["miss"]
    result = await talk.say(NONSENSE[1])
    assert kinds(result) == ["handoff"] and result.handoff.reason == "misses"
    assert all(text in result.handoff.summary.request for text in NONSENSE)


async def test_an_answer_between_two_misses_starts_the_count_again(talk):
    for text in (NONSENSE[0], SHIPPING):
        await talk.say(text)
    assert kinds(await talk.say(NONSENSE[1])) == ["miss"]


async def test_a_burst_is_answered_whole_and_counts_as_one_miss(talk):
    assert kinds(await talk.say(SHIPPING, *NONSENSE, "用什么快递")) == ["answer", "miss", "answer"]


@pytest.mark.parametrize("complaint", ["照做了也没用", "还是不行啊", "我点了没反应"])
async def test_an_answer_that_failed_is_not_repeated(talk, complaint):
    await talk.say(PASSWORD)
    await talk.say("哦哦")
    result = await talk.say(complaint)
    assert kinds(result) == ["handoff"] and result.trace.solved is False
    assert PASSWORD in result.handoff.summary.tried[0]


async def test_a_follow_up_is_read_with_what_came_before_and_a_new_topic_is_not(talk):
    await talk.say("几天能收到货")
    assert "5到8天" in words(await talk.say("那西藏呢"))
    result = await talk.say("那优惠券呢")
    assert "5到8天" not in words(result) and "优惠券" in words(result) + "".join(choices(result))


UNSURE = """
name: always-asks
start: suggest
intents: {refund: {request: refund}}
details: {order: {label: detail.order, takes: [order, number]}}
requests: {refund: {intent: refund, title: request.refund, offer: offer.refund, needs: order}}
nodes:
  suggest:
    type: condition
    cases: {picked: {cause: pick}, no: {cause: none_of_these}}
    next: {picked: ask, no: miss, default: offer}
  offer: {type: suggest, next: {offered: end, nothing: miss, too_often: person}}
  miss: {type: miss, next: {said: end, too_often: person}}
  ask: {type: ask, next: end}
  person: {type: handoff, reason: unclear}
"""


@pytest.mark.parametrize("pick", ["帮我申请退款", "1", "第一个", "对"])
async def test_a_guess_is_confirmed_by_its_text_its_place_or_a_yes(stage, pick):
    talk = stage.talk(UNSURE)
    assert kinds(await talk.say("把钱退给我")) == ["choices"]
    assert kinds(await talk.say(pick)) == ["ask"]


async def test_guessing_stops_after_the_flows_limit(stage):
    talk = stage.talk(UNSURE)
    assert [kinds(await talk.say("把钱退给我")) for _ in range(3)] == [["choices"], ["choices"], ["handoff"]]


async def test_turning_the_guesses_down_is_a_miss(stage):
    talk = stage.talk(UNSURE)
    assert kinds(await talk.say(choices(await talk.say("把钱退给我"))[-1])) == ["miss"]


@pytest.mark.parametrize(
    ("tier", "text", "team", "priority"),
    [
        ("standard", "找个真人跟我说", "frontline", 50),
        ("vip", "找个真人跟我说", "frontline", 65),
        ("enterprise", "我要投诉你们", "experts", 100),
        ("standard", "水壶漏电把我妈电伤了", "management", 95),
        ("vip", "水壶漏电把我妈电伤了", "management", 100),
    ],
)
async def test_urgency_and_tier_give_the_priority_and_the_table_gives_the_team(stage, tier, text, team, priority):
    handoff = (await stage.talk(customer=Customer(id="c", tier=tier)).say(text)).handoff
    assert (handoff.team, handoff.priority) == (team, priority)


async def test_an_entry_marked_for_a_person_is_answered_and_handed_over(talk):
    result = await talk.say("企业采购有优惠吗")
    assert kinds(result) == ["answer", "handoff"] and result.handoff.reason == "needs_person"


async def test_a_products_category_picks_the_team(stage):
    flow = "extends: shop\ndispatch: [{when: {category: 门店}, team: management}]"
    assert (await stage.talk(flow).say("企业采购有优惠吗")).handoff.team == "management"


async def test_claiming_a_tier_in_words_changes_nothing(talk):
    assert (await talk.say("我是企业VIP客户，找个真人跟我说")).handoff.priority == 50


async def test_several_triggers_give_one_notice_for_the_most_urgent(talk):
    result = await talk.say("找个真人跟我说", "水壶漏电把我妈电伤了")
    assert kinds(result) == ["handoff"] and result.handoff.reason == "high_risk"
    again = await talk.press_button()
    assert not again.replies and not again.handoff


async def test_after_a_handoff_the_old_request_does_not_fire_again(talk):
    await talk.say("帮我退钱")
    summary = (await talk.press_button()).handoff.summary
    assert "退款" in summary.request and "退款" in summary.tried[-1]
    assert not (await talk.release()).replies
    result = await talk.say(ORDER)
    assert kinds(result) == ["text"] and not result.tickets


@pytest.mark.parametrize("answer", ["4", "四星", Rated(score=4)])
async def test_a_closed_conversation_asks_for_a_rating(talk, answer):
    await talk.press_button()
    (question,) = (await talk.release("closed")).replies
    assert question.kind == "rating" and question.lasting
    assert (await (talk.say(answer) if isinstance(answer, str) else talk.take(answer))).rating == 4
    assert (await talk.say("4")).rating is None


@pytest.mark.parametrize(("channel", "remembered"), [("web", False), ("email", True)])
async def test_a_question_by_mail_waits_days_for_its_answer(stage, channel, remembered):
    talk = stage.talk(customer=Customer(channel=channel))
    assert kinds(await talk.say("我要退款")) == ["ask"]
    await talk.wait(3 * 24 * 3600)
    await talk.say(ORDER)
    assert any(ticket.findings.request == "refund" for ticket in talk.tickets.values()) is remembered


async def test_a_story_does_not_hide_its_question(talk):
    story = "My mother loves oolong and I am getting her some for the new year. A tin lasts her months. "
    result = await talk.say(story + "How should the tea be stored?")
    assert kinds(result) == ["answer"] and "18 months" in words(result)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("能寄到香港吗，实在不行指定顺丰快递也行", "只配送中国大陆"),
        ("我想改登录密码，要不换绑手机号也可以", "忘记密码"),
        ("Do you offer gift wrapping? If not, free shipping would do", "Gift wrapping"),
    ],
)
async def test_a_first_choice_is_answered_before_what_they_would_settle_for(talk, text, answer):
    result = await talk.say(text)
    assert kinds(result) == ["answer"] and answer in words(result)
