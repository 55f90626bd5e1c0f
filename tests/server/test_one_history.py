"""What a sign-in and a left message do to tickets, other devices and the bot."""

import json
import uuid
from pathlib import Path

import pytest

from bot.conversation.contact import parse_contact
from tests.support.clients import refusal, until
from tests.support.server import identity

# The widget's tests read it too.
CONTACTS = json.loads((Path(__file__).parents[2] / "widget/test/contacts.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("typed", "stored"), CONTACTS.items())
def test_a_contact_is_a_whole_phone_number_or_email_address(typed, stored):
    assert parse_contact(typed) == (stored and ("email" if "@" in stored else "phone", stored))


async def test_a_ticket_and_another_device_follow_the_conversation_that_carries_on(server):
    jwt, agent = identity(uuid.uuid4().hex), await server.agent()
    laptop, phone = await server.customer(identity=jwt), await server.customer()
    await laptop.ask("请把订单555500002727的钱退给我")
    review = await agent.review_of(laptop)
    await phone.ask("你好")

    await phone.connect(identity=jwt)
    await until(lambda: not laptop.connected)
    await laptop.connect(after=50)
    assert (laptop.session_id, (await laptop.sees("你好"))["seq"]) == (phone.session_id, 1)
    await agent.decide(review, "request_info", "请说明原因")
    await phone.sees("请说明原因")
    await phone.ask("壶嘴有裂纹")
    assert (await agent.review_of(phone))["ticket_id"] == review["ticket_id"]


async def test_whoever_else_has_a_guests_token_is_put_out_when_the_guest_signs_in(server):
    guest = await server.customer()
    copy = await server.customer(token=guest.token)
    assert (await copy.call("other_history"))["messages"] == []
    await guest.connect(identity=identity(uuid.uuid4().hex))
    await until(lambda: not copy.connected)
    assert await refusal(copy.connect()) == "bad_token"
    forged = identity("anybody", secret="another secret, as long as the right one")
    assert await refusal(copy.http("POST", "/widget/unread", json={"identity": forged})) == "bad_identity"


async def test_a_complaint_left_as_a_message_waits_for_a_person_while_the_bot_answers(server):
    customer = await server.customer()
    await customer.ask("你们的服务太差了，我要投诉")
    await customer.call("leave_message", client_id="a", text="请尽快回复我")
    assert (await customer.gets("status", status="bot"))["left_message"]
    assert (await customer.ask("运费怎么算"))[0]["kind"] == "answer"
    agent = await server.agent()
    seen = await agent.about("open", customer)
    assert (seen["conversation"]["preview"], seen["tickets"][0]["status"]) == ("请尽快回复我", "with_person")
    await agent.about("claim", customer)
    await agent.about("close", customer)
    await customer.sees(kind="rating")
    assert not (await agent.about("open", customer))["conversation"]["left_message"]
