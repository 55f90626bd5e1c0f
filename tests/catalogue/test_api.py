"""From a lead's import to an agent's card, a customer's click and the report."""

import json
import time
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from bot.channels import rendering
from bot.channels.adapter import Capabilities
from bot.insight.period import Period
from bot.insight.product_report import product_report
from bot.store import product_events
from bot.wire.agent import StaffMessage
from bot.wire.reports import ReportQuery
from tests.support.clients import refusal, until
from tests.support.server import free_port, identity

SHEET = "编号,名称,价格,会员价,库存,链接\nA/1,冻干猫粮,88,79,5,https://pets.example/a\nB,豆腐猫砂,29.9,,0,\n"


async def test_a_card_goes_from_the_sheet_to_the_customer_and_into_the_report(start_server, tmp_path):
    server = await start_server(faq=None)
    admin, agent = await server.agent(role="admin"), await server.agent()

    async def upload(sheet):
        lines = await admin.http("POST", "/catalogue/import?name=a.csv&progress=true&language=en", data=sheet.encode())
        return [json.loads(line) for line in lines.splitlines()]

    assert 'row 2, column B: "cheap" is not a price' in (await upload("name,price\nx,cheap"))[-1]["error"]["message"]
    *steps, last = await upload(SHEET)
    assert {"stage": "reading", "done": 2, "total": 2} in [step["progress"] for step in steps]
    assert (last["report"]["added"], (await agent.http("GET", "/products/A%2F1"))["price"]) == (2, "88")
    assert [found["id"] for found in (await agent.http("GET", "/products?q=猫砂"))["items"]] == ["B"]

    member = await server.customer(identity=identity("m1", tier="vip"))
    await member.press_button()
    card = {"json": {"client_id": "c1", "product_id": "A/1"}}
    path = f"/conversations/{member.session_id}/products"
    assert await refusal(agent.http("POST", path, **card)) == "not_yours"
    await agent.about("claim", member)
    assert await agent.http("POST", path, **card) == await agent.http("POST", path, **card)
    sent = await member.sees("会员价 ¥79（原价 ¥88）", role="agent")
    assert [(each["id"], each["price"]) for each in sent["products"]] == [("A/1", "¥79")]
    for _ in range(2):
        await member.call("click", seq=sent["seq"], product_id="A/1")
    assert await refusal(member.call("click", seq=sent["seq"], product_id="B")) == "not_found"
    report = await admin.http("GET", "/reports/products")
    assert report["products"] == [{"id": "A/1", "name": "冻干猫粮", "counts": {"sent": 1, "clicked": 1}}]
    assert len((await admin.http("GET", "/customers/m1/export"))["tables"]["product_events"]) == 2
    await admin.http("DELETE", "/customers/m1")
    assert (await admin.http("GET", "/reports/products"))["totals"] == {}

    guest = await server.customer()
    await guest.press_button()
    await agent.about("claim", guest)
    await agent.http("POST", f"/conversations/{guest.session_id}/products", **card)
    assert (await guest.sees(role="agent"))["text"] == "冻干猫粮 · ¥88"

    # Another process changes it, and the bot follows with no request from staff.
    (tmp_path / "more.csv").write_text("编号,价格\nB,31.5\n", encoding="utf-8")
    server.kefu("products", "import", tmp_path / "more.csv")

    async def told_the_new_price():
        replies = await (await server.customer()).ask("豆腐猫砂多少钱")
        return "¥31.50" in replies[0]["text"]

    await until(told_the_new_price)

    server.env |= {"KEFU_SHOP__PRODUCTS__URL": f"http://127.0.0.1:{free_port()}/", "KEFU_SHOP__DEADLINE_S": "0.2"}
    await server.crash_and_restart()
    (reply,) = await (await server.customer()).ask("冻干猫粮多少钱")
    assert "88" not in json.dumps([reply["text"], reply["products"]])


def test_the_report_counts_conversations_and_masks_what_was_typed(store):
    def happen(conn):
        for number, name in enumerate("aab"):
            events = [("missing_product", "", "狗窝 13912345678"), ("out_of_stock", "B", "M"), ("asked", "B", "")]
            product_events.record(
                conn, SimpleNamespace(id=name, channel="web"), number, time.time() + number - 3, events
            )

    store.write_now(happen)
    report = store.read_now(product_report, Period.of(ReportQuery(), ZoneInfo("UTC")), None)
    assert report.products[0].counts == {"asked": 2, "out_of_stock": 2}
    assert [(gap.kind, gap.conversations, gap.session_id) for gap in report.gaps] == [
        ("missing_product", 2, "b"),
        ("out_of_stock", 2, "b"),
    ]
    assert "13912345678" not in report.model_dump_json()


def test_a_channel_with_no_cards_gets_the_links_that_lead_somewhere():
    cards = [{"id": "a", "name": "猫粮", "link": "https://pets.example/a"}, {"id": "b", "name": "猫砂", "link": "/b"}]
    reply = StaffMessage(session_id="s", position=1, at=0, role="bot", kind="answer", text="两款", products=cards)
    (part,) = rendering.parts_of(reply, Capabilities(text_bytes=2000), "zh", may_link=False)
    assert part.text == "两款\n猫粮：https://pets.example/a"
