import zipfile

import psycopg
import pytest

from bot.operations.backup import back_up, restore
from bot.operations.doctor import examine
from bot.refusal import Refusal
from bot.settings import Settings, load_settings
from bot.store import staff
from bot.store.connect import open_database
from bot.store.moved import NOTE, record_move
from tests.support.server import Server


def teams(settings):
    with open_database(settings) as db:
        return db.read_now(staff.team_names)


@pytest.fixture
def shop(tmp_path):
    settings = load_settings(tmp_path / "shop")
    with open_database(settings) as db:
        db.write_now(staff.add_team, "ours")
    return settings


def test_a_store_that_has_moved_says_so_to_whatever_lacks_its_url(shop, postgres, tmp_path):
    url = postgres.new_database().replace("kefu@", "kefu:hunter2@")
    Server(shop.data).kefu("db", "copy", url)
    moved = f"has moved to postgresql://.*{url.rpartition('/')[2]}"

    by_its_path = Settings(data=shop.data, database_url=f"sqlite:///{shop.data}/kefu.db")
    for use in (lambda: back_up(shop, tmp_path / "stale.zip"), lambda: teams(shop), lambda: teams(by_its_path)):
        with pytest.raises(Refusal, match=moved):
            use()
    assert "hunter2" not in (shop.data / NOTE).read_text()

    (shop.data / "kefu.db").rename(tmp_path / "kept.db")
    finding = next(finding for finding in examine(shop) if finding.subject == "database")
    assert finding.mend and "has moved" in finding.said
    with pytest.raises(Refusal, match=moved):
        back_up(shop, tmp_path / "stale.zip")

    back_up(Settings(data=shop.data, database_url=url), tmp_path / "live.zip")
    assert NOTE not in zipfile.ZipFile(tmp_path / "live.zip").namelist()

    (tmp_path / "kept.db").rename(shop.data / "kefu.db")
    (shop.data / NOTE).unlink()
    assert "ours" in teams(shop)


def test_a_folder_restored_into_postgresql_does_not_start_an_empty_store(shop, postgres, tmp_path, monkeypatch):
    back_up(shop, archive := tmp_path / "backup.zip")
    monkeypatch.setenv("KEFU_DATABASE_URL", postgres.new_database())
    restore(archive, tmp_path / "restored")
    monkeypatch.delenv("KEFU_DATABASE_URL")
    for use in (lambda: teams(load_settings(tmp_path / "restored")), lambda: restore(archive, tmp_path / "restored")):
        with pytest.raises(Refusal, match="has moved"):
            use()
    assert not (tmp_path / "restored/kefu.db").exists()


def test_restore_names_its_database_and_warns_of_settings_that_name_another(shop, postgres, tmp_path):
    back_up(shop, plain := tmp_path / "plain.zip")
    told = []
    assert restore(plain, tmp_path / "plain", told.append) == str(tmp_path / "plain/kefu.db")
    assert told == [f"Restoring the store into {tmp_path / 'plain/kefu.db'}"]

    live, rehearsal = postgres.url("live"), postgres.new_database()
    (shop.data / "kefu.toml").write_text(f"database_url = '{live}?password=hunter2'")
    back_up(shop, archive := tmp_path / "backup.zip")
    done = Server(tmp_path / "rehearsal", env={"KEFU_DATABASE_URL": rehearsal}).kefu("restore", archive)
    assert f"Restoring the store into {rehearsal}\n" in done.stderr and rehearsal in done.stdout
    assert f"kefu.toml is {live}, not {rehearsal}" in done.stderr


def test_a_database_in_use_is_named_and_not_even_migrated(shop, postgres, tmp_path):
    live = postgres.new_database()
    with psycopg.connect(live) as conn:
        conn.execute("CREATE TABLE alembic_version AS SELECT '0001' AS version_num")
        conn.execute("CREATE TABLE conversations AS SELECT 'c1' AS id")
    (shop.data / "kefu.toml").write_text(f"database_url = '{live}'")
    back_up(shop, archive := tmp_path / "backup.zip")
    with pytest.raises(Refusal, match=f"{live} already has data"):
        restore(archive, tmp_path / "restored")
    with psycopg.connect(live) as conn:
        assert conn.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]
    assert list((tmp_path / "restored").iterdir()) == []


def test_a_folder_that_cannot_take_the_note_is_only_a_warning(tmp_path, caplog):
    record_move(tmp_path / "missing", "postgresql://db/kefu")
    assert "Cannot note" in caplog.text
