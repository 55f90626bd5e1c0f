from bot.desk import customer_edits, customer_lists
from bot.staff.accounts import add_account
from bot.wire.customers import CustomerQuery
from bot.wire.staff import NewStaff
from tests.channels.rig import message, reply


async def test_a_blocked_senders_messages_are_dropped_unanswered_in_any_thread(rig):
    lead = rig.store.write_now(add_account, NewStaff(name="lead", password="x" * 8, role="supervisor"), "hash").id
    await rig.receive(message("一"), message("另一个话题", thread="second", sender="u1"))
    (record,) = rig.store.read_now(customer_lists.page_of, CustomerQuery()).items
    await rig.do(customer_edits.block, lead, record.id, "")
    await rig.settle()
    turns, dropped = len(rig.turns), message("二")
    others = [message("三", thread="third", sender="u1"), message("四", thread="forged", sender="u1", verified=False)]
    assert await rig.receive(dropped, *others, bot=[reply("不该说")]) == []
    assert len(rig.turns) == turns

    await rig.do(customer_edits.unblock, record.id)
    assert await rig.receive(message("五"), bot=[reply("您好")]) == ["您好"]
    assert rig.said() == ["一", "五"]
