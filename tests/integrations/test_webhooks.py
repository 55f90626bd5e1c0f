import re

import pytest
from standardwebhooks import Webhook

from bot.reach import GuardedResolver, may_reach
from bot.refusal import Refusal
from bot.settings.integrations import WebhookSettings
from tests.support.clients import refusal, until
from tests.support.server import ROOT

EVERY_EVENT = ["message.created", "handoff.requested", "ticket.created", "ticket.updated"]
LONG_ORDER = "0012345678901234567"


async def subscribe(admin, receiver, events=EVERY_EVENT):
    return await admin.http("POST", "/webhooks", json={"url": receiver.url, "events": events})


async def deliveries(admin, webhook, state):
    found = await admin.http("GET", f"/webhooks/{webhook['id']}/deliveries")
    return [one for one in found["items"] if one["state"] == state]


async def test_tickets_handoffs_and_messages_are_sent_but_never_a_private_note(server, admin, receiver):
    await subscribe(admin, receiver)
    customer = await server.customer()
    await customer.ask(f"请把订单{LONG_ORDER}的钱退给我")
    created = await receiver.gets("ticket.created", session_id=customer.session_id)
    assert created["details"]["order"] == LONG_ORDER

    decision = {"pause_id": created["pause_id"], "decision": "approve"}
    await admin.http("POST", f"/tickets/{created['ticket_id']}/decision", json=decision)
    assert (await receiver.gets("ticket.updated", ticket_id=created["ticket_id"]))["revision"] > created["revision"]

    await customer.press_button()
    await receiver.gets("handoff.requested", session_id=customer.session_id)
    await admin.about("claim", customer)
    await admin.say(customer, "只给同事看", note=True)
    await admin.say(customer, "您好")
    await customer.sees("您好", role="agent")
    await until(lambda: len(receiver.got("message.created")) >= len(customer.messages))
    sent = sorted((message["seq"], message["text"]) for message in receiver.got("message.created"))
    assert sent == [(message["seq"], message["text"]) for message in customer.messages]


async def test_the_documented_example_and_the_standard_library_verify_a_signature(server, admin, receiver):
    secret = (await subscribe(admin, receiver))["secret"]
    await (await server.customer()).send("运费怎么算")
    headers, body = (await until(lambda: receiver.requests))[0]

    exec(re.search(r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text(encoding="utf-8"), re.S)[1], example := {})
    assert example["is_from_kefu"](secret, headers, body)
    assert not example["is_from_kefu"](secret, headers, body + b" ")
    assert Webhook(secret).verify(body, dict(headers))["type"] == "message.created"
    assert secret not in str(await admin.http("GET", "/webhooks"))


@pytest.mark.parametrize("status", [500, 307])
async def test_a_failure_is_retried_under_one_id_logged_and_can_be_sent_again(server, admin, receiver, status):
    webhook, receiver.status = await subscribe(admin, receiver, ["handoff.requested"]), status
    await (await server.customer()).press_button()
    (failed,) = await until(lambda: deliveries(admin, webhook, "failed"))
    assert (failed["attempts"], failed["result"]) == (3, str(status))

    receiver.status = 204
    await admin.http("POST", f"/deliveries/{failed['id']}/resend")
    await until(lambda: deliveries(admin, webhook, "delivered"))
    assert [headers["webhook-id"] for headers, _ in receiver.requests] == [failed["id"]] * 4


async def test_a_webhook_that_is_off_gets_nothing(server, admin, receiver):
    off, on = await subscribe(admin, receiver), await subscribe(admin, receiver, ["handoff.requested"])
    setup = {"url": receiver.url, "events": EVERY_EVENT, "enabled": False}
    await admin.http("PUT", f"/webhooks/{off['id']}", json=setup)
    await (await server.customer()).press_button()
    await until(lambda: deliveries(admin, on, "delivered"))
    assert (await admin.http("GET", f"/webhooks/{off['id']}/deliveries"))["items"] == []


async def test_a_private_address_that_the_settings_do_not_allow_is_refused(running_server, receiver):
    admin = await running_server.agent(role="admin")
    assert await refusal(subscribe(admin, receiver)) == "private_address"
    assert await refusal(admin.http("POST", "/webhooks", json={"url": "hook", "events": EVERY_EVENT})) == "invalid"

    receiver.url = receiver.url.replace("127.0.0.1", "localhost")
    by_name = await subscribe(admin, receiver, ["handoff.requested"])
    await (await running_server.customer()).press_button()

    async def tried():
        return [one for one in await deliveries(admin, by_name, "pending") if one["attempts"]]

    assert "private address" in (await until(tried))[0]["result"]
    assert receiver.requests == []
    await admin.http("DELETE", f"/webhooks/{by_name['id']}")
    await running_server.close_clients()


@pytest.mark.parametrize("address", ["127.0.0.1", "127.1", "2130706433", "::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1"])
def test_no_spelling_of_this_machine_counts_as_public(address):
    assert not may_reach(address, WebhookSettings())


async def test_a_name_resolves_only_to_the_addresses_that_are_allowed():
    found = await GuardedResolver(WebhookSettings(private_networks=["127.0.0.0/8"])).resolve("localhost")
    assert {result["host"] for result in found} == {"127.0.0.1"}
    with pytest.raises(Refusal, match=r"webhooks\.private_networks"):
        await GuardedResolver(WebhookSettings()).resolve("localhost")
