import zipfile

import pytest

from bot.operations.backup import back_up, restore
from bot.operations.doctor import examine
from bot.refusal import Refusal
from bot.settings import Settings, load_settings
from bot.store import staff
from bot.store.database import open_database
from bot.store.moved import NOTE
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
