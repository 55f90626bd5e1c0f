"""What arrives: once, in order, in the right conversation, and as the right customer."""

import asyncio

from sqlalchemy import update

from bot import privacy
from bot.channels import senders
from bot.channels.adapter import ChannelError, IncomingFile, MenuLimits
from bot.conversation import holding
from bot.desk import actions, upkeep
from bot.settings.groups import LimitSettings
from bot.settings.integrations import Retention
from bot.store.tables import channels as tables
from bot.wire.delivery import DeliveryReason as Reason
from bot.wire.integrations import ChannelCustomer
from tests.channels.rig import MAIL, message, reply
from tests.support import files as samples

WHICH = reply("您是想问：", "choices", ["多久发货", "运费多少"])


async def test_overlapping_deliveries_on_two_workers_make_one_message(rig, worker):
    one, other = message("你好"), worker()
    inboxes = [await rig.inbox(), await other.inbox()] * 2
    await asyncio.gather(*(inbox.receive(one, state={"cursor": "7"}) for inbox in inboxes))
    await rig.settle(), await other.settle()
    assert rig.said() == ["你好"]
    assert len(rig.rows(tables.threads)) == 1
    assert await inboxes[1].state() == {"cursor": "7"}


async def test_no_limit_or_odd_character_loses_a_message(worker):
    rig = worker(limits=LimitSettings(message_chars=10, messages_per_minute=1))
    await rig.receive(
        message(" " * 20 + "长" * 30), message("a\0b\ud800", fields={"\0": "x", "page": "y" * 900}), message(" ")
    )
    assert rig.said() == ["长" * 10, "ab?", "[没有可显示的内容]"]
    assert [one.original for one in rig.log() if one.role == "customer"] == ["长" * 30, None, None]
    assert rig.turns[-1].customer.fields == {"page": "y" * 500}


async def test_a_note_or_an_unanswered_message_reaches_only_people(rig):
    await rig.receive(message("旧消息", note=True), message("第一百封", answer=False))
    assert (rig.turns, rig.conversation().holder) == ([], "queued")
    assert [(one.kind, one.text) for one in rig.log()] == [("note", "旧消息"), ("text", "第一百封")]


async def test_a_number_picks_only_from_the_choices_that_came_last(rig):
    assert await rig.receive(message("发货"), bot=[WHICH]) == [
        "您是想问：\n\n1. 多久发货\n2. 运费多少\n（回复数字即可）"
    ]
    await rig.receive(message("２。"))
    await rig.receive(message("2"), bot=[WHICH])
    await rig.receive(message("3"), bot=[WHICH, reply("要退几件？", "ask")])
    await rig.receive(message("1"), bot=[reply("几件？", "ask", ["2", "4"])])
    await rig.receive(message("2"), bot=[WHICH])
    await rig.claim(), await rig.agent_says("您买了几件？")
    await rig.receive(message("1"))
    assert rig.said() == ["发货", "运费多少", "2", "3", "1", "2", "1"]


async def test_a_click_picks_from_its_own_menu_even_where_the_label_was_cut(rig):
    rig.can(menu=MenuLimits(10, 1024, 7))
    assert await rig.receive(message("发货"), bot=[WHICH]) == ["您是想问："]
    option = rig.service.sent[0].menu[1]
    await rig.receive(message("别的事"), bot=[reply("哪个？", "choices", ["甲", "乙"])])
    await rig.receive(message(option.label, option=option.id), message("商家的菜单", option="101x"))
    assert (option.label, rig.said()[-2:]) == ("运费", ["运费多少", "商家的菜单"])


async def test_a_number_rates_a_closed_conversation_and_words_reopen_it(rig):
    await rig.receive(message("人工"))
    await rig.claim()
    rig.script = [[reply("请打分", "rating", lasting=True)]]
    await rig.do(actions.close, rig.agent, rig.held)
    (sent,) = await rig.settle()
    assert "已结束" in sent
    assert "5. 非常满意\n4. 满意" in sent
    assert await rig.receive(message("4"), bot=[reply("谢谢", lasting=True)]) == ["谢谢"]
    assert (rig.conversation().rating, rig.conversation().holder) == (4, "closed")
    assert await rig.receive(message("还有个事"), bot=[reply("请说")]) == ["请说"]
    assert (rig.id(), rig.conversation().holder) == (rig.held, "bot")


async def offered(rig):
    def hand_off(work):
        conversation = work.open(rig.id())
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "requested"))

    await rig.receive(message("人工"))
    await rig.do(hand_off)
    await upkeep.keep_up(rig.committer, started_at=0)
    return (await rig.settle())[0]


async def test_what_follows_an_offer_is_a_left_message_which_stays_when_the_customer_asks_the_bot(rig):
    await offered(rig)
    assert "留言已收到" in (await rig.receive(message("杯子碎了")))[0]
    assert await rig.receive(message("订单 42")) == []
    await rig.receive(message("返回智能助手"))
    assert (rig.conversation().holder, rig.conversation().left_message) == ("bot", True)


async def test_a_waiting_customer_can_pick_the_way_back_to_the_bot(rig):
    assert "1. 返回智能助手" in await offered(rig)
    assert "已退出排队" in (await rig.receive(message("1")))[0]
    assert rig.conversation().holder == "bot"


async def test_a_text_waits_behind_the_picture_before_it(rig):
    rig.service.downloads = [TimeoutError(), IncomingFile("破损.jpg", samples.picture())]
    await rig.receive(message(files=(IncomingFile("", reference="media"),)), message("就是这里"))
    assert rig.said() == []
    await rig.later()
    assert rig.said() == ["", "就是这里"]
    assert rig.log()[0].attachments[0].name.startswith("破损")


async def test_a_file_that_cannot_be_had_or_kept_is_explained_and_loses_nothing_else(rig):
    rig.can(MAIL)
    rig.service.downloads = [ChannelError(Reason.REJECTED)]
    assert "请再发一次" in (await rig.receive(message(files=(IncomingFile("", reference="gone"),))))[0]
    brought = [IncomingFile("病毒.exe", b"MZ" * 99), *(IncomingFile(f"{n}.pdf", samples.pdf()) for n in range(10))]
    (sent,) = await rig.receive(mail := message("请看附件", files=tuple(brought)), mail, bot=[reply("收到")])
    assert "病毒.exe" in sent
    assert [len(one.attachments) for one in rig.log() if one.attachments] == [9, 1]


async def test_a_reply_joins_the_thread_that_it_names_but_only_its_own_senders(rig):
    await rig.receive(first := message("一", "t1", sender="a"), bot=[reply("好")])
    ours = f"<{rig.service.sent[0].key}>"
    await rig.receive(
        message("二", "t2", sender="a", refers_to=("unknown", ours)),
        message("三", "t3", sender="a", refers_to=(first.id,)),
        message("别人", "t4", sender="b", refers_to=(ours,)),
        message("别人", "t1", sender="b"),
    )
    assert [one.text for one in rig.log(rig.id("t1")) if one.role == "customer"] == ["一", "二", "三"]


async def test_a_link_signs_in_only_a_verified_sender_and_ends_with_its_conversation(rig):
    async def customer_of(*arrivals):
        await rig.receive(*arrivals)
        return rig.turns[-1].conversation_id, rig.turns[-1].customer.id

    guest, nobody = await customer_of(message("你好"))
    assert (await customer_of(message("改地址", verified=False)))[0] != guest
    await rig.do(senders.link, "chat", "u1", ChannelCustomer(id="c1"))
    assert (nobody, await customer_of(message("我的订单"))) == (None, (guest, "c1"))
    forged, who = await customer_of(message("改地址", verified=False))
    assert (forged != guest, who) == (True, None)
    assert (await customer_of(message("改地址", "new", sender="u1", verified=False)))[1] is None
    assert (await customer_of(message("什么？", "new", sender="u1")))[1] is None

    await rig.claim()
    await rig.do(senders.link, "chat", "u1", ChannelCustomer(id="c2"))
    assert await rig.agent_says("c1 的地址") == []
    assert rig.states(conversation_id=guest) == ["refused unlinked"]
    fresh, who = await customer_of(message("你好"))
    assert (fresh != guest, who) == (True, "c2")
    await rig.do(senders.link, "chat", "u1", None)
    assert (await customer_of(message("你好")))[1] is None


async def test_export_erasure_and_retention_cover_a_channels_rows(rig):
    about = (tables.threads, tables.receipts, tables.parts, tables.links)
    await rig.do(senders.link, "chat", "u1", ChannelCustomer(id="c1"))
    assert rig.store.read_now(privacy.export_customer, "c1").rows.keys() == {"channel_links"}
    await rig.receive(message("你好"), bot=[reply("您好")])
    assert rig.store.read_now(privacy.export_customer, "c1").rows.keys() >= {table.name for table in about}
    await rig.do(privacy.erase_customer, "c1")
    assert [rig.rows(table) for table in about] == [[]] * 4

    await rig.receive(message("你好"), bot=[reply("您好")])
    await rig.receive(message("你好", "u2", at=1), bot=[reply("等顾客回来")])
    for table in (tables.receipts, tables.parts):
        rig.store.write_now(lambda conn, table=table: conn.execute(update(table).values(at=1)))
    await privacy.forget_old(rig.store, Retention())
    assert (rig.rows(tables.receipts), [part.state for part in rig.rows(tables.parts)]) == ([], ["waiting"])
