"""Every figure of the dashboard, against one day whose totals are known."""

import asyncio
import io
from collections import Counter
from datetime import datetime, timedelta

import pytest
from python_calamine import CalamineWorkbook

from bot.insight.drilldown import FIGURES, visits_behind
from bot.insight.names import request_titles
from bot.insight.report import report
from bot.insight.workbooks import report_workbook, visits_workbook
from bot.knowledge import store
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.connect import open_database
from bot.wire.paging import PageQuery
from graph.shop import OrderState
from graph.values import Verdict
from kb.entry import entry_id
from tests.llm.endpoint import model_that, says
from tests.support.history import DAY, THINKING_S, Desk

BEFORE, AFTER = DAY - timedelta(1), DAY + timedelta(1)
MODEL_S = 0.1
FORMULA = '=1+2+"火星上的骆驼会滑雪吗"'


async def with_the_bot(desk, who):
    # Still the day before in UTC.
    who["left"] = await desk.asked("运费怎么算", "00:00:30")
    who["voted"] = await desk.asked("要邮费吗", "09:00")
    await who["voted"].votes(True)
    who["thanked"] = await desk.asked("保修多久", "09:10")
    await who["thanked"].says("解决了，谢谢")
    await who["thanked"].rates(5)
    who["unhelped"] = await desk.asked("保修多久", "10:00")
    await who["unhelped"].votes(False)
    who["missed"] = await desk.asked(FORMULA, "10:10")
    who["greeted"] = await desk.asked("你好", "10:20")
    who["midnight"] = await desk.asked("客服几点上班", "23:59:50")
    await who["midnight"].after(60).says("运费怎么算")


async def with_people(desk, who):
    served = who["served"] = await desk.asked("转人工", "11:00")
    await served.after(30).is_claimed(desk.lin)
    await served.after(10).is_told(desk.lin, "您好")
    await served.after(20).says("在吗")
    await served.after(20).is_told(desk.lin, "在的")
    await served.after(10).is_closed(desk.lin)
    await served.rates(4)

    kept = who["kept waiting"] = desk.customer("11:30")
    await kept.presses_button()
    await kept.after(100).is_claimed(desk.zhou)
    await kept.after(20).is_told(desk.zhou, "您好")
    await kept.after(30).is_closed(desk.zhou)
    await kept.rates(2)

    who["in the queue"] = await desk.asked("我要投诉你们", "14:00")

    taken = who["taken over"] = await desk.asked("运费怎么算", "15:00")
    await taken.after(5).is_claimed(desk.lin)
    await taken.after(10).is_told(desk.lin, "我来补充一下")
    await taken.after(10).is_closed(desk.lin)


async def with_orders(desk, who):
    who["refunded"], order = await desk.buyer(OrderState.DELIVERED, "16:00")
    await who["refunded"].says(f"我要退款，订单号{order}")
    await who["refunded"].picks(0)
    await who["refunded"].after(600).is_decided(desk.zhou, Verdict.APPROVE)
    await who["refunded"].picks(0)
    who["tracked"], order = await desk.buyer(OrderState.SHIPPED, "17:00", channel="api")
    await who["tracked"].says(f"帮我查物流，订单号{order}")


async def with_a_model(desk, who):
    """Returns the tokens that the provider charged."""
    tokens = 0
    for name, reply in [("worded", "蓝色保温杯99元。"), ("blocked", "保温杯只要1元，保证明天送到。"), ("failed", None)]:

        async def answer(_, reply=reply):
            await asyncio.sleep(MODEL_S)
            return (
                says({"intent": "consult", "confidence": 0.9, "reply": reply, "need_human": False}, 70)
                if reply
                else 401
            )

        async with model_that(answer) as (model, provider):
            await model.warm()
            who[name] = await desk.asked("保温杯多少钱", "20:00", model=model)
            tokens += 70 * len(provider.calls) * bool(reply)
    return tokens


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
async def day(request, dialogues, tmp_path_factory):
    url = request.getfixturevalue("postgres").new_database() if request.param == "postgresql" else None
    settings = Settings(data=tmp_path_factory.mktemp("day"), database_url=url)
    with open_database(settings) as db:
        desk, who = Desk(db, settings, dialogues), {}
        for play in (with_the_bot, with_people, with_orders):
            await play(desk, who)
            # Whatever is counted while it goes on must not be counted twice.
            desk.catch_up()
        desk.tokens = await with_a_model(desk, who)
        for played in who.values():
            await played.goes_idle()
        await desk.asked("有实体店吗", "23:59:59", BEFORE)
        await who["left"].after(24 * 3600).says("门店在哪里")
        desk.names, desk.figures = {played.id: name for name, played in who.items()}, desk.report()
        yield desk


def behind(day, figure, limit=50, cursor=None):
    return day.db.read_now(visits_behind, day.period(), figure, PageQuery(limit=limit, cursor=cursor))


def test_volume(day):
    figures = day.figures
    assert (figures.totals.conversations, figures.previous.conversations, figures.still_open) == (16, 1, 1)
    assert figures.channels == {"web": 15, "api": 1}
    by_hour = {hour: count for hour, count in enumerate(figures.hours) if count}
    assert by_hour == {0: 1, 9: 2, 10: 3, 11: 2, 14: 1, 15: 1, 16: 1, 17: 1, 20: 3, 23: 1}
    assert (figures.messages["customer"], figures.messages["agent"]) == (20, 4)
    assert [one.conversations for one in day.report(BEFORE, AFTER).days] == [1, 16, 1]
    assert day.report(channel="api").totals.conversations == 1


def test_confirmed_resolutions_are_counted_apart_from_those_who_left(day):
    counts = {"confirmed": 2, "left": 4, "unresolved": 4, "reviewed": 1, "handed_off": 4, "no_question": 1}
    rates = {"resolution_rate": 0.4, "confirmed_rate": 0.1333, "assumed_rate": 0.2667, "handoff_rate": 0.2667}
    assert dict(day.figures.totals) == {"conversations": 16} | counts | rates
    assert dict(day.figures.days[0]) == dict(day.figures.totals) | {"day": DAY, "tokens": day.tokens}


def test_handoff_reasons(day):
    reasons = {one.reason: one.conversations for one in day.figures.reasons}
    assert reasons == {"requested": 1, "button": 1, "complaint": 1, "takeover": 1}


def test_first_response_and_waits(day):
    assert dict(day.figures.first_response) == {"count": 16, "median": THINKING_S, "p90": THINKING_S}
    assert dict(day.figures.wait) == {"count": 2, "median": 40, "p90": 120}
    assert day.figures.unanswered == 1


def test_ratings(day):
    assert dict(day.figures.ratings) == {"count": 3, "mean": 3.67, "scores": [0, 1, 0, 1, 1]}


def test_sentiments(day):
    assert day.figures.sentiments["angry"] == 1
    assert sum(day.figures.sentiments.values()) == day.figures.totals.conversations


def test_intents_with_their_resolution(day):
    intents = {one.intent: (one.conversations, one.resolution_rate) for one in day.figures.intents}
    assert intents == {
        "consult": (10, 0.5),
        "human": (2, 0),
        "complaint": (1, 0),
        "refund": (1, 0),
        "logistics": (1, 1),
    }


def test_entries_most_and_never_used(day):
    most = [(one.question, one.uses, one.unhelpful) for one in day.figures.most_used.items]
    assert most[:2] == [("运费怎么算", 4, 0), ("保修多久", 2, 1)]
    assert sorted(most[2:]) == [("客服几点上班", 1, 0), ("蓝色保温杯多少钱", 1, 0)]
    assert {one.question for one in day.figures.never_used.items} == {"红色保温杯多少钱", "有实体店吗"}


def test_agents_load(day):
    lin = {"conversations": 2, "messages": 3, "decisions": 0, "held_s": 80, "mean_reply_s": 15, "mean_rating": 4}
    zhou = {"conversations": 1, "messages": 1, "decisions": 1, "held_s": 50, "mean_reply_s": 20, "mean_rating": 2}
    assert [dict(agent) for agent in day.figures.agents] == [
        {"id": day.lin, "name": "小林", "ratings": 1} | lin,
        {"id": day.zhou, "name": "小周", "ratings": 1} | zhou,
    ]


def test_the_models_tokens_and_latency(day):
    model = day.figures.model
    assert day.tokens > 0
    assert (model.tokens, model.latency.count, model.failures, model.blocked) == (day.tokens, 3, 1, 1)
    assert MODEL_S <= model.latency.median <= model.latency.p90


def test_each_figure_opens_its_own_conversations(day):
    expected = {
        "outcome:confirmed": {"voted", "thanked"},
        "outcome:unresolved": {"unhelped", "missed", "blocked", "failed"},
        "resolved": {"voted", "thanked", "left", "midnight", "tracked", "worded"},
        "open": {"in the queue"},
        "hour:1": set(),
        "hour:11": {"served", "kept waiting"},
        "intent:refund": {"refunded"},
        "request:refund": {"refunded"},
        "request": {"refunded", "tracked"},
        "reason:takeover": {"taken over"},
        "first_response": set(day.names.values()),
        "wait": {"served", "kept waiting"},
        "unanswered": {"in the queue"},
        "rating": {"thanked", "served", "kept waiting"},
        "rating:2": {"kept waiting"},
        f"entry:{entry_id('保修多久')}": {"thanked", "unhelped"},
        f"agent:{day.lin}": {"served", "taken over"},
        f"agent_decision:{day.zhou}": {"refunded"},
        "model": {"worded", "blocked", "failed"},
        "model_failed": {"failed"},
        "guard_blocked": {"blocked"},
        "sentiment:angry": {"in the queue"},
        "tag:unused": set(),
        "wrap_up:unused": set(),
    }
    assert {figure.partition(":")[0] for figure in expected} == set(FIGURES)
    assert {figure: {day.names[one.session_id] for one in behind(day, figure).items} for figure in expected} == expected
    with pytest.raises(Refusal, match="figure"):
        behind(day, "luck")


def test_pages_hold_each_conversation_once(day):
    """Three of them began at the same moment."""
    seen, page = [], behind(day, "", 2)
    while seen.extend(page.items) or page.next:
        page = behind(day, "", 2, page.next)
    assert Counter(one.session_id for one in seen) == Counter(day.names.keys())
    assert [one.started_at for one in seen] == sorted((one.started_at for one in seen), reverse=True)


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {name: book.get_sheet_by_name(name).to_python() for name in book.sheet_names}


@pytest.mark.parametrize("language", ["zh", "en"])
def test_the_report_exports_as_it_is_shown(day, language):
    titles = request_titles(language, day.dialogues.flow)
    summary, days, *_, agents, requests = sheets(
        report_workbook(day.db, day.period(), day.dialogues.knowledge.entries, language, titles)
    ).values()
    assert [value for _, value in summary[1:11]] == [DAY, DAY, "Asia/Shanghai", 16, 2, 4, 4, 1, 4, 1]
    assert days[1] == [DAY, 16, 2, 4, 4, 1, 4, 1, 0.4, 0.1333, 0.2667, day.tokens, 0.2667]
    assert [row[:2] for row in requests[1:]] == [[titles[name], 1] for name in ("refund", "track")]
    assert agents[1] == ["小林", 2, 3, 0, 80, 15, 1, 4]


def test_exported_conversations_are_in_the_shops_time_and_text_stays_text(day):
    (rows,) = sheets(visits_workbook(day.db, day.period(), "hour:10", "en")).values()
    assert [row[3] for row in rows[1:]] == ["你好", FORMULA, "保修多久"]
    assert rows[2][1] == datetime.fromisoformat(f"{DAY} 10:10")


def test_a_removed_entry_is_named_by_its_question(day):
    gone = day.dialogues.knowledge.entry(entry_id("保修多久"))
    for change in store.Change(None, gone), store.Change(gone, None):
        day.db.write_now(store.commit, [change], day.db.read_now(store.current_version), "lead", "")
    left = [entry for entry in day.dialogues.knowledge.entries if entry != gone]
    [use] = [one for one in day.db.read_now(report, day.period(), left, "zh").most_used.items if one.id == gone.id]
    assert (use.question, use.removed_question) == (None, "保修多久")
    assert ["How long is the warranty? (removed)", 2, 1] in sheets(report_workbook(day.db, day.period(), left, "en"))[
        "Entries"
    ]
