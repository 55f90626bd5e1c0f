"""Sends: in order, within the allowance, and with each reply's state kept for the agent."""

import asyncio
import time

from bot.channels import delivery
from bot.channels.adapter import Allowance, ChannelError, Entered, MenuLimits, SendFailed
from bot.conversation import files, holding
from bot.conversation.transcript import Line, notify, say
from bot.desk import actions
from bot.settings.groups import Widget
from bot.store import staff
from bot.store.tables.conversations import outbox
from bot.wire.delivery import DeliveryReason as Reason
from graph.values import Kind, Role
from tests.channels.rig import MAIL, message, reply
from tests.support import files as samples
from tests.support.clients import until


async def test_a_turn_is_one_send_and_leaves_nothing_in_the_outbox(rig):
    sent = await rig.receive(message("运费"), bot=[reply("**满 99** 包邮"), reply("还有别的吗？")])
    assert sent == ["满 99 包邮\n\n还有别的吗？"]
    assert rig.states("bot") == ["delivered"] * 2
    assert rig.rows(outbox) == []
    assert (rig.turns[0].customer.channel, rig.conversation().thread) == ("chat", "u1")


async def test_replies_past_the_allowance_are_held_and_then_merged(rig):
    await rig.receive(message("人工"))
    await rig.claim()
    for number in range(7):
        await rig.agent_says(f"回复{number}")
    assert len(rig.service.sent) == 5
    assert "请回复任意内容" in rig.service.sent[-1].text
    assert rig.states() == ["delivered"] * 4 + ["held allowance_spent"] * 3
    assert [event.payload.delivery.state for event in rig.events if event.name == "delivery"][-3:] == ["held"] * 3
    assert await rig.receive(message("在吗")) == ["回复4\n\n回复5\n\n回复6"]
    assert rig.states() == ["delivered"] * 7


async def test_a_handoff_names_those_ahead_only_while_an_agent_is_online(rig):
    def hand_off(work, who):
        conversation = work.open(rig.id(who))
        say(work, conversation, Line(Role.BOT, Kind.HANDOFF, "转接中"))
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "requested"))

    async def told(who):
        await rig.receive(message("人工", who))
        await rig.do(hand_off, who)
        return await rig.settle()

    assert await told("u1") == await told("u2") == ["转接中"]
    await rig.claim()
    rig.store.write_now(staff.set_present, "worker", {rig.agent}, time.time(), time.time() + 600)
    assert await told("u3") == ["转接中\n\n您前面还有 1 位顾客。"]


async def test_a_closed_window_holds_and_a_repeated_message_does_not_open_it(rig):
    old = message("人工", at=time.time() - 49 * 3600)
    await rig.receive(old)
    assert await rig.claim() == await rig.agent_says("您好") == await rig.receive(old) == []
    assert (rig.states("system"), rig.states()) == (["skipped"], ["held window_closed"])
    assert await rig.receive(Entered(id="e", thread="u1", sender="u1", allowance=Allowance(2, 60))) == ["您好"]


async def test_a_clicks_short_allowance_leaves_the_long_one(rig):
    await rig.receive(message("你好"), message("人工", allowance=Allowance(3, 0.001)))
    await rig.claim()
    assert await rig.agent_says("您好") == ["您好"]


async def test_the_services_refusal_holds_unless_the_customer_wrote_meanwhile(rig):
    async def writes_meanwhile():
        await (await rig.inbox()).receive(message("在吗"))
        return ChannelError(Reason.ALLOWANCE_SPENT)

    await rig.receive(message("人工"))
    await rig.claim()
    rig.service.faults = [ChannelError(Reason.ALLOWANCE_SPENT, "45047")]
    assert await rig.agent_says("一") == await rig.agent_says("二") == []
    rig.service.faults = [writes_meanwhile]
    assert await rig.receive(message("？")) == ["一\n\n二"]
    assert len({outgoing.key for outgoing in rig.service.tried}) == len(rig.service.tried)


async def test_a_passing_fault_keeps_the_key_the_text_and_the_order(rig):
    await rig.receive(message("人工"))
    await rig.claim()
    rig.service.faults = [OSError("https://service.example/?token=secret")]
    assert await rig.agent_says("一") == await rig.agent_says("二") == []
    assert rig.log()[-2].delivery.model_dump() == {"state": "pending", "reason": "unreachable", "detail": "OSError"}
    assert "OSError" in rig.channels.rows["chat"].error
    assert await rig.later() == ["一", "二"]
    first, second, _ = rig.service.tried[-3:]
    assert (first.key, first.again, second.again) == (second.key, False, True)
    assert rig.channels.rows["chat"].error is None


async def test_a_fault_that_lasts_refuses_the_reply_and_the_next_goes_on(rig, monkeypatch):
    monkeypatch.setattr(delivery, "RETRY_AFTER_S", (0, 0))
    await rig.receive(message("人工"))
    await rig.claim()
    rig.service.faults = [ChannelError(Reason.BAD_SETUP)] * 3 + [ChannelError(Reason.BLOCKED)]
    for text in "一二三":
        await rig.agent_says(text)
    assert rig.states() == ["refused bad_setup", "refused blocked", "delivered"]


async def test_another_worker_repeats_a_dead_ones_send_under_the_same_key(rig, worker):
    rig.service.faults = [asyncio.Event().wait]
    dying = asyncio.create_task(rig.receive(message("运费"), bot=[reply("包邮")]))
    await until(lambda: rig.service.tried)
    other = worker()
    assert await other.settle() == []
    dying.cancel()
    await asyncio.gather(dying, return_exceptions=True)
    assert await other.later() == ["包邮"]
    assert [outgoing.key for outgoing in rig.service.tried] == [rig.service.sent[0].key] * 2


async def test_a_later_report_refuses_a_reply_or_holds_it_again(rig):
    await rig.receive(message("人工"))
    await rig.claim()
    await rig.agent_says("一"), await rig.agent_says("二")
    one, two = (outgoing.key for outgoing in rig.service.sent[-2:])
    reports = [SendFailed(id=f"<{one}>", reason=Reason.BOUNCED), SendFailed(id=two, reason=Reason.WINDOW_CLOSED)]
    assert await rig.receive(*reports, SendFailed(id="unknown", reason=Reason.BOUNCED)) == []
    assert rig.states() == ["refused bounced", "held window_closed"]
    assert await rig.receive(message("在吗")) == ["二"]
    assert await rig.receive(*reports, message("好")) == []
    assert rig.states() == ["refused bounced", "delivered"]


async def test_mail_leaves_notices_out_and_gathers_an_agents_replies(rig):
    rig.can(MAIL, gather_s=600)
    await rig.receive(message("人工"))
    invoice = await files.keep(rig.store, rig.committer.settings, rig.id(), "发票.pdf", samples.pdf(), "zh")
    assert await rig.claim() == await rig.agent_says("您好") == []
    assert await rig.agent_says("发票在这里", attachment_ids=[invoice.id]) == []
    await rig.do(actions.close, rig.agent, rig.held)
    assert await rig.settle() == ["您好\n\n发票在这里"]
    mail = rig.service.sent[0]
    assert ([file.name for file in mail.files], mail.automatic) == (["发票.pdf"], False)
    assert rig.states("system") == ["skipped"] * 2


async def test_an_agents_message_about_a_ticket_is_no_notice_and_is_held_or_mailed(rig):
    def tell(work, thread):
        notify(work, work.open(rig.id(thread)), "ticket_message", Kind.TICKET, reference="KF-1", message="已补发")

    await rig.receive(message("少了一件", at=1))
    await rig.do(tell, "u1")
    assert (await rig.settle(), rig.states("system")) == ([], ["held window_closed"])
    assert await rig.receive(message("在吗")) == ["关于工单 KF-1：\n已补发"]
    rig.can(MAIL)
    await rig.receive(message("少了一件", "u2"))
    await rig.do(tell, "u2")
    assert await rig.settle() == ["关于工单 KF-1：\n已补发"]


async def test_a_file_that_the_channel_cannot_take_is_a_link_or_is_refused(rig, worker):
    await rig.receive(message("人工"))
    await rig.claim()
    picture, invoice = [
        (await files.keep(rig.store, rig.committer.settings, rig.id(), name, content, "zh")).id
        for name, content in [("图.jpg", samples.picture()), ("发票.pdf", samples.pdf())]
    ]
    assert await rig.agent_says("请看", attachment_ids=[picture]) == ["请看", ""]
    assert rig.service.sent[-1].files[0].media_type.startswith("image/")
    assert await rig.agent_says("发票", attachment_ids=[invoice]) == []
    assert rig.states() == ["delivered", "refused file_type"]
    await rig.write("发票", attachment_ids=[invoice])
    assert (
        f"https://help.example/api/v1/files/{invoice}-" in (await worker(public_url="https://help.example").settle())[0]
    )


async def test_replies_to_a_channel_that_was_removed_are_refused(rig, worker):
    await rig.receive(message("人工"))
    await rig.claim()
    await rig.write("您好")
    assert await worker(channels={}).settle() == []
    assert rig.states() == ["refused bad_setup"]


async def test_a_welcome_comes_once_and_is_neither_held_nor_tried_again(worker):
    rig = worker(widget=Widget(greeting="欢迎", suggestions=["多久发货"]))
    rig.can(menu=MenuLimits(10, 1024, 128))

    def entered(id, who="u1", **more):
        return rig.receive(Entered(id=id, thread=who, sender=who, **more))

    assert await entered("1") == []
    assert await entered("2", allowance=Allowance(2, 60)) == ["欢迎"]
    assert await entered("3", allowance=Allowance(2, 60)) == []
    (option,) = rig.service.sent[0].menu
    await rig.receive(message(option.label, option=option.id))
    assert rig.said() == ["多久发货"]
    assert await entered("4", "u2", welcome_code="c") == ["欢迎"]
    assert rig.service.sent[-1].welcome_code == "c"
    rig.channels.greeting = lambda language, location: "流程的问候"
    assert await entered("4b", "u4", welcome_code="b") == ["流程的问候"]
    rig.service.faults = [ChannelError(Reason.UNREACHABLE)]
    assert await entered("4", "u2", welcome_code="c") == await entered("5", "u3", welcome_code="d") == []
    assert await rig.later() == []
