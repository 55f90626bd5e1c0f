"""What is particular to 微信客服."""

import time

import pytest
from aiohttp import web

from bot.channels.adapter import ChannelError
from bot.channels.wechat.kf import WeChatKf
from bot.channels.wechat.settings import WeComSettings
from tests.channels.wechat.desk import ANSWER, QUESTION
from tests.channels.wechat.stand_in import MB
from tests.channels.wechat.wecom_stand_in import ACCOUNT, SECOND_ACCOUNT, WeComStandIn
from tests.support import files
from tests.support.clients import until


class Puller:
    """The adapter on a stand-in of its own, with an inbox that only records."""

    language = "en"

    def __init__(self, wecom):
        self.wecom, self.arrivals, self.stored = wecom, [], {}
        self.adapter = WeChatKf(WeComSettings(**wecom.settings))

    async def receive(self, *arrivals, state=None):
        self.arrivals += arrivals
        self.stored |= state or {}

    async def state(self):
        return dict(self.stored)

    async def restart(self):
        await self.adapter.close()
        self.adapter = WeChatKf(self.adapter.settings)

    async def pull(self):
        await self.adapter.pull(self)
        return [arrival.text for arrival in self.arrivals]


@pytest.fixture
async def puller():
    async with WeComStandIn() as wecom:
        yield (puller := Puller(wecom))
        await puller.adapter.close()


async def test_a_first_run_passes_over_three_days_of_old_messages(puller):
    phone = puller.wecom.phone()
    for hours in (70, 47, 20, 5, 1, 0.1):
        phone.write("text", {"content": "old"}, age_s=hours * 3600)
    phone.write("text", {"content": "new"})
    assert await puller.pull() == ["new"]


async def test_a_restart_goes_on_from_the_cursor_through_empty_pages_and_takes_what_is_hours_old(puller):
    phone = puller.wecom.phone()
    phone.write("text", {"content": "before"})
    await puller.pull()
    puller.stored[f"since:{ACCOUNT}"] = str(time.time() - 86400)
    puller.wecom.logs[ACCOUNT] += [None] * 7
    phone.write("text", {"content": "while down"}, age_s=3 * 3600)
    await puller.restart()
    assert await puller.pull() == ["before", "while down"]


async def test_one_accounts_error_does_not_hold_up_another_and_only_it_is_tried_again(puller):
    puller.wecom.faults["kf/sync_msg"].append(web.json_response({"errcode": 45009}))
    puller.wecom.phone().write("text", {"content": "first"})
    puller.wecom.phone(SECOND_ACCOUNT).write("text", {"content": "second"})
    with pytest.raises(ChannelError, match="45009"):
        await puller.pull()
    assert await puller.pull() == ["second", "first"]
    assert [pull["open_kfid"] for pull in puller.wecom.pulls] == [SECOND_ACCOUNT, ACCOUNT]


async def test_other_types_become_text(puller):
    phone = puller.wecom.phone()
    phone.write("location", {"latitude": 30.2, "longitude": 120.1, "name": "北门", "address": "文三路 1 号"})
    phone.write("channels_shop_order", {"order_id": "3701", "product_titles": "茶壶"})
    phone.write("business_card", {"userid": "x"})
    phone.write("note", None)
    puller.wecom.add(ACCOUNT, 4, "event", {"event_type": "servicer_status_change", "status": 1})
    assert await puller.pull() == [
        "文三路 1 号 北门",
        "Order number 3701",
        "[A message that cannot be shown here: business_card]",
        "[A message that cannot be shown here: note]",
    ]


async def test_a_customer_has_a_conversation_with_each_account_and_pulls_carry_the_token(wecom):
    first, second = wecom.phone(), wecom.phone(SECOND_ACCOUNT)
    second.id = first.id
    await first.ask(QUESTION)
    wecom.pulls.clear()
    await second.ask(QUESTION)
    assert [body["open_kfid"] for body in first.shown] == [ACCOUNT, SECOND_ACCOUNT]
    assert wecom.pulls and all("token" in pull for pull in wecom.pulls)


async def test_entering_with_no_code_or_a_stale_one_gets_no_word(wecom):
    phone = wecom.phone()
    wecom.refusals.clear()
    await phone.enter(welcome=False)
    await phone.enter(age_s=30)
    await phone.say(QUESTION)
    await phone.sees(ANSWER)
    assert (len(phone.shown), wecom.refusals) == (1, [])


async def test_a_send_that_fails_later_is_held_or_refused(wecom, desk):
    await desk.take(phone := wecom.phone())
    await phone.sees("已接入")
    for fail_type, words, state, reason in [
        (10, "第一条", "refused", "blocked"),
        (6, "第二条", "held", "allowance_spent"),
    ]:
        wecom.late_failures[phone.id].append(fail_type)
        await desk.agent.say(phone, words)
        await desk.delivery(phone, words, "delivered")
        await phone.notify()
        assert (await desk.delivery(phone, words, state))["reason"] == reason
    await phone.say("在吗")
    await phone.sees("第二条")
    assert phone.times("第一条") == 0


async def test_an_unverified_company_is_named_once_a_send_has_failed(wecom, desk, monkeypatch):
    monkeypatch.setattr(wecom, "verified", False)
    await (phone := wecom.phone()).say(QUESTION)
    await desk.find(phone)
    answer = await desk.reads(phone, kind="answer")
    await until(lambda: wecom.logs[ACCOUNT][-1]["origin"] == 4)
    await phone.notify()
    await desk.delivery(phone, answer["text"], "refused")
    assert "not verified" in (await until(lambda: desk.last_error(wecom)))["advice"]["en"]
    wecom.verified = True
    await phone.ask(QUESTION)
    await desk.agent.http("POST", "/channels/wechat_kf/test")


async def test_kefu_stands_aside_while_staff_serve_in_wecom(wecom, desk):
    await (phone := wecom.phone()).ask("你好")
    await desk.find(phone)
    await phone.staff_takes("servicer1", "我来看看")
    await phone.say(QUESTION)
    await desk.reads(phone, QUESTION, kind="note")
    await desk.reads(phone, "我来看看", kind="note")
    assert await desk.messages(phone, kind="answer") == []
    await desk.agent.about("claim", phone)
    await desk.agent.say(phone, "插一句")
    assert (await desk.delivery(phone, "插一句", "refused"))["reason"] == "served_elsewhere"

    await phone.staff_ends("servicer1")
    await desk.agent.say(phone, "补充一句")
    await desk.delivery(phone, "补充一句", "held")
    await phone.say("还有个问题")
    await phone.sees("补充一句")


async def test_a_file_keeps_its_name_and_a_long_video_goes_as_a_file(wecom, desk):
    await desk.take(phone := wecom.phone())
    await phone.send_file("file", files.pdf(), "购机发票.pdf")
    assert (await desk.attachment(phone))["name"] == "购机发票.pdf"
    await desk.send_file(phone, "拆机.mp4", files.mp4(11 * MB))
    assert (await phone.gets("file")).name == "拆机.mp4"
