import random
import re
import sqlite3

import pytest

from bot.settings import Settings
from bot.store import sqlite
from bot.store.connect import open_database
from tests.support.server import Server


def numbers_in_the_files(folder):
    content = b"".join(path.read_bytes() for path in folder.glob("kefu.db*"))
    return {int(number) for number in re.findall(rb"<(\d{4})>", content)}


def rewrite_and_delete(conn):
    """Rows that change size move between pages, and leave copies that `secure_delete` does not reach."""
    chance = random.Random(1)
    conn.exec_driver_sql("CREATE TABLE notes (id TEXT PRIMARY KEY, text TEXT UNIQUE)")
    rows = [(str(n), f"<{n:04}>" + "x" * chance.randrange(400)) for n in chance.choices(range(2000), k=8000)]
    conn.exec_driver_sql("INSERT INTO notes VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET text = excluded.text", rows)
    conn.exec_driver_sql("DELETE FROM notes WHERE id % 5 = 0")
    return set(conn.exec_driver_sql("SELECT id + 0 FROM notes").scalars())


@pytest.fixture
def db(tmp_path):
    with open_database(Settings(data=tmp_path)) as database:
        yield database


@pytest.mark.parametrize("secure_delete", ["ON", "OFF"])
async def test_no_deleted_row_stays_in_the_files(db, tmp_path, secure_delete):
    def unit(conn):
        conn.exec_driver_sql(f"PRAGMA secure_delete = {secure_delete}")
        return rewrite_and_delete(conn)

    kept = await db.write(unit)
    assert numbers_in_the_files(tmp_path) > kept
    await db.scrub()
    assert numbers_in_the_files(tmp_path) == kept


async def test_a_long_read_only_delays_the_scrubbing(db, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(sqlite, "LOG_TRIES", 1)
    kept = await db.write(rewrite_and_delete)
    reader = sqlite3.connect(tmp_path / "kefu.db", isolation_level=None)
    reader.execute("BEGIN").execute("SELECT * FROM notes").fetchone()
    await db.scrub()
    assert "stay in the write-ahead log" in caplog.text
    reader.close()
    await db.empty_log()
    assert numbers_in_the_files(tmp_path) == kept


async def test_a_large_store_is_left_to_the_command(db, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(sqlite, "REBUILT_UP_TO_BYTES", 0)
    kept = await db.write(rewrite_and_delete)
    await db.scrub()
    assert "kefu db compact" in caplog.text
    Server(tmp_path).kefu("db", "compact")
    assert numbers_in_the_files(tmp_path) == kept
