import asyncio
import sqlite3

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import staff
from bot.store.connect import open_database
from bot.store.copy import whole_schema
from tests.support.services import PgBouncer


def test_the_migrations_make_the_schema_that_the_code_expects(store):
    assert store.read_now(lambda conn: compare_metadata(MigrationContext.configure(conn), whole_schema())) == []


async def test_one_failing_unit_undoes_only_itself(store):
    def add_then_fail(conn):
        staff.add_team(conn, "undone")
        raise Refusal("conflict", "no")

    writes = [store.write(staff.add_team, "a"), store.write(add_then_fail), store.write(staff.add_team, "a")]
    results = await asyncio.gather(*writes, store.write(staff.add_team, "b"), return_exceptions=True)

    assert [type(result).__name__ for result in results] == ["NoneType", "Refusal", "IntegrityError", "NoneType"]
    assert await store.read(staff.team_names) == ["a", "b", "experts", "frontline", "management"]


async def test_units_of_one_lane_run_in_the_order_of_their_calls(store):
    order = []
    await asyncio.gather(*(store.write_in_order("lane", lambda _, n=n: order.append(n)) for n in range(300)))
    assert order == list(range(300))


def test_a_read_sees_one_moment(store):
    def read_twice(conn):
        before = staff.team_names(conn)
        store.write_now(staff.add_team, "late")
        return before, staff.team_names(conn)

    before, after = store.read_now(read_twice)
    assert before == after
    assert "late" in store.read_now(staff.team_names)


def test_a_store_from_a_newer_kefu_is_refused_untouched(store, store_settings):
    store.write_now(lambda conn: conn.execute(text("UPDATE alembic_version SET version_num = '9999'")))
    with pytest.raises(Refusal, match="newer Kefu"):
        open_database(store_settings)
    assert store.read_now(lambda conn: conn.execute(text("SELECT * FROM alembic_version")).all()) == [("9999",)]


def test_sqlite_syncs_every_commit(tmp_path):
    with open_database(Settings(data=tmp_path)) as db:
        assert db.write_now(lambda conn: conn.exec_driver_sql("PRAGMA synchronous").scalar()) == 2
    assert sqlite3.connect(tmp_path / "kefu.db").execute("PRAGMA journal_mode").fetchone() == ("wal",)


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "kefu.db").write_text("not a database, but long enough to have a header" * 50)
    with pytest.raises(Refusal, match=r"kefu\.db.*not a database"):
        open_database(Settings(data=tmp_path))


def test_a_database_that_cannot_be_opened_is_named_without_its_password(tmp_path, postgres):
    url = postgres.url("missing").replace("kefu@", "kefu:hunter2@")
    with pytest.raises(Refusal, match=r"missing.* does not exist") as refused:
        open_database(Settings(data=tmp_path, database_url=url))
    assert "hunter2" not in refused.value.message


async def test_a_pooler_in_transaction_mode_may_share_one_session_among_all_connections(tmp_path, postgres):
    with PgBouncer(postgres) as pooler:
        url = postgres.new_database().replace(f":{postgres.port}/", f":{pooler.port}/")
        with open_database(Settings(data=tmp_path, database_url=url)) as db:
            names = [f"team-{n}" for n in range(100)]
            await asyncio.gather(*(db.write_in_order(n, lambda conn, n=n: staff.add_team(conn, n)) for n in names))
            seen = await asyncio.gather(*(db.read(staff.team_names) for _ in range(40)))
    assert all(set(teams) >= set(names) for teams in seen)
