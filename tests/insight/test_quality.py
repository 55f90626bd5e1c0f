"""The quality checks, and reviewing their findings."""

import json

import pytest

from bot.insight import findings, judge, rules
from bot.refusal import Refusal
from bot.wire.quality import FindingKind, FindingQuery, FindingReview
from tests.llm.endpoint import model_that, says


def listed(desk, **query):
    desk.catch_up()
    return desk.db.read_now(findings.listed, FindingQuery(**query), "zh")


def found(desk, **query):
    return [(one.kind, one.author_name or one.author, one.found or one.amount) for one in listed(desk, **query).items]


def change_rules(desk, **changes):
    desk.db.write_now(rules.save, desk.db.read_now(rules.current).model_copy(update=changes))
    desk.db.write_now(rules.check_again, 0, desk.moment("23:00"), desk.moment("23:00"))


async def test_good_service_gives_no_findings(any_desk):
    said = ["您好，马上为您查询。", "请稍等", "请稍等", "电水壶保修2年，非人为损坏免费维修。", "有问题随时联系我们。"]
    await (await any_desk.served(*said)).rates(3)
    await (await any_desk.asked("保修多久")).goes_idle()
    assert found(any_desk) == []


async def test_a_slow_reply_falls_to_whoever_had_the_customer(desk):
    played = desk.customer()
    played.thinking_s = 20
    await played.says("转人工")
    played.thinking_s = 1
    await played.after(400).is_claimed(desk.lin)
    await played.after(10).is_told(desk.lin, "您好")
    await played.after(900).says("在吗")
    await played.after(200).is_told(desk.lin, "在的")
    assert found(desk) == [], "it has not closed yet"
    await played.is_closed(desk.lin)
    assert sorted(found(desk)) == [("slow_reply", "bot", 20), ("slow_reply", "queue", 400), ("slow_reply", "小林", 200)]


@pytest.mark.parametrize(
    ("said", "finding"),
    [
        (["这个不归我管"], ("forbidden_word", "小林", "不归我管")),
        (["Please ＳＨＵＴ UP."], ("forbidden_word", "小林", "shut up")),
        (["That would be stupidity itself."], None),
        (["我保证明天送到。"], ("unsourced_promise", "小林", "保证")),
        (["请您在订单页面查看最新的物流进度。"] * 3, ("repeated_answer", "小林", 3)),
    ],
)
async def test_what_an_agent_said_is_checked(any_desk, said, finding):
    await any_desk.served(*said)
    assert found(any_desk) == ([finding] if finding else [])


async def test_the_bot_is_checked_too_and_the_customer_is_not(any_desk):
    change_rules(any_desk, forbidden_words=["包邮", "怎么算"])
    played = await any_desk.asked("运费怎么算")
    await played.says("要邮费吗")
    await played.goes_idle()
    assert sorted(found(any_desk)) == [*[("forbidden_word", "bot", "包邮")] * 2, ("repeated_answer", "bot", 2)]


async def test_a_low_rating_that_comes_after_the_check_is_found(desk):
    played = await desk.served("您好")
    assert found(desk) == []
    await played.after(60).rates(1, "答非所问")
    assert found(desk) == [("low_rating", "小林", "答非所问")]


async def test_new_rules_apply_to_the_past_and_reviews_are_kept(desk):
    await desk.served("这个不归我管")
    await desk.served("你闭嘴", "亲爱的", agent=desk.zhou)
    (reviewed,) = listed(desk, author=desk.lin).items
    desk.db.write_now(findings.review, reviewed.id, FindingReview(state="confirmed", note="已沟通"), "主管", 1, "zh")
    change_rules(desk, forbidden_words=["不归我管", "亲爱的"])
    assert found(desk) == [("forbidden_word", "小周", "亲爱的")]
    assert [(one.note, one.reviewed_by) for one in listed(desk, state="confirmed").items] == [("已沟通", "主管")]
    change_rules(desk, checks=[])
    assert found(desk) == []


async def test_findings_are_paged_and_counted(desk):
    for agent in (desk.lin, desk.lin, desk.zhou):
        await desk.served("你闭嘴", agent=agent)
    first = listed(desk, limit=2)
    last = listed(desk, limit=2, cursor=first.next)
    assert len({one.id for one in first.items + last.items}) == 3
    assert (last.next, first.kinds) == (None, {"forbidden_word": 3})
    assert [(one.name, one.count) for one in first.authors] == [("小林", 2), ("小周", 1)]


def test_two_editors_cannot_overwrite_each_others_rules(store):
    seen = store.read_now(rules.current)
    store.write_now(rules.save, seen)
    with pytest.raises(Refusal, match="somebody else"):
        store.write_now(rules.save, seen)


async def judged(desk, *answers, later=0):
    desk.catch_up()
    async with model_that(*answers) as (model, provider):
        await judge.judge_closed(desk.db, model, "zh", desk.moment("13:00") + later)
    return provider.calls


async def test_the_model_judges_only_when_asked_once_and_without_personal_details(desk):
    poor = says({"score": 1, "line": 3, "reason": "答非所问"})
    await desk.served("您好")
    assert await judged(desk, poor) == []
    change_rules(desk, checks=list(FindingKind), judge_guidance="留意称呼")
    await desk.served("我打13800001234找您")
    (call,) = await judged(desk, poor)
    sent = json.dumps(call.body, ensure_ascii=False)
    assert "留意称呼" in sent and "我打***找您" in sent and "13800001234" not in sent
    assert found(desk) == [("judgement", "小林", "答非所问")]
    assert await judged(desk, poor, later=judge.RETRY_S) == []


@pytest.mark.parametrize("answer", [{"score": 4}, {"score": None}, {"score": [1]}, "I cannot say"])
async def test_a_good_or_unreadable_judgement_is_no_finding(any_desk, answer):
    change_rules(any_desk, checks=list(FindingKind))
    await any_desk.served("您好")
    assert await judged(any_desk, says(answer))
    assert found(any_desk) == []


async def test_a_judgement_that_failed_is_tried_later(any_desk):
    change_rules(any_desk, checks=list(FindingKind))
    await any_desk.served("您好")
    assert await judged(any_desk, 401)
    assert await judged(any_desk, says({"score": 2, "reason": "敷衍"}), later=judge.RETRY_S)
    assert found(any_desk) == [("judgement", "小林", "敷衍")]
