"""The demo's history. tests/browser/insight has it whole, from a real first start."""

import asyncio
from datetime import datetime, timedelta

import pytest
from sqlalchemy import func, select

from bot.demo.history import generate, scripts
from bot.demo.setup import import_demo_faq
from bot.knowledge.importing import import_files
from bot.server.demo import DESK
from bot.settings import Settings
from bot.store import conversations, staff
from bot.store.connect import open_database
from bot.store.tables import conversations as tables


@pytest.fixture(autouse=True)
def each_script_once(monkeypatch):
    def once(language):
        return [script.but(times=1) for script in scripts.scripts_in(language)]

    monkeypatch.setattr(generate, "scripts_in", once)


def count(db, table, *conditions):
    return db.read_now(lambda conn: conn.scalar(select(func.count()).select_from(table).where(*conditions)))


async def test_several_workers_play_it_once_and_leave_nothing_waiting(desk):
    db, language = desk.db, "en" if desk.settings.database_url else "zh"
    settings = desk.settings.model_copy(update={"language": language})
    import_demo_faq(db, settings)
    await asyncio.gather(*(generate.play_history(db, settings, desk.dialogues, DESK, worker) for worker in "ab"))
    await generate.play_history(db, settings, desk.dialogues, DESK, "restarted")

    played = db.read_now(conversations.where)
    # Those that would still be going on are left out.
    assert len(scripts.scripts_in(language)) - 5 <= len(played) <= len(scripts.scripts_in(language))
    assert {(one.channel, one.holder, one.lease_until) for one in played} == {("demo", "closed", None)}
    assert count(db, tables.tickets) > 0
    assert count(db, tables.tickets, tables.tickets.c.live) == count(db, tables.outbox) == 0
    assert [agent.name for agent in db.read_now(staff.where, 0)] == ["lin", "zhou"]
    today = datetime.now(settings.timezone).date()
    assert desk.report(today - timedelta(generate.DAYS), today).channels == {"demo": len(played)}


@pytest.mark.parametrize("real", ["faq", "customer", "later faq"])
async def test_a_real_shops_store_gets_none(any_desk, real, tmp_path):
    db, settings = any_desk.db, any_desk.settings
    own = tmp_path / "own.csv"
    own.write_text("问题,答案\n你们卖什么,卖书。\n", encoding="utf-8")
    if real == "faq":
        import_files(db, [own])
    if real == "customer":
        await any_desk.asked("你好")
    import_demo_faq(db, settings)
    if real == "later faq":
        import_files(db, [own])
    await generate.play_history(db, settings, any_desk.dialogues, DESK, "a")
    assert db.read_now(generate.some_conversations) == []


async def test_a_store_with_a_real_shop_connected_gets_none(tmp_path, dialogues):
    settings = Settings(data=tmp_path, shop={"base_url": "http://127.0.0.1/api", "secret": "never called"})
    with open_database(settings) as db:
        import_demo_faq(db, settings)
        await generate.play_history(db, settings, dialogues, DESK, "a")
        assert count(db, tables.conversations) == 0
