"""A message left in the widget with an address is answered by mail."""

import pytest

from bot.conversation import admission, customer, merging
from bot.conversation.transcript import notify
from bot.desk import actions
from bot.store.tables.conversations import outbox
from bot.wire.chat import LeaveMessage, Send
from graph.values import Kind
from tests.channels.rig import MAIL, message, reply


@pytest.fixture
def left(rig):
    async def leave(contact="Buyer@Mail.example", mail_channel="chat"):
        rig.can(MAIL)
        key = (await rig.do(admission.start, "web", "zh")).id
        await rig.do(
            customer.leave_message, key, LeaveMessage(client_id="1", text="请回复", contact=contact), mail_channel
        )
        return key

    return leave


async def write_in_widget(rig, key, text):
    rig.script = [[reply("机器人")]]
    await rig.do(customer.send, key, Send(client_id=text, text=text))
    return await rig.settle()


async def test_only_agents_replies_are_mailed_until_the_customer_is_back(rig, left):
    key = await left()
    assert await write_in_widget(rig, key, "先问个别的") == await rig.claim(key) == []
    assert await rig.agent_says("已处理") == ["已处理"]
    assert (rig.service.sent[0].recipient, rig.service.sent[0].context) == ("buyer@mail.example", {})
    await write_in_widget(rig, key, "我回来了")
    assert await rig.agent_says("好的") == []


async def test_an_answer_by_mail_joins_the_conversation(rig, left):
    await rig.claim(key := await left())
    await rig.agent_says("已处理")
    await rig.do(actions.close, rig.agent, key)
    await rig.settle()
    answer = message("还有一问", "other", sender="buyer@mail.example", refers_to=(f"<{rig.service.sent[0].key}>",))
    assert await rig.receive(answer, bot=[reply("请说")]) == ["请说"]
    assert rig.turns[-1].conversation_id == key
    assert await write_in_widget(rig, key, "在网页上问") == []


async def test_the_address_follows_a_message_into_the_customers_other_conversation(rig, left):
    first, second = await left(""), await left()
    kept = await rig.do(lambda work: merging.merge(work, [work.open(first), work.open(second)]).id)
    await rig.claim(kept)
    assert (kept, await rig.agent_says("已处理")) == (first, ["已处理"])


@pytest.mark.parametrize(("contact", "mail_channel"), [("13800138000", "chat"), ("a@mail.example", None)])
async def test_with_no_address_or_no_mailbox_nothing_is_queued(rig, left, contact, mail_channel):
    await rig.claim(key := await left(contact, mail_channel))
    await rig.write("已处理")
    assert (rig.rows(outbox), rig.states(conversation_id=key)) == ([], [])


async def test_an_agents_message_about_a_ticket_is_mailed_too(rig, left):
    key = await left()
    await rig.do(
        lambda work: notify(work, work.open(key), "ticket_message", Kind.TICKET, reference="KF-1", message="已补发")
    )
    assert await rig.settle() == ["关于工单 KF-1：\n已补发"]
