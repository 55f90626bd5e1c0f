"""Customers' records, tags and search, as staff and other systems use them."""

import io
import json
import uuid

from python_calamine import CalamineWorkbook

from tests.support.clients import Client, refusal, until
from tests.support.server import identity
from tests.support.shop_desk import start


def post(system, thread, text, **more):
    body = {"client_id": uuid.uuid4().hex, "text": text} | more
    return system.http("POST", f"/channels/app/threads/{thread}/messages", json=body)


async def found(agent, query):
    return [row["session_id"] for row in (await agent.call("browse", query=query))["conversations"]]


async def test_each_route_lets_in_exactly_the_roles_that_it_names(desk, admin):
    server, nobody = desk.server, Client(desk.server.url)
    callers = {role: [await server.agent(role=role), Client(server.url)] for role in ("agent", "supervisor", "admin")}
    for role, (_, system) in callers.items():
        system.token = (await admin.http("POST", "/keys", json={"name": role, "role": role}))["key"]
    for role, caller in [(role, caller) for role, both in callers.items() for caller in both]:
        one, other, merged = [await server.customer() for _ in range(3)]
        for customer in (one, other, merged):
            await customer.ask("你好")
        path = f"/customers/{one.session_id}"
        await admin.http("POST", f"{path}/identities", json={"other": merged.session_id})
        (note,) = (await admin.http("POST", f"{path}/notes", json={"text": "店长写的"}))["notes"]
        for least, method, address, body in [
            *(("agent", "GET", each, None) for each in ("/customers", "/customer-tags", "/conversation-tags")),
            *(("agent", "GET", path + part, None) for part in ("", "/conversations", "/tickets")),
            ("agent", "PATCH", path, {"tags": ["熟客"]}),
            ("agent", "POST", f"{path}/notes", {"text": "怕辣"}),
            ("agent", "PATCH", f"/conversations/{one.session_id}/tags", {"add": ["咨询"]}),
            ("supervisor", "DELETE", f"{path}/notes/{note['id']}", None),
            ("supervisor", "POST", f"{path}/identities", {"other": other.session_id}),
            ("supervisor", "DELETE", f"{path}/identities/{merged.session_id}", None),
            ("supervisor", "PUT", f"{path}/block", {}),
            ("supervisor", "DELETE", f"{path}/block", None),
            ("admin", "GET", f"{path}/export", None),
            ("admin", "DELETE", path, None),
        ]:
            for stranger in (nobody, one):
                assert await refusal(stranger.http(method, address, json=body)) == "bad_token"
            if list(callers).index(role) >= list(callers).index(least):
                await caller.http(method, address, json=body)
            else:
                assert await refusal(caller.http(method, address, json=body)) == "forbidden", (role, method, address)
    own = (await admin.http("GET", "/customers"))["items"][0]["id"]
    note = (await callers["agent"][0].http("POST", f"/customers/{own}/notes", json={"text": "写错了"}))["notes"][0]
    assert note not in (await callers["agent"][0].http("DELETE", f"/customers/{own}/notes/{note['id']}"))["notes"]


async def test_a_record_spans_channels_and_a_block_holds_on_each_until_it_is_lifted(desk, admin):
    buyer, guest = await desk.buyer("钟小姐"), await desk.server.customer()
    path = f"/customers/{buyer.id}"
    await buyer.ask("你好")
    await guest.ask("在吗")
    in_the_app = await post(admin, "t1", "你好", customer={"id": buyer.id})
    ticket = (await start(admin, buyer))["ticket"]
    await admin.http("POST", f"{path}/identities", json={"other": guest.session_id})
    await admin.http("PATCH", path, json={"name": "难缠的钟"})
    listed = (await admin.http("GET", f"{path}/conversations"))["items"]
    assert {row["session_id"] for row in listed} == {buyer.session_id, guest.session_id, in_the_app["session_id"]}
    assert {row["customer_name"] for row in listed} == {"难缠的钟"}
    assert [one["ticket_id"] for one in (await admin.http("GET", f"{path}/tickets"))["items"]] == [ticket["ticket_id"]]
    await guest.connect()
    assert ticket["reference"] not in str(guest.events)

    await buyer.press_button()
    stranger = await desk.server.agent(role="supervisor", teams=["management"])
    assert await refusal(stranger.http("PUT", f"{path}/block", json={})) in ("wrong_team", "not_yours")
    await admin.http("PUT", f"{path}/block", json={"reason": "辱骂客服"})
    await until(lambda: buyer.status == "closed")
    elsewhere = await desk.server.customer(identity=identity(buyer.id))
    for attempt in (
        buyer.send("喂"),
        guest.send("喂"),
        elsewhere.send("喂"),
        elsewhere.call("handoff", client_id="h"),
        elsewhere.http("POST", "/uploads", data=b"words", params={"name": "a.txt"}),
        post(admin, "t1", "喂"),
        post(admin, "t2", "喂", customer={"id": buyer.id}),
    ):
        assert await refusal(attempt) == "blocked"
    assert await admin.review_of(buyer)
    assert not buyer.got("message", kind="rating")

    await admin.http("DELETE", f"{path}/block")
    assert await buyer.ask("运费怎么算")
    assert "难缠" not in str(buyer.events) and "辱骂" not in str(buyer.events)


async def test_search_finds_what_the_console_shows_and_gives_the_matching_message(desk, admin):
    guest, buyer = await desk.server.customer(), await desk.buyer("Zoë")
    await guest.call("context", order_id="990126000417", fields={"门店": "静安店"})
    await guest.ask("上个星期在你们家买的那盒 éclair 和保溫壺，单号 880126000999")
    await guest.ask("谢谢")
    await buyer.ask("你好")
    tracking = (await admin.about("orders", buyer))["orders"][0]["tracking_number"]
    await admin.http("PATCH", f"/conversations/{buyer.session_id}/tags", json={"add": ["团购"]})
    code = guest.session_id[-4:].upper()
    for query in (
        f"访客 {code}",
        f"Visitor {code}",
        "990126000417",
        "静安",
        "#880126000999",
        "８８０１２６０００９９９",
    ):
        assert await found(admin, query) == [guest.session_id], query
    for query in (tracking, buyer.order, "ZOË", "團購 你好", buyer.id, buyer.session_id):
        assert await found(admin, query) == [buyer.session_id], query
    assert await found(admin, "order_id") == await found(admin, "éclair 团购") == []
    matches = (await admin.call("browse", query="保温壶 ÉCLAIR"))["matches"]
    excerpt = {"before": "…你们家买的那盒 ", "found": "éclair", "after": " 和保溫壺，单号 880126000999"}
    assert matches == {guest.session_id: excerpt}

    new = {"title": "补寄冰袋", "session_id": buyer.session_id}
    ticket = await admin.http("POST", "/tickets", json=new)
    assert await found(admin, ticket["reference"].lower()) == await found(admin, "冰袋") == [buyer.session_id]
    await admin.http("DELETE", f"/tickets/{ticket['ticket_id']}")
    assert await found(admin, "冰袋") == []


async def test_reports_count_tags_and_wrap_up_reasons_and_open_the_conversations(desk, admin):
    revision = (await admin.http("GET", "/desk"))["revision"]
    await admin.http("PATCH", "/desk", json={"wrap_up_reasons": ["已解决", "=无回应"], "revision": revision})
    customers = [await desk.server.customer() for _ in range(3)]
    for customer, reason in zip(customers, ["已解决", "已解决", "=无回应"], strict=True):
        await customer.ask("运费怎么算")
        await admin.about("claim", customer)
        assert await refusal(admin.about("close", customer, reason="别的")) == "unknown_reason"
        await admin.about("close", customer, reason=reason)
    # The same visit, closed again, keeps only its last reason.
    await admin.about("claim", customers[0])
    await admin.http("POST", f"/conversations/{customers[0].session_id}/close", params={"reason": "=无回应"})
    tags = f"/conversations/{customers[1].session_id}/tags"
    await admin.http("PATCH", tags, json={"add": ["运费", "误加"]})
    assert (await admin.http("PATCH", tags, json={"remove": ["误加"]}))["items"] == ["运费"]
    assert await refusal(admin.http("PATCH", tags, json={"add": list("0123456789")})) == "too_many_tags"

    async def counts(kind, **query):
        report = await admin.http("GET", "/reports/overview", params=query)
        return {one["name"]: one["conversations"] for one in report[kind]}

    async def counted():
        return await counts("wrap_ups", channel="web") == {"=无回应": 2, "已解决": 1}

    await until(counted)
    assert (await counts("tags"))["运费"] == 1
    assert await counts("wrap_ups", channel="app") == await counts("wrap_ups", end="2020-01-01") == {}
    for path, query in [
        ("/reports/conversations", {"figure": "tag:运费"}),
        ("/reports/conversations", {"figure": "wrap_up:已解决"}),
        ("/conversations", {"tag": "运费"}),
        ("/conversations", {"wrap_up": "已解决"}),
    ]:
        listed = (await admin.http("GET", path, params=query))["items"]
        assert [row["session_id"] for row in listed] == [customers[1].session_id], query
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(await admin.http("GET", "/reports/overview.xlsx")))
    assert workbook.get_sheet_by_name("结束原因").to_python()[1] == ["=无回应", 2]


async def test_a_customers_copy_has_nothing_private_and_the_whole_export_warns(desk, admin):
    buyer = await desk.buyer()
    path = f"/customers/{buyer.id}"
    await buyer.ask("我的猫爬架少了一根柱子")
    ticket = (await start(admin, buyer))["ticket"]
    await admin.about("claim", buyer)
    await admin.say(buyer, "马上为您补发")
    await admin.say(buyer, "密一", note=True)
    await admin.about("transfer", buyer, team="experts", note="密二")
    await admin.http("POST", f"{path}/notes", json={"text": "密三"})
    await admin.http("PATCH", path, json={"tags": ["密四"]})
    await admin.http("PATCH", f"/conversations/{buyer.session_id}/tags", json={"add": ["密五"]})
    await admin.http("POST", "/tickets", json={"title": "密六", "session_id": buyer.session_id})
    await admin.http("POST", f"/tickets/{ticket['ticket_id']}/comments", json={"client_id": "c", "text": "密七"})
    await admin.http("PUT", f"{path}/block", json={"reason": "密八"})
    secrets = [f"密{number}" for number in "一二三四五六七八"]

    whole, theirs = [await admin.http("GET", f"{path}/export", params=query) for query in ({}, {"private": "false"})]
    assert "private=false" in whole["warning"] and "warning" not in theirs
    whole, theirs = (json.dumps(one, ensure_ascii=False) for one in (whole, theirs))
    assert [secret for secret in secrets if secret in whole] == secrets
    assert [secret for secret in secrets if secret in theirs] == []
    assert all(words in theirs for words in ("猫爬架", "马上为您补发", ticket["reference"]))
