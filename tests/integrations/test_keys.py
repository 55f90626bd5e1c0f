import json

import aiohttp
from prometheus_client.parser import text_string_to_metric_families

from tests.support.clients import refusal, until
from tests.support.server import PASSWORD


async def scrape(server, token):
    async with aiohttp.request(
        "GET", f"{server.url}/metrics", headers={"Authorization": f"Bearer {token}"}
    ) as response:
        return response.status, await response.text()


async def test_a_key_has_its_role_is_stored_hashed_and_can_be_revoked(server, admin, system):
    assert await system.http("GET", "/tickets")
    assert await refusal(system.http("GET", "/keys")) == "forbidden"
    assert not [path for path in server.data.glob("kefu.db*") if system.token.encode() in path.read_bytes()]

    newest = (await admin.http("GET", "/keys"))["items"][0]
    assert "key" not in newest
    await admin.http("DELETE", f"/keys/{newest['id']}")
    assert await refusal(system.http("GET", "/tickets")) == "bad_token"


async def test_metrics_are_closed_to_strangers_and_count_turns(server, system):
    async def answers():
        families = text_string_to_metric_families((await scrape(server, system.token))[1])
        samples = [sample for family in families for sample in family.samples if sample.name == "kefu_replies_total"]
        return sum(sample.value for sample in samples if sample.labels["kind"] == "answer")

    customer, before = await server.customer(), await answers()
    await customer.ask("运费怎么算")
    assert await answers() == before + 1
    tokens = ["", customer.token, (await server.agent()).token]
    assert [(await scrape(server, token))[0] for token in tokens] == [401, 401, 403]


async def test_logs_carry_ids_and_no_secret_or_message_text(server, admin, system):
    customer = await server.customer()
    await customer.ask("请把订单555500008888的钱退给我")
    review = await admin.review_of(customer)
    text = await until(lambda: review["ticket_id"] in server.log.read_text() and server.log.read_text())
    lines = [json.loads(line) for line in text.splitlines() if line.startswith("{")]
    assert (customer.session_id, review["ticket_id"]) in [(x.get("conversation_id"), x.get("ticket_id")) for x in lines]
    assert not [
        kept for kept in ("555500008888", "退给我", PASSWORD, admin.token, system.token, customer.token) if kept in text
    ]
