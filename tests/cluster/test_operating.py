import asyncio
import os
import re
import signal

from sqlalchemy import select

from bot.store.copy import whole_schema
from bot.store.moved import NOTE
from tests.support.clients import Agent, until
from tests.support.paused_shop import carry_on, shop_with_paused_tickets
from tests.support.server import Server, free_port
from tests.support.services import Redis


def every_row(server):
    with server.store() as db:
        tables = whole_schema().sorted_tables
        return db.read_now(lambda conn: {table.name: set(conn.execute(select(table))) for table in tables})


async def test_a_backup_of_a_live_server_restores_with_uploads_settings_and_paused_tickets(start_server, tmp_path):
    live = await start_server(settings="[widget]\ntitle = '备份里的标题'")
    shop = await shop_with_paused_tickets(live)
    archive = live.kefu("backup", tmp_path).stdout.strip()
    assert "already has a store" in live.kefu("restore", archive, check=False).stderr

    Server(tmp_path / "restored").kefu("restore", archive)
    restored = await start_server("restored", faq=None)
    await carry_on(restored, shop)
    assert (await Agent(restored.url).http("GET", "/widget"))["title"]["zh"] == "备份里的标题"


async def test_a_sqlite_shop_moves_to_postgresql_whole_and_two_workers_serve_it(start_server, postgres, tmp_path):
    small, url = await start_server(), postgres.new_database()
    shop = await shop_with_paused_tickets(small)
    assert "stop it first" in small.kefu("db", "copy", url, check=False).stderr
    small.kill()
    rows = every_row(small)
    small.kefu("db", "copy", url)
    assert "has moved" in small.kefu("db", "copy", url, check=False).stderr
    (small.data / NOTE).unlink()
    assert "already has data" in small.kefu("db", "copy", url, check=False).stderr
    on_postgres = Server(small.data, env={"KEFU_DATABASE_URL": url})
    assert every_row(on_postgres) == rows

    elsewhere = Server(tmp_path / "elsewhere", env={"KEFU_DATABASE_URL": postgres.new_database()})
    elsewhere.kefu("restore", on_postgres.kefu("backup", tmp_path).stdout.strip())
    assert every_row(elsewhere) == rows

    with Redis() as redis:
        large = await start_server(
            faq=None, env=on_postgres.env | {"KEFU_REDIS_URL": redis.url}, args=["--workers", "2"]
        )

        def workers():
            return re.findall(r"started worker (\d+)", large.log.read_text())

        await until(lambda: "Kefu is ready" in large.log.read_text(), 120)
        assert url in (small.data / NOTE).read_text()
        os.kill(int(workers()[0]), signal.SIGKILL)
        await until(lambda: len(workers()) == 3)
        await carry_on(large, shop)
        large.process.terminate()
        assert await asyncio.to_thread(large.process.wait, 60) == 0


def test_several_workers_say_what_they_need(tmp_path):
    refused = Server(tmp_path / "data").kefu("serve", "--port", 0, "--workers", 2, check=False)
    assert refused.returncode == 1
    assert re.fullmatch(r"kefu: .*KEFU_DATABASE_URL.*KEFU_REDIS_URL.*\n", refused.stderr)


def test_a_damaged_backup_is_refused_and_leaves_nothing(tmp_path):
    source, target = Server(tmp_path / "source"), Server(tmp_path / "target")
    source.add_staff()
    source.kefu("backup", archive := tmp_path / "backup.zip")
    archive.write_bytes(archive.read_bytes()[:-300])
    assert "is damaged" in target.kefu("restore", archive, check=False).stderr
    assert list(target.data.iterdir()) == []


def test_the_doctor_passes_a_new_folder_and_says_how_to_mend_each_fault(tmp_path):
    assert "FAIL" not in Server(tmp_path / "well").kefu("doctor").stdout

    nobody = f"127.0.0.1:{free_port()}"
    env = {
        "KEFU_IDENTITY_SECRET": "short",
        "KEFU_DATABASE_URL": f"postgresql://kefu:hunter2@{nobody}/kefu",
        "KEFU_REDIS_URL": f"redis://{nobody}",
        "KEFU_KNOWLEDGE__EMBEDDING_MODEL": str(tmp_path),
        "KEFU_FLOW__USE": "missing.yaml",
        "KEFU_LLM__BASE_URL": f"http://{nobody}/v1",
        "KEFU_LLM__MODEL": "any",
        "KEFU_SHOP__BASE_URL": f"http://{nobody}",
        "KEFU_SHOP__RETRY_AFTER_S": "[]",
    }
    ill = Server(tmp_path / "ill", env=env).kefu("doctor", check=False)
    mended = re.findall(r"FAIL +(\w+).*\n +To mend it", ill.stdout)
    assert mended == ["settings", "database", "redis", "embeddings", "flow", "provider", "shop"]
    assert ill.returncode == 1
    assert not re.search("hunter2|Traceback", ill.stdout + ill.stderr)
