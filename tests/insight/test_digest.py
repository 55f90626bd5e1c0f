"""Keeping the figures right while conversations change, and cheaply."""

import asyncio
import math
import time
from datetime import date, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import delete, select

from bot import background
from bot.insight import digest, report
from bot.insight.period import Period
from bot.insight.story import read_stories
from bot.insight.workbooks import visits_workbook
from bot.refusal import Refusal
from bot.store import conversations
from bot.store.tables.conversations import traces
from bot.store.tables.insight import tallies
from bot.wire.reports import ReportQuery
from tests.insight.test_scripted_day import sheets
from tests.support.history import DAY


def due_at(desk, played):
    return desk.db.read_now(conversations.find, played.id).digest_at


async def test_a_later_vote_moves_a_conversation_between_outcomes(desk):
    played = await desk.asked("运费怎么算")
    assert desk.report().totals.left == 1
    await played.votes(True)
    assert (desk.report().totals.left, desk.report().totals.confirmed) == (0, 1)
    await played.votes(False)
    assert dict(desk.report().totals).items() >= {"conversations": 1, "confirmed": 0, "unresolved": 1}.items()
    assert desk.db.read_now(lambda conn: conn.scalars(select(tallies.c.mark).where(tallies.c.times <= 0)).all()) == []


async def test_coming_back_to_say_thanks_is_the_same_conversation_and_to_ask_is_another(any_desk):
    played = await any_desk.asked("运费怎么算", "08:00")
    await played.goes_idle()
    await played.says("解决了，谢谢")
    assert dict(any_desk.report().totals).items() >= {"conversations": 1, "confirmed": 1}.items()
    await played.goes_idle()
    await played.says("保修多久")
    assert dict(any_desk.report().totals).items() >= {"conversations": 2, "confirmed": 1, "left": 1}.items()


async def test_a_typed_rating_counts(any_desk):
    played = await any_desk.served("您好")
    await played.says("4")
    figures = any_desk.report()
    assert (figures.totals.conversations, figures.ratings.scores) == (1, [0, 0, 0, 1, 0])


async def test_a_guess_at_the_intent_is_not_counted_as_one(any_desk):
    """The doubt is written into the trace, so that this does not hang on the examples."""
    for text in ("火星上的骆驼会滑雪吗", "运费怎么算"):
        await any_desk.asked(text)
    doubt = "update traces set body = json_set(body, '$.steps[1].read.commands[0].confidence', 0.3)"
    any_desk.db.write_now(lambda conn: conn.exec_driver_sql(doubt))
    assert [(one.intent, one.left) for one in any_desk.report().intents] == [("consult", 1), ("unclear", 0)]


async def test_opening_the_widget_without_a_word_is_no_work(any_desk):
    played = any_desk.customer()
    await played.act(lambda work: setattr(work.open(played.id), "language", "en"))
    assert due_at(any_desk, played) is None


async def test_figures_outlive_the_traces(any_desk):
    played = await any_desk.asked("运费怎么算")
    any_desk.catch_up()
    any_desk.db.write_now(lambda conn: conn.execute(delete(traces)))
    await played.votes(True)
    assert [(one.intent, one.confirmed) for one in any_desk.report().intents] == [("consult", 1)]


async def test_a_change_during_the_reading_is_not_lost(desk):
    played = await desk.asked("运费怎么算")
    (early,) = desk.db.read_now(read_stories, [played.id])
    stale = [digest.derive(early, desk.settings.timezone)]
    await played.votes(True)
    desk.db.write_now(digest.save, stale)
    assert due_at(desk, played) is not None
    assert desk.report().totals.confirmed == 1
    assert due_at(desk, played) is None
    # A slower worker's older reading comes last.
    desk.db.write_now(digest.save, stale)
    assert desk.report().totals.confirmed == 1


async def test_the_longer_a_conversation_the_more_seldom_it_is_read(any_desk):
    played, zone = await any_desk.asked("你好"), any_desk.settings.timezone
    assert digest.digest_some(any_desk.db, zone, played.now) == 1
    await played.act(lambda work: setattr(work.open(played.id), "position", 4000))
    readings = 0
    for _ in range(10):
        await played.after(30).says("你好")
        readings += digest.digest_some(any_desk.db, zone, played.now)
    assert readings == 1


async def test_one_that_cannot_be_read_does_not_hold_up_the_others(any_desk, caplog):
    broken = await any_desk.asked("运费怎么算", "09:00")
    await any_desk.asked("运费怎么算", "10:00")
    spoil = "update log set role = null, input = '{', client_id = 'button:1' where conversation_id = ? and position = 1"
    any_desk.db.write_now(lambda conn: conn.exec_driver_sql(spoil, (broken.id,)))
    assert any_desk.report().totals.conversations == 1
    assert "left out of the reports" in caplog.text


async def test_a_new_time_zone_moves_conversations_to_its_days(desk):
    await desk.asked("运费怎么算", "00:30")
    await digest.follow_zone(desk.db, desk.settings.timezone)
    desk.catch_up()
    await digest.follow_zone(desk.db, desk.settings.timezone)
    assert digest.digest_some(desk.db, desk.settings.timezone, math.inf) == 0
    london = ZoneInfo("Europe/London")
    await digest.follow_zone(desk.db, london)
    assert digest.digest_some(desk.db, london, math.inf) == 1
    figures = desk.db.read_now(report.report, Period(DAY - timedelta(1), DAY, london), [], "en")
    assert ([day.conversations for day in figures.days], figures.hours[16]) == ([1, 0], 1)


def test_a_day_on_which_the_clocks_change_is_whole():
    start, end = Period(date(2026, 3, 29), date(2026, 3, 29), ZoneInfo("Europe/London")).moments
    assert end - start == 23 * 3600


@pytest.mark.parametrize("start", ["2026-03-11", "2020-01-01"])
def test_a_backward_or_endless_period_is_refused(start):
    with pytest.raises(Refusal, match="period"):
        Period.of(ReportQuery(start=start, end=DAY), ZoneInfo("UTC"))


async def test_long_numbers_and_formulas_are_exported_as_typed(any_desk):
    typed = ["0012345678901234567", "+8613800001234", "@SUM(1,2)", "1e5", "-2+3"]
    for minute, text in enumerate(typed):
        await any_desk.asked(text, f"12:0{minute}")
    any_desk.catch_up()
    (rows,) = sheets(visits_workbook(any_desk.db, any_desk.period(), "", "zh")).values()
    assert [row[3] for row in rows[:0:-1]] == typed


@pytest.mark.parametrize(("load", "least", "most"), [(0, 0.1, 0.12), (0.15, 0.4, 0.45), (0.3, 4, 4.1)])
async def test_the_rest_after_a_batch_grows_with_the_load(monkeypatch, load, least, most):
    now = 0.0

    async def sleep(seconds):
        nonlocal now
        now += seconds

    monkeypatch.setattr(background, "asyncio", type("Loop", (), {"sleep": sleep}))
    monkeypatch.setattr(
        background, "time", type("Clock", (), {"perf_counter": lambda: now, "process_time": lambda: now * load})
    )
    await background.rest_after(0.1)
    assert least - 0.001 <= now <= most


async def test_one_worker_at_a_time_has_the_lease(store, monkeypatch):
    leases = [background.Lease(store, "job", worker) for worker in "abc"]
    held = await asyncio.gather(*(lease.held() for lease in leases))
    assert sorted(held) == [False, False, True]
    later = time.time() + background.LEASE_S + 1
    monkeypatch.setattr(background, "time", type("Clock", (), {"time": lambda: later}))
    assert await leases[held.index(False)].held()
    assert not await leases[held.index(True)].held()
