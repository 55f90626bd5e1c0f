"""What becomes a gap, how gaps are grouped, and what erasing a customer leaves."""

import json

import pytest
from sqlalchemy import select

from bot import privacy
from bot.insight import digest, gaps, merging
from bot.insight.grouping import Grouper
from bot.insight.masking import mask
from bot.insight.story import read_stories
from bot.refusal import Refusal
from bot.store.copy import whole_schema
from bot.wire.gaps import GapQuery, GapState

CAMEL = ["火星上的骆驼会滑雪吗", "火星的骆驼会不会滑雪", "骆驼在火星上能滑雪吗"]
PIANO = ["钢琴的琴键有几个", "钢琴一共有多少个琴键"]
WHALE = "鲸鱼为什么要唱歌"


def listed(desk, **query):
    desk.catch_up()
    return desk.db.read_now(gaps.ranked, GapQuery(**query), desk.moment("23:00"), desk.dialogues.knowledge).items


def texts(gap):
    return {phrasing.text for phrasing in gap.phrasings}


async def test_misses_are_grouped_by_meaning_and_ranked_by_count(desk):
    for text in [*PIANO, *CAMEL, CAMEL[1], "运费怎么算", "你好"]:
        await desk.asked(text)
    camel, piano = listed(desk)
    assert (camel.count, camel.kinds, texts(camel)) == (4, {"miss": 4}, set(CAMEL))
    assert (camel.phrasings[0].text, camel.phrasings[0].count) == (CAMEL[1], 2)
    assert texts(piano) == set(PIANO)
    assert [gap.id for gap in listed(desk, limit=1, cursor="1")] == [piano.id]
    assert listed(desk, kind="unhelpful") == []


async def test_without_embeddings_questions_are_grouped_by_spelling(any_desk):
    for text in [*CAMEL[:2], PIANO[0]]:
        await any_desk.asked(text)
    digest.digest_some(any_desk.db, any_desk.settings.timezone, float("inf"))
    assert Grouper(any_desk.db, None).group_some() == 3
    assert [texts(gap) for gap in listed(any_desk)] == [set(CAMEL[:2]), {PIANO[0]}]


async def test_a_pick_names_the_entry_that_the_question_meant(desk):
    played = await desk.asked("保温杯多少钱")
    assert [gap.kinds for gap in listed(desk)] == [{"unsure": 1}]
    await played.says("红色保温杯多少钱")
    (gap,) = listed(desk)
    assert (gap.kinds, texts(gap)) == ({"picked": 1}, {"保温杯多少钱"})
    assert (gap.entry.question, gap.entry.picked) == ("红色保温杯多少钱", 1)


@pytest.mark.parametrize("verdict", [lambda played: played.votes(False), lambda played: played.says("没用，还是不行")])
async def test_an_answer_that_did_not_help_is_a_gap(any_desk, verdict):
    await verdict(await any_desk.asked("保修多久"))
    (gap,) = listed(any_desk)
    assert (gap.kinds, texts(gap), gap.entry.unhelpful) == ({"unhelpful": 1}, {"保修多久"}, 1)


async def test_a_question_that_ended_with_a_person_brings_their_answer_masked(any_desk):
    played = await any_desk.asked(f"{CAMEL[0]}，我的电话13800001234")
    await played.presses_button()
    await played.after(5).is_claimed(any_desk.lin)
    for text in ["您好", "会的，王先生，教练稍后打13800001234联系您。", "再见"]:
        await played.after(5).is_told(any_desk.lin, text)
    (gap,) = listed(any_desk)
    assert texts(gap) == {f"{CAMEL[0]}，我的电话***"}
    assert gap.agent_answers == ["会的，***先生，教练稍后打***联系您。"]


async def test_a_question_put_straight_to_an_agent_is_a_gap_with_the_closest_entry(any_desk):
    played = any_desk.customer()
    await played.presses_button()
    await played.after(5).is_claimed(any_desk.lin)
    await played.after(5).says("在吗")
    await played.after(5).says("请问你们的客服几点上班")
    await played.after(5).is_told(any_desk.lin, "早上9点。")
    (gap,) = listed(any_desk)
    assert (gap.kinds, gap.agent_answers, gap.entry.question) == ({"handoff": 1}, ["早上9点。"], "客服几点上班")


async def test_repeating_a_question_counts_once(any_desk):
    played = await any_desk.asked(CAMEL[0])
    any_desk.catch_up()
    await played.says(CAMEL[0] + "？")
    assert [gap.kinds for gap in listed(any_desk)] == [{"handoff": 1}]


async def test_an_ignored_gap_stays_ignored_when_asked_again(desk):
    played = await desk.asked(CAMEL[0])
    await desk.asked(PIANO[0], "11:00")
    camel, piano = listed(desk)
    desk.db.write_now(gaps.change_state, piano.id, GapState.IGNORED)
    await played.says("运费怎么算")
    await desk.asked(PIANO[1])
    assert [(gap.id, gap.count) for gap in listed(desk)] == [(camel.id, 1)]
    desk.db.write_now(gaps.change_state, piano.id, GapState.OPEN)
    assert [gap.count for gap in listed(desk)] == [2, 1]


async def test_merged_gaps_take_new_questions_together_and_come_apart_again(desk):
    for text in [CAMEL[0], PIANO[0], PIANO[0], WHALE]:
        await desk.asked(text)
    camel, piano, whale = (listed(desk, q=word)[0].id for word in ("骆驼", "钢琴", "鲸鱼"))
    desk.db.write_now(merging.merge, whale, camel)
    desk.db.write_now(merging.merge, camel, piano)
    with pytest.raises(Refusal, match="one gap already"):
        desk.db.write_now(merging.merge, piano, whale)
    for text in [CAMEL[1], WHALE, PIANO[1]]:
        played = await desk.asked(text)
        desk.catch_up()
        await played.presses_button()
    (gap,) = listed(desk)
    assert (gap.id, gap.count, [one.text for one in gap.merged]) == (piano, 7, [CAMEL[0]])

    desk.db.write_now(merging.separate, camel)
    assert {gap.id: texts(gap) for gap in listed(desk)} == {camel: {*CAMEL[:2], WHALE}, piano: set(PIANO)}
    desk.db.write_now(merging.separate, whale)
    assert {gap.id: gap.count for gap in listed(desk)} == {camel: 2, piano: 3, whale: 2}
    with pytest.raises(Refusal, match="not merged"):
        desk.db.write_now(merging.separate, whale)


@pytest.mark.parametrize("erased", [0, 1])
async def test_a_merge_outlives_the_erasure_of_either_first_question(any_desk, erased):
    firsts = [await any_desk.asked(text, "09:00") for text in (CAMEL[0], PIANO[0])]
    for text in (CAMEL[1], PIANO[1]):
        await any_desk.asked(text)
    any_desk.db.write_now(merging.merge, *(listed(any_desk, q=word)[0].id for word in ("骆驼", "钢琴")))
    await any_desk.customer().act(privacy.erase, [firsts[erased].id])
    assert [texts(gap) for gap in listed(any_desk)] == [{CAMEL[1], PIANO[1], (PIANO, CAMEL)[erased][0]}]
    assert (CAMEL, PIANO)[erased][0] not in any_desk.db.read_now(everything)


def everything(conn):
    rows = (row for table in whole_schema().sorted_tables for row in conn.execute(select(table)))
    return json.dumps([list(row) for row in rows], ensure_ascii=False, default=str)


async def test_an_erased_customer_leaves_nothing_and_the_figures_stay_right(desk):
    await desk.asked(CAMEL[1], "12:00")
    await desk.asked("运费怎么算", "12:00")
    erased = await desk.asked(CAMEL[0], "09:00")
    await erased.presses_button()
    await erased.after(5).is_claimed(desk.lin)
    await erased.after(5).is_told(desk.lin, "这事不归我管")
    await erased.after(5).is_closed(desk.lin)
    assert [gap.count for gap in listed(desk)] == [2]
    kept = desk.db.read_now(privacy.export, [erased.id]).rows
    assert {"insight_gaps", "insight_questions", "insight_findings", "insight_visits"} <= kept.keys()
    (story,) = desk.db.read_now(read_stories, [erased.id])

    await desk.customer().act(privacy.erase, [erased.id])
    # A reading that was under way at the time.
    desk.db.write_now(digest.save, [digest.derive(story, desk.settings.timezone)])

    stored = desk.db.read_now(everything)
    assert not any(trace in stored for trace in (erased.id, CAMEL[0], "不归我管"))
    assert [(gap.count, texts(gap)) for gap in listed(desk)] == [(1, {CAMEL[1]})]
    figures = desk.report()
    assert (figures.totals.conversations, figures.hours[9], figures.reasons, figures.agents) == (2, 0, [], [])


@pytest.mark.parametrize(
    ("typed", "masked"),
    [
        ("手机１３８００００１２３４能改吗", "手机***能改吗"),
        ("call 138-0000-1234 or +44 20 7946 0958", "call *** or ***"),
        ("发到a.b@example.com可以吗", "发到***可以吗"),
        ("身份证11010119900307777X要填吗", "身份证***要填吗"),
        ("卡号6222 0212 3456 7890 123", "卡号***"),
        ("订单880126000101能合并吗", "订单***能合并吗"),
        ("我叫张小明，想问下", "我叫***，想问下"),
        ("My name is Alex Example and I need help", "My name is *** and I need help"),
        ("李娜 13800001234 能改吗", "*** *** 能改吗"),
        ("抬头写星河科技有限公司可以吗", "抬头写***可以吗"),
        ("微信号是tea_lover88", "微信号是***"),
        ("密码是abc12345对吗", "密码是***对吗"),
    ],
)
def test_personal_details_are_masked(typed, masked):
    assert mask(typed) == masked


def test_an_address_is_masked():
    assert not any(part in mask("寄到杭州市西湖区文三路100号2单元301可以吗") for part in ("文三路", "301"))


@pytest.mark.parametrize(
    "text",
    ["HS-K1满99元包邮吗", "2026-03-10前能到吗", "我叫了快递", "忘记密码了", "I am not sure", "明天下午能退30元差价吗"],
)
def test_what_a_question_is_about_is_kept(text):
    assert mask(text) == text
