"""Records and the search's index on each database: merging, erasing, moving and migrating."""

import asyncio
import math
import sqlite3
import time
import zipfile

import pytest
from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, Table, insert, select

from bot import privacy
from bot.conversation import admission
from bot.conversation.transcript import Line, say
from bot.desk import actions, conversation_search, customer_edits, customer_lists, search_index, tagging
from bot.insight import labels
from bot.insight.drilldown import visits_behind
from bot.insight.period import Period
from bot.operations.backup import back_up, restore
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.connect import connect_database, open_database
from bot.store.copy import copy_store, whole_schema
from bot.store.migrate import SCRIPTS, migrate
from bot.store.tables.insight import visits
from bot.wire.agent import Browse
from bot.wire.customers import CustomerChange, CustomerQuery, TagChange
from bot.wire.paging import PageQuery
from bot.wire.reports import ReportQuery
from graph.values import Kind, Role
from tests.store.freeze import RELEASED
from tests.support.office import Office


@pytest.fixture
def office(store, store_settings):
    return Office(store, store_settings, wrap_up_reasons=["已解决"])


def write(work, text, key=None, sub=None, name=None, contact=None):
    conversation = work.open(key) if key else admission.start(work, "web", "zh")
    if sub:
        admission.identify(conversation, admission.Identity(sub=sub, name=name))
    conversation.contact = contact or conversation.contact
    say(work, conversation, Line(Role.CUSTOMER, Kind.TEXT, text))
    return conversation.id


def listed(db, **query):
    page = db.read_now(customer_lists.page_of, CustomerQuery(limit=1, **query))
    return [one.name or one.id for one in page.items] + (
        listed(db, **query | {"cursor": page.next}) if page.next else []
    )


async def found(db, query, **more):
    page = await conversation_search.browse(db, Browse(query=query, **more))
    return [row.session_id for row in page.conversations]


def dump(db):
    tables = whole_schema().sorted_tables
    return db.read_now(lambda conn: {table.name: set(conn.execute(select(table))) for table in tables})


async def test_customers_are_found_merged_and_separated(office, store):
    lead = office.agent("lead", role="supervisor")
    await office.do(write, "你好", None, "u-1", "陳美玲")
    guest = await office.do(write, "在吗", None, None, None, "138 0013 8000")
    await office.do(write, "Hi", None, "u-2", "Émile")
    await office.do(customer_edits.change, "u-2", CustomerChange(tags=["50%", "批发"], contacts=["E@Example.com"]))
    await office.do(customer_edits.add_note, lead, guest, "电话里很着急")
    for query, names in [
        ({}, ["Émile", guest, "陳美玲"]),
        *(({"q": q}, [guest]) for q in ("13800138000", "１３８-0013-8000", f"访客 {guest[-4:].upper()}", guest)),
        *(({"q": q}, ["Émile"]) for q in ("éMILE 批發", "e@example", "u-2", "%")),
        ({"q": "陈美"}, ["陳美玲"]),
        ({"q": "陈 批发"}, []),
        ({"tag": "批发"}, ["Émile"]),
        ({"tag": "批"}, []),
    ]:
        assert listed(store, **query) == names, query

    await office.do(customer_edits.block, lead, guest, "骚扰")
    merged = await office.do(customer_edits.merge, lead, "u-1", guest)
    assert (merged.blocked.reason, [note.text for note in merged.notes]) == ("骚扰", ["电话里很着急"])
    assert listed(store, q="陈 8000") == listed(store, blocked=True) == ["陳美玲"]
    await office.do(customer_edits.unblock, "u-1")
    assert not office.row(guest).blocked
    assert (await office.do(customer_edits.separate, "u-1", guest)).notes == []
    assert listed(store, q="8000") == [guest]


async def test_what_staff_noted_of_a_guest_follows_them_when_they_sign_in(office, store):
    lead, guest = office.agent("lead", role="supervisor"), await office.do(write, "在吗")
    await office.do(customer_edits.add_note, lead, guest, "要发票")
    await office.do(customer_edits.change, guest, CustomerChange(tags=["企业"]))
    await office.do(customer_edits.block, lead, guest, "")
    await office.do(write, "是我", guest, "u-9", "老周")
    record = store.read_now(customer_lists.record, "u-9")
    assert (record.tags, record.notes[0].text, bool(record.blocked)) == (["企业"], "要发票", True)
    assert listed(store) == ["老周"]


async def test_the_index_pages_and_loses_nothing_that_happens_while_it_is_written(office, store):
    first, second, erased = [await office.do(write, f"猫砂 {word}") for word in ("豆腐", "膨润土", "水晶")]
    read = store.read_now(search_index._read, math.inf)
    await office.do(write, "还有猫抓板", first)
    await office.do(privacy.erase, [erased])
    store.write_now(search_index._save, read)
    assert "水晶" not in str(dump(store))
    assert await found(store, "猫抓板") == await found(store, "猫砂", limit=1) == [first]
    assert await found(store, "猫砂", before=office.row(first).updated_at) == [second]
    assert await found(store, "猫砂", status="closed") == []


async def test_a_record_is_copied_backed_up_exported_and_erased_with_all_merged_into_it(office, store, tmp_path):
    lead, staying = office.agent("lead", role="supervisor"), await office.do(write, "别人的话")
    own, guest = await office.do(write, "甲甲", None, "u-1", "乙乙"), await office.do(write, "丙丙")
    await office.do(customer_edits.add_note, lead, guest, "丁丁")
    await office.do(customer_edits.merge, lead, "u-1", guest)
    await office.do(customer_edits.change, "u-1", CustomerChange(name="戊戊", contacts=["己己"]))
    await office.do(tagging.change_tags, own, TagChange(add=["庚庚"]))
    await office.do(actions.close, lead, own, "已解决")
    assert await found(store, "戊戊 庚庚 已解决") == [own]
    theirs = [own, guest, "u-1", "已解决", *(letter * 2 for letter in "甲乙丙丁戊己庚")]

    await asyncio.to_thread(back_up, office.committer.settings, tmp_path / "backup.zip")
    await asyncio.to_thread(restore, tmp_path / "backup.zip", tmp_path / "restored")
    (tmp_path / "copied").mkdir()
    with (
        open_database(Settings(data=tmp_path / "restored")) as restored,
        open_database(Settings(data=tmp_path / "copied")) as copied,
    ):
        copy_store(store, copied)
        assert dump(restored) == dump(copied) == dump(store)
    exported = str(store.read_now(privacy.export_customer, "u-1"))
    assert [word for word in theirs if word not in exported] == [] and staying not in exported

    await office.do(privacy.erase_customer, "u-1")
    assert [word for word in theirs if word in str(dump(store))] == []
    assert listed(store) == await found(store, "别人") == [staying]


async def test_a_tag_counts_once_for_the_visit_in_which_it_was_given(office, store):
    key, now = await office.do(write, "你好"), time.time()
    await office.do(tagging.change_tags, key, TagChange(add=["物流"]))
    usual = {"conversation_id": key, "day": "", "channel": "web", "outcome": "left", "marks": "[]"}
    usual |= {"first_position": 1, "last_position": 1}
    starts = {"earlier": now - 60, "this": now - 1, "later": now + 60}
    rows = [usual | {"number": at, "opening": name, "started_at": starts[name]} for at, name in enumerate(starts)]
    store.write_now(lambda conn: conn.execute(insert(visits), rows))
    week = Period.of(ReportQuery(channel="web"), office.committer.settings.timezone)
    assert [(one.name, one.conversations) for one in store.read_now(labels.counted, week, "tag")] == [("物流", 1)]
    assert [one.opening for one in store.read_now(visits_behind, week, "tag:物流", PageQuery()).items] == ["this"]


async def test_a_record_lasts_as_long_as_one_of_its_conversations(office, store):
    lead = office.agent("lead", role="supervisor")
    kept, merged = await office.do(write, "一", None, None, None, "a@example.com"), await office.do(write, "二")
    await office.do(customer_edits.merge, lead, kept, merged)
    await office.do(privacy.erase, [kept])
    assert listed(store) == [merged]
    assert kept not in str(dump(store)) and "a@example.com" not in str(dump(store))
    await office.do(privacy.erase, [merged])
    with pytest.raises(Refusal, match="nothing is stored"):
        store.read_now(customer_lists.record, merged)


async def test_the_conversations_of_release_0_1_0_get_records_and_are_found(store_settings, tmp_path):
    with zipfile.ZipFile(RELEASED / "0.1.0.zip") as backup:
        released = sqlite3.connect(backup.extract("kefu.db", tmp_path / "released"))
    released.row_factory = sqlite3.Row
    rows = {name: [dict(row) for row in released.execute(f"SELECT * FROM {name}")] for name in ("conversations", "log")}
    released.close()
    spoken = [row for row in rows["conversations"] if row["updated_at"]]
    for row in spoken[:2]:
        row |= {"customer_id": "u-1", "customer_name": "陳美玲"}

    def as_released(conn):
        config = Config(attributes={"connection": conn})
        config.set_main_option("script_location", str(SCRIPTS))
        command.upgrade(config, "0006")
        for name, its in rows.items():
            conn.execute(insert(Table(name, MetaData(), autoload_with=conn)), its)

    with connect_database(store_settings) as db:
        db.write_now(as_released)
        migrate(db)
        await search_index.catch_up(db)
        assert len(dump(db)["conversation_words"]) == len(spoken)
        said = next(row for row in rows["log"] if row["role"] == "customer")
        assert said["conversation_id"] in await found(db, said["text"])
        # A later visit joins the record that the migration made.
        await Office(db, store_settings).do(write, "又来了", None, "u-1")
        assert listed(db, q="陈美玲") == ["陳美玲"]
        assert len(listed(db)) == len({row["customer_id"] or row["id"] for row in spoken})
