import base64
import io
import time

from PIL import Image
from sqlalchemy import insert, select

from bot.privacy import forget_old
from bot.settings.integrations import Retention
from bot.store.copy import whole_schema
from bot.store.tables.conversations import traces
from bot.store.tokens import DAY_S
from tests.support.clients import refusal, until
from tests.support.server import identity


def tables_that_mention(server, *words):
    def search(conn):
        dumps = {table.name: str(conn.execute(select(table)).all()) for table in whole_schema().sorted_tables}
        return {name for name, dump in dumps.items() if any(word in dump for word in words)}

    with server.store() as db:
        return db.read_now(search)


async def test_a_customer_is_exported_whole_and_erased_from_every_table(server, admin, receiver):
    await admin.http("POST", "/webhooks", json={"url": receiver.url, "events": ["message.created"]})
    leaving, staying = await server.customer(identity=identity("leaving-user")), await server.customer()
    Image.new("RGB", (8, 8)).save(picture := io.BytesIO(), "PNG")
    image = await leaving.http("POST", "/uploads", data=picture.getvalue())
    await leaving.ask("你们的紫砂鹦鹉笼能上火星吗")
    await leaving.ask("请把订单0055550000999900001的钱退给我", image_id=image["id"])
    await staying.ask("请把订单555500001212的钱退给我")
    await leaving.press_button()
    await until(lambda: "insight_visits" in tables_that_mention(server, leaving.session_id))

    exported = (await admin.http("GET", "/customers/leaving-user/export"))["tables"]
    assert exported.keys() >= {"conversations", "log", "tickets", "ticket_changes", "traces", "uploads"}
    assert "0055550000999900001" in str(exported["tickets"])
    assert "555500001212" not in str(exported)
    assert base64.b64decode(exported["uploads"][0]["content"]).startswith(b"\x89PNG")

    assert await admin.http("DELETE", "/customers/leaving-user") == {"conversations": 1}
    files = b"".join(path.read_bytes() for path in server.data.glob("kefu.db*"))
    assert [word for word in ("leaving-user", "鹦鹉笼", "0055550000999900001") if word.encode() in files] == []
    await until(lambda: not leaving.connected)
    assert tables_that_mention(server, leaving.session_id, "leaving-user", "鹦鹉笼", "0055550000999900001") == set()
    assert await refusal(leaving.connect()) == "bad_token"
    assert await refusal(admin.http("GET", "/customers/leaving-user/export")) == "not_found"
    await admin.gets("review_closed", session_id=leaving.session_id)
    assert await admin.review_of(staying)


async def test_traces_are_kept_for_thirty_days(store):
    ages = [0, 29, 31, 400]
    rows = [{"conversation_id": "c", "turn": age, "at": time.time() - age * DAY_S, "body": "{}"} for age in ages]
    await store.write(lambda conn: conn.execute(insert(traces), rows))
    await forget_old(store, Retention())
    assert sorted(await store.read(lambda conn: conn.execute(select(traces.c.turn)).scalars().all())) == [0, 29]
