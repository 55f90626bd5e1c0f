"""Old conversations in the archive read as they did, on each database."""

import asyncio
import math
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from sqlalchemy import delete, insert, select, update

from bot import privacy
from bot.conversation import customer, history
from bot.conversation.admission import Identity
from bot.conversation.work import read_conversation
from bot.demo.history import generate, scripts
from bot.demo.setup import import_demo_faq
from bot.desk import archiving, conversation_search, lookups, search_index
from bot.insight import drilldown, findings, gaps, why
from bot.insight.digest import follow_zone
from bot.insight.product_report import product_report
from bot.insight.staff_report import staff_report
from bot.operations.backup import back_up, restore
from bot.server.demo import DESK
from bot.settings import Settings
from bot.settings.integrations import Retention
from bot.store import archive, conversations, log, outbox, staff
from bot.store.connect import open_database
from bot.store.copy import copy_store
from bot.store.tables import conversations as tables
from bot.store.tables.channels import parts
from bot.store.tables.insight import digests
from bot.store.tokens import DAY_S
from bot.studio.scripts import script_of
from bot.wire.agent import Browse, Transcript
from bot.wire.chat import OtherHistory, Send
from bot.wire.gaps import GapQuery
from bot.wire.paging import PageQuery
from bot.wire.quality import FindingQuery
from graph.values import Kind, Verdict
from tests.support.history import DAY
from tests.support.office import Office

QUESTION = "运费怎么算"
AGE_DAYS = 1e-9
TODAY = datetime.now(UTC).date()


def rows(db, table):
    return db.read_now(lambda conn: conn.execute(select(table).order_by(*table.primary_key)).all())


def archived(db):
    return {row.conversation_id for row in rows(db, tables.archives)}


async def archive_all(desk, days=AGE_DAYS):
    desk.catch_up()
    await archiving.archive_old(desk.db, days, "worker")


async def over(desk, text=QUESTION, *when, account=None):
    played = desk.customer(*when)
    if account:
        await played.signs_in(Identity(sub=account))
    await played.says(text)
    await played.goes_idle()
    return played


@pytest.fixture(autouse=True)
def no_rest(monkeypatch):
    monkeypatch.setattr(archiving, "rest_after", lambda _: asyncio.sleep(0))


async def test_every_report_and_every_conversation_reads_the_same_even_after_a_recount(desk, monkeypatch):
    monkeypatch.setattr(generate, "scripts_in", lambda _: [one.but(times=1) for one in scripts.scripts_in("zh")])
    monkeypatch.setattr(generate, "rest_after", lambda _: asyncio.sleep(0))
    db, now, page = desk.db, time.time(), PageQuery(limit=100)
    import_demo_faq(db, desk.settings)
    await generate.play_history(db, desk.settings, desk.dialogues, DESK, "player")
    days = TODAY - timedelta(generate.DAYS + 1), TODAY + timedelta(1)
    keys, period = sorted(one.id for one in db.read_now(conversations.where)), desk.period(*days)

    def reports(conn):
        lead = staff.where(conn, 0)[0].model_copy(update={"role": "admin"})
        return [
            staff_report(conn, period, lead, "zh"),
            product_report(conn, period, None),
            gaps.ranked(conn, GapQuery(), now, desk.dialogues.knowledge),
            findings.listed(conn, FindingQuery(), "zh"),
            *(drilldown.visits_behind(conn, period, figure, page) for figure in drilldown.FIGURES),
        ]

    def opened(conn, key):
        exported = privacy.export(conn, [key]).rows
        return [
            *(
                lookups.transcript(conn, Transcript(session_id=key, limit=2, **where))
                for where in ({}, {"before": 3}, {"after": 1}, {"after": 1000})
            ),
            log.after_seq(conn, key, 1, 2),
            log.before_seq(conn, key, 4, 2),
            traces := why.traces_of(conn, key, page),
            why.one_trace(conn, key, traces.items[-1].turn),
            script_of(conn, read_conversation(conn, key)),
            [sorted(exported.get(name, ()), key=str) for name in ("log", "traces", "tickets", "moves")],
        ]

    def everything():
        return desk.report(*days), db.read_now(reports), [db.read_now(opened, key) for key in keys]

    before, working = everything(), [rows(db, table) for table in archive.ARCHIVED]
    # Under one name, so that the lease keeps neither out.
    await asyncio.gather(*(archiving.archive_old(db, AGE_DAYS, "worker") for _ in range(2)))
    assert len(keys) > 20 and archived(db) == set(keys)
    assert [rows(db, table) for table in archive.ARCHIVED] == [[], []]
    assert everything() == before

    db.write_now(lambda conn: conn.execute(delete(digests)))
    await follow_zone(db, ZoneInfo("UTC"))
    assert everything() == before
    assert len(rows(db, digests)) == len(archived(db)) == len(keys)

    await Office(db, desk.settings).do(lambda work: [work.open(key) for key in keys])
    assert ([rows(db, table) for table in archive.ARCHIVED], archived(db)) == (working, set())
    assert everything() == before


async def test_only_what_is_old_and_wholly_over_is_archived(desk, monkeypatch):
    db, (old, hooked, unsent, back) = desk.db, [await over(desk) for _ in range(4)]
    await over(desk, QUESTION, "00:00", TODAY - timedelta(5))
    await desk.asked(QUESTION)
    closed_lately = await desk.asked(QUESTION)
    await closed_lately.after(time.time() - closed_lately.now - DAY_S).goes_idle()
    buyer, order = await desk.buyer("delivered")
    await buyer.says(f"订单{order}的水壶坏了，我要退款")
    await buyer.picks(0)
    assert [ticket.status for ticket in rows(db, tables.tickets)] == ["review"]
    await buyer.goes_idle()
    db.write_now(outbox.add, outbox.OutboxItem("a webhook", "webhook", hooked.id, ""), math.inf)
    part = {"conversation_id": unsent.id, "number": 1, "at": 0, "body": "", "state": "waiting"}
    db.write_now(lambda conn: conn.execute(insert(parts), part))

    await archiving.archive_old(db, 30, "worker")
    await archive_all(desk, None)
    assert archived(db) == set(), "neither before reports have read them, nor without the setting"

    before = time.time() - 30 * DAY_S
    batch, whole = [key for _, key in db.read_now(archiving.next_batch, before, (0, ""))], rows(db, tables.log)
    assert set(batch) == {old.id, back.id}
    with monkeypatch.context() as dying, pytest.raises(ZeroDivisionError):
        # After the log's rows have been deleted.
        dying.setattr(archive, "_trace_columns", lambda _: 1 / 0)
        await db.write(archiving.archive_batch, batch, before)
    assert (rows(db, tables.log), archived(db)) == (whole, set())

    await back.says(QUESTION)
    assert await db.write(archiving.archive_batch, batch, before) == 1
    await buyer.is_decided(desk.lin, Verdict.APPROVE)
    await buyer.picks(0)
    await buyer.after(3 * DAY_S).goes_idle()
    db.write_now(lambda conn: conn.execute(delete(tables.outbox)))
    await archive_all(desk, 30)
    assert archived(db) == {old.id, buyer.id, hooked.id}


async def test_a_customer_who_comes_back_sees_their_history_and_goes_on(desk):
    db = desk.db
    first, second = [await over(desk, QUESTION, clock, account="regular") for clock in ("08:00", "12:00")]
    await first.act(customer.send, first.id, resent := Send(client_id="once", text="发什么快递"))
    await first.goes_idle()

    def seen(conn):
        pages = [history.other_messages(conn, "new", "regular", OtherHistory(limit=1))]
        while pages[-1].more:
            older = OtherHistory(limit=1, before=pages[-1].messages[0].at)
            pages.append(history.other_messages(conn, "new", "regular", older))
        return pages, history.count_unread(conn, "regular")

    before, said = db.read_now(seen), db.read_now(log.whole, first.id)
    assert (len(before[0]), before[1]) == (6, 3)
    await archive_all(desk)
    assert (archived(db), db.read_now(seen)) == ({first.id, second.id}, before)

    await first.act(customer.send, first.id, resent)
    assert (db.read_now(log.whole, first.id), archived(db), db.read_now(seen)) == (said, {second.id}, before)
    await second.votes(helpful=False)
    assert second.last(Kind.ANSWER).helpful is False
    await archive_all(desk)
    await first.after(DAY_S).says(QUESTION)
    assert [entry.seq for entry in db.read_now(log.whole, first.id)] == list(range(1, len(said) + 3))
    assert len(db.read_now(why.traces_of, first.id, PageQuery()).items) == 3
    assert desk.report(DAY, DAY + timedelta(2)).channels == {"web": 4}


async def test_search_retention_copies_and_erasure_reach_the_archive(desk, tmp_path_factory):
    db, now = desk.db, time.time()
    played = await over(desk, "鹦鹉笼 SF-20260310 的运费怎么算，电话 138 0013 8000", account="bird-keeper")
    await played.says(QUESTION)
    await played.goes_idle()
    db.write_now(lambda conn: conn.execute(update(tables.traces).where(tables.traces.c.turn > 1).values(at=now)))
    await search_index.index_newest(db, math.inf)
    assert (await conversation_search.browse(db, Browse(query="鹦鹉笼"))).conversations
    await archive_all(desk)

    for query, found in [("鹦鹉笼", 0), ("bird-keeper", 1), (played.id, 1), ("sf-20260310", 1), ("13800138000", 1)]:
        page = await conversation_search.browse(db, Browse(query=query))
        assert len(page.conversations) == found, query
    assert page.matches[played.id].found == "138 0013 8000"

    whole = db.read_now(privacy.export_customer, "bird-keeper")
    assert "archives" not in whole.rows and "鹦鹉笼" in privacy.for_the_customer(whole).rows["log"][0]["text"]
    back_up(desk.settings, backup := tmp_path_factory.mktemp("backup") / "kefu.zip")
    restore(backup, restored := tmp_path_factory.mktemp("restored"))
    with open_database(Settings(data=tmp_path_factory.mktemp("copy"))) as copy:
        with open_database(Settings(data=restored)) as from_backup:
            copy_store(from_backup, copy)
        assert copy.read_now(privacy.export_customer, "bird-keeper").rows["log"] == whole.rows["log"]

    for days, kept in [(30, whole.rows["traces"][1:]), (1e-9, None)]:
        await privacy.forget_old(db, Retention(traces_days=days))
        left = db.read_now(privacy.export, [played.id]).rows
        assert (left.get("traces"), left["log"]) == (kept, whole.rows["log"])

    await Office(db, desk.settings).do(privacy.erase_customer, "bird-keeper")
    assert [rows(db, table) for table in (tables.archives, tables.log, tables.conversations)] == [[], [], []]
    assert desk.report().channels == {}
