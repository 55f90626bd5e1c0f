import asyncio
import uuid

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from tests.support import files as samples
from tests.support.clients import refusal


@pytest.fixture
def thread():
    return f"/channels/wechat/threads/{uuid.uuid4().hex}"


def post(system, path, text, **more):
    return system.http("POST", path, json={"client_id": uuid.uuid4().hex, "text": text} | more)


async def test_a_posted_message_is_answered_once_however_often_it_is_posted(system, thread):
    posts = [post(system, f"{thread}/messages", "运费怎么算", client_id="same") for _ in range(3)]
    first, *others = await asyncio.gather(*posts)
    assert others == [first, first]
    assert [(message["kind"], message["reply_to"]) for message in first["messages"]] == [("answer", 1)]
    listed = (await system.http("GET", "/conversations", params={"channel": "wechat"}))["items"]
    assert (listed[0]["session_id"], listed[0]["channel"]) == (first["session_id"], "wechat")


async def test_a_posted_ticket_goes_to_review_and_its_decision_is_polled(system, thread):
    given = {"request": "refund", "details": {"order": "555500007777"}, "customer": {"id": "u-7", "tier": "vip"}}
    posted = await post(system, f"{thread}/tickets", "来自邮件：杯子有裂纹", **given)
    assert posted["messages"][-1]["kind"] == "ticket"
    (ticket,) = (await system.http("GET", "/tickets", params={"session_id": posted["session_id"]}))["items"]
    assert (ticket["status"], ticket["details"]["order"]) == ("review", "555500007777")

    poll = {"after": posted["messages"][-1]["seq"], "wait_s": 30}
    news = asyncio.create_task(system.http("GET", f"{thread}/messages", params=poll))
    decision = {"pause_id": ticket["pause_id"], "decision": "reject", "note": "已过期限"}
    await system.http("POST", f"/tickets/{ticket['ticket_id']}/decision", json=decision)
    assert "已过期限" in (await news)["messages"][0]["text"]
    assert (
        await refusal(system.http("POST", f"/tickets/{ticket['ticket_id']}/decision", json=decision)) == "stale_review"
    )


async def test_a_ticket_without_its_details_is_asked_for_them_and_unknown_names_are_refused(system, thread):
    assert (await post(system, f"{thread}/tickets", "见附件", request="refund"))["messages"][-1]["kind"] == "ask"
    assert await refusal(post(system, f"{thread}/tickets", "见附件", request="teleport")) == "invalid"
    assert await refusal(post(system, f"{thread}/tickets", "见附件", request="refund", details={"x": "1"})) == "invalid"
    assert await refusal(post(system, "/channels/web/threads/1/messages", "你好")) == "invalid"


async def test_a_thread_stays_with_its_first_customer(system, thread):
    await post(system, f"{thread}/messages", "你好", customer={"id": "first"})
    assert await refusal(post(system, f"{thread}/messages", "你好", customer={"id": "second"})) == "wrong_identity"


async def test_pages_of_conversations_and_messages_leave_nothing_out(system):
    channel = uuid.uuid4().hex
    made = [
        (await post(system, f"/channels/{channel}/threads/{n}/messages", "运费怎么算"))["session_id"] for n in range(5)
    ]

    async def every(path, **query):
        page = await system.http("GET", path, params=query)
        return page["items"] + (await every(path, **query | {"cursor": page["next"]}) if "next" in page else [])

    assert [row["session_id"] for row in await every("/conversations", channel=channel, limit=2)] == made[::-1]
    assert [one["role"] for one in await every(f"/conversations/{made[0]}/messages", limit=1)] == ["customer", "bot"]


@pytest.fixture
async def hosts():
    """Two file servers of our own: one at the address that the settings allow, and one beside it."""
    asked = []

    async def serve(request):
        asked.append(request.url.host)
        if target := request.query.get("to"):
            raise web.HTTPFound(target)
        return web.Response(body=samples.picture(), status=404 if "missing" in request.path else 200)

    apps = [web.Application(), web.Application()]
    for app in apps:
        app.router.add_get("/{name}", serve)
    async with TestServer(apps[0]) as allowed, TestServer(apps[1], host="127.0.0.2") as other:
        yield str(allowed.make_url("/")), str(other.make_url("/")), asked


async def test_files_and_fields_come_in_and_an_agents_file_goes_out(system, admin, receiver, thread, hosts):
    await admin.http("POST", "/webhooks", json={"url": receiver.url, "events": ["message.created"]})
    base, _, asked = hosts
    invoice = await system.http("POST", f"{thread}/uploads?name=发票.pdf", data=samples.pdf())
    content = {
        "client_id": "once",
        "attachment_ids": [invoice["id"]],
        "attachments": [{"url": f"{base}a?to=/b", "name": "破损"}],
        "image_url": f"{base}c.jpg",
        "fields": {"store": "杭州", "floor": 3},
    }
    posted, again = [await post(system, f"{thread}/messages", "转人工", **content) for _ in range(2)]
    assert (again["seq"], len(asked)) == (posted["seq"], 3)
    heard = await receiver.gets("message.created", session_id=posted["session_id"], seq=1)
    assert (heard["channel"], heard["thread"]) == ("wechat", thread.rpartition("/")[2])
    assert [one["name"].partition(".")[0] for one in heard["attachments"]] == ["发票", "破损", "c"]

    about = {"session_id": posted["session_id"]}
    assert (await admin.call("open", **about))["context"]["fields"] == {"store": "杭州", "floor": "3"}
    await admin.call("claim", **about)
    await admin.call("send", **about, client_id="1", text="", attachment_ids=[invoice["id"]])
    last = (await system.http("GET", f"{thread}/messages"))["messages"][-1]
    assert await system.http("GET", last["attachments"][0]["url"].removeprefix("api/v1")) == samples.pdf()


async def test_a_file_that_cannot_be_fetched_refuses_its_message(system, thread, hosts):
    base, private, asked = hosts
    for content, code in [
        ({"image_url": f"{private}a"}, "private_address"),
        ({"image_url": f"{base}a?to={private}a"}, "private_address"),
        ({"image_url": f"{base}missing"}, "fetch_failed"),
        ({"image_url": "a.jpg"}, "invalid"),
        ({"image_id": "unknown"}, "not_found"),
    ]:
        assert await refusal(post(system, f"{thread}/messages", "看图", **content)) == code
    assert set(asked) == {"127.0.0.1"}
    assert (await system.http("GET", f"{thread}/messages"))["messages"] == []


async def test_an_admin_sets_a_channel_up_and_a_system_links_its_senders(admin, system, receiver):
    # A port of our own that speaks no IMAP.
    server = {"host": "127.0.0.1", "port": str(receiver.server.port)}
    values = {f"{side}_{name}": value for side in ("imap", "smtp") for name, value in server.items()}
    values |= {"address": "help@shop.example", "password": "hush-hush"}
    assert await refusal(admin.http("POST", "/channels/email/test")) == "conflict"
    assert (await admin.http("PUT", "/channels/email", json={"values": values}))["source"] == "page"
    tested = await admin.http("POST", "/channels/email/test")
    await admin.http("DELETE", "/channels/email")
    assert tested["error"]["reason"] == "bad_setup"
    assert "hush-hush" not in str(tested)
    assert not any("source" in view for view in (await admin.http("GET", "/channels"))["items"])

    await system.http("PUT", "/channels/email/senders/Buyer@Mail.example", json={"id": "u-9"})
    link = "/channels/email/senders/buyer@mail.example"
    assert (await system.http("GET", link))["id"] == "u-9"
    assert await admin.http("DELETE", "/customers/u-9") == {"conversations": 0}
    assert await refusal(system.http("GET", link)) == "not_found"
