"""Files over the wire. The rules that need no server are in tests/store/test_files.py."""

import asyncio
import base64
import io
from urllib.parse import unquote

import aiohttp
import pytest

from tests.support import files
from tests.support.clients import Customer, Refused, refusal
from tests.support.server import identity

MOVIE = files.mp4(700_000)


async def upload(client, name, content, **query):
    return await client.http("POST", "/uploads", params={"name": name, **query}, data=io.BytesIO(content))


async def fetch(server, path, **headers):
    async with aiohttp.ClientSession() as http, http.get(f"{server.url}/{path}", headers=headers) as response:
        return response.status, response.headers, await response.read()


async def link_to(client, file):
    return (await client.http("GET", f"/uploads/{file['id']}/link"))["url"]


async def test_several_files_go_both_ways_and_an_old_client_gets_the_first_picture(server):
    customer, agent = await server.customer(), await server.agent()
    await agent.about("claim", customer)
    given = {"故障.mp4": MOVIE, "a.png": files.picture(30, 20), "b.png": files.picture()}
    sent = [await upload(customer, name, content) for name, content in given.items()]
    await customer.send("", attachment_ids=[file["id"] for file in sent])
    message = await agent.gets("message", session_id=customer.session_id, role="customer")
    assert message["attachments"] == sent
    assert message["image"] == {"id": sent[1]["id"], "width": 30, "height": 20}
    assert await agent.http("GET", f"/uploads/{sent[0]['id']}") == MOVIE
    await agent.gets("conversation", session_id=customer.session_id, preview="[视频]")

    invoice = await upload(agent, "发票.pdf", files.pdf(), session_id=customer.session_id)
    await agent.say(customer, "", attachment_ids=[invoice["id"]])
    reply = await customer.sees(role="agent")
    assert reply["attachments"] == [invoice] and "image" not in reply
    assert (await fetch(server, invoice["url"], Authorization=f"Bearer {customer.token}"))[2] == files.pdf()


@pytest.mark.parametrize(
    ("asked", "start", "stop"),
    [("0-1", 0, 2), ("262000-530000", 262_000, 530_001), ("699990-", 699_990, None), ("-5", 699_995, None)],
)
async def test_a_player_gets_the_range_that_it_asks_for(server, asked, start, stop):
    customer = await server.customer()
    link = await link_to(customer, await upload(customer, "a.mp4", MOVIE))
    status, headers, body = await fetch(server, link, Range=f"bytes={asked}")
    assert (status, body) == (206, MOVIE[start:stop])
    assert headers["Content-Range"] == f"bytes {start}-{(stop or 700_000) - 1}/700000"
    assert (headers["Content-Length"], headers["Content-Type"]) == (str(len(body)), "video/mp4")


async def test_a_range_past_the_end_is_416_and_an_odd_one_gets_the_whole(server):
    customer = await server.customer()
    link = await link_to(customer, await upload(customer, "a.mp4", MOVIE))
    status, headers, _ = await fetch(server, link, Range="bytes=700000-")
    assert (status, headers["Content-Range"]) == (416, "bytes */700000")
    for odd in ("bytes=0-1,5-6", "bytes=9-3", "pages=1"):
        assert (await fetch(server, link, Range=odd))[::2] == (200, MOVIE)


async def test_a_document_is_a_download_whose_name_is_safe_in_a_header(server):
    customer = await server.customer()
    file = await upload(customer, '../发票";\r\nSet-Cookie: a=b.html', files.pdf())
    _, headers, _ = await fetch(server, await link_to(customer, file))
    disposition, _, name = headers["Content-Disposition"].partition("; filename*=UTF-8''")
    assert (disposition, unquote(name)) == ("attachment", "发票_; Set-Cookie_ a=b.html.pdf")
    assert not set(name) & set('";\r\n ') and "Set-Cookie" not in headers
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == ("application/pdf", "nosniff")


async def test_a_link_is_given_only_to_the_files_customer_and_to_staff(server):
    owner, other = await server.customer(identity=identity("owner-of-files")), await server.customer()
    agent, file = await server.agent(), await upload(owner, "a.pdf", files.pdf())
    assert (await fetch(server, await link_to(agent, file)))[2] == files.pdf()
    assert await refusal(link_to(other, file)) == "not_found"
    assert await refusal(link_to(await server.customer(identity=identity("not-the-owner")), file)) == "not_found"
    assert await refusal(link_to(Customer(server.url), file)) == "bad_token"
    assert await refusal(other.send("", attachment_ids=[file["id"]])) == "not_found"
    assert (await fetch(server, f"api/v1/files/{file['id']}"))[0] == 404


async def test_refusals_name_the_file_in_the_readers_language(server):
    customer = await server.customer(locale="en")
    with pytest.raises(Refused, match=r"bad_file: “page\.pdf” cannot be sent"):
        await upload(customer, "page.pdf", b"<html><script>alert(1)</script></html>")
    with pytest.raises(Refused, match=r"bad_image: “a\.png”不是完整的"):
        await upload(customer, "a.png", files.picture()[:60], language="zh")
    assert await refusal(customer.http("POST", "/uploads", data=files.pdf())) == "bad_image"
    assert await refusal(customer.send("", attachment_ids=list("0123456789"))) == "too_many_files"


async def test_a_file_past_the_limit_is_refused_before_its_body_is_sent(server):
    customer = await server.customer()
    host, port = server.url.removeprefix("http://").split(":")
    reader, writer = await asyncio.open_connection(host, port)
    head = f"POST /api/v1/uploads?name=a.mp4 HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {customer.token}\r\n"
    writer.write(f"{head}Content-Length: 50000001\r\n\r\n".encode())
    answer = await reader.readuntil(b"}}")
    writer.close()
    assert answer.startswith(b"HTTP/1.1 413") and b"50 MB" in answer


async def test_files_join_the_ticket_whenever_they_come_and_the_bot_says_what_it_got(server):
    customer, agent = await server.customer(), await server.agent()
    movie, sheet = await upload(customer, "a.mp4", MOVIE), await upload(customer, "清单.xlsx", files.xlsx())
    voice = await upload(customer, "", files.voice())
    assert "听不了语音" in (await customer.ask("", attachment_ids=[voice["id"]]))[0]["text"]
    assert "看不了视频" in (await customer.ask("", attachment_ids=[movie["id"]]))[0]["text"]
    await customer.ask("请把订单555500002323的钱退给我")
    assert "文件收到了，已附在工单" in (await customer.ask("", attachment_ids=[sheet["id"]]))[0]["text"]
    ticket = (await agent.about("open", customer))["tickets"][0]
    assert (ticket["files"], ticket["image_ids"]) == ([voice, movie, sheet], [])


async def test_an_export_holds_each_file_whole_and_erasure_ends_its_links(server):
    customer, admin = await server.customer(), await server.agent(role="admin")
    link = await link_to(customer, await upload(customer, "a.mp4", MOVIE))
    await upload(customer, "b.pdf", files.pdf())
    rows = (await admin.http("GET", f"/conversations/{customer.session_id}/export"))["tables"]["uploads"]
    assert {row["name"]: base64.b64decode(row["content"]) for row in rows} == {"a.mp4": MOVIE, "b.pdf": files.pdf()}
    assert "secret" not in rows[0]
    await admin.http("DELETE", f"/conversations/{customer.session_id}")
    assert (await fetch(server, link))[0] == 404
