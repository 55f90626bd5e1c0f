"""What holds on each of the three channels."""

import io
import os
import re

import aiohttp
from aiohttp import web
from PIL import Image

from tests.channels.wechat.desk import ANSWER, QUESTION
from tests.channels.wechat.stand_in import MB, new_id, options_of, text_of
from tests.support import files
from tests.support.clients import until


async def test_the_address_check_passes_with_the_right_token_alone(service, desk):
    assert (await service.check_address("1616140317", token="another"))[0] == 403
    assert "Token" in (await desk.last_error(service))["advice"]["zh"]
    assert await service.check_address("1616140317") == (200, "1616140317")
    assert await desk.last_error(service) is None


async def test_opening_the_address_in_a_browser_is_no_fault(service, desk):
    async with aiohttp.request("GET", service.callback_url) as response:
        assert response.status == 403
    assert await desk.last_error(service) is None


async def test_the_bot_answers_and_keeps_its_token_until_it_is_refused(service, phone):
    assert ANSWER in text_of(await phone.ask(QUESTION))
    issued = service.tokens_issued
    await phone.ask("你好")
    service.token = new_id()
    assert ANSWER in text_of(await phone.ask(QUESTION))
    assert service.tokens_issued == issued + 1


async def test_a_linked_customer_picks_an_order_for_a_refund_and_hears_the_decision(service, phone, desk):
    await desk.agent.http("PUT", f"/channels/{service.channel}/senders/{phone.id}", json={"id": "demo-customer"})
    # The channels share the customer, who can ask for each order's refund once.
    order = {"wechat": "880126000102", "miniprogram": "880126000103", "wechat_kf": "880126000104"}[service.channel]
    await phone.pick(await phone.ask("我要退款"), order)
    await phone.pick(await phone.sees("确认提交"), "确认提交")
    await phone.sees("KF-")
    await desk.find(phone)
    review = await desk.agent.review_of(phone)
    assert order in review["summary"]["entities"].values()
    await desk.agent.decide(review, "reject", "不符合退款条件")
    await phone.sees("不符合退款条件")


async def test_an_agent_takes_over_closes_and_is_rated(service, phone, desk):
    await desk.take(phone)
    await desk.agent.say(phone, "您好，我来处理")
    await phone.sees("您好，我来处理")
    await desk.delivery(phone, "您好，我来处理", "delivered")
    await phone.say("好的，没有别的问题了")
    await desk.reads(phone, "没有别的问题")
    await desk.agent.about("close", phone)
    request = await phone.sees("非常满意")
    assert request["msgtype"] == ("text" if service.channel == "miniprogram" else "msgmenu")
    await phone.pick(request, "非常满意")

    async def rated():
        return (await desk.agent.about("open", phone)).get("rating")

    assert await until(rated) == 5


async def test_a_long_reply_is_split_and_what_passes_five_sends_waits_for_the_customer(phone, desk):
    await desk.take(phone)
    for word in "甲乙丙":
        await desk.agent.say(phone, word * 1000)
    assert (await desk.delivery(phone, "丙", "held"))["reason"] == "allowance_spent"
    await until(lambda: len(phone.shown) == 5)
    await phone.say("还在吗")
    await desk.delivery(phone, "丙", "delivered")
    assert re.sub("[^甲乙丙]", "", "".join(phone.texts)) == "甲" * 1000 + "乙" * 1000 + "丙" * 1000


async def test_a_reply_that_the_service_finds_too_late_waits_for_the_customer(phone, desk):
    await desk.take(phone)
    phone.let_window_close()
    await desk.agent.say(phone, "配件到货了")
    assert (await desk.delivery(phone, "配件到货了", "held"))["reason"] == "window_closed"
    await phone.say("有消息吗")
    await desk.delivery(phone, "配件到货了", "delivered")
    assert phone.times("配件到货了") == 1


async def test_a_reply_outlasts_a_busy_service_and_a_broken_gateway(services, kefu):
    phones = []
    for service, fault in zip(
        services.values(),
        [
            web.json_response({"errcode": -1}),
            web.Response(status=502, text="<html>"),
            web.json_response({"errcode": 45033}),
        ],
        strict=True,
    ):
        service.faults[service.send_path].append(fault)
        phones.append(phone := service.phone())
        await phone.say(QUESTION)
    for phone in phones:
        await phone.sees(ANSWER)
        assert not phone.service.faults[phone.service.send_path]


async def test_whoever_enters_is_welcomed_once_and_can_use_the_suggestion(service, phone, desk):
    await phone.enter()
    welcome = await phone.sees(QUESTION)
    if service.channel == "miniprogram":
        await phone.enter()
        await phone.say(QUESTION)
    else:
        await phone.click(options_of(welcome)[0])
    await until(lambda: phone.shown[1:])
    await desk.find(phone)
    assert phone.texts[1] in (await desk.reads(phone, kind="answer"))["text"]


async def test_a_slow_picture_keeps_its_place_and_the_callback_does_not_wait_for_it(service, phone, desk):
    await desk.take(phone)
    with service.stalling("media/get", "before"):
        await phone.send_file("image", files.picture())
        await phone.say("就是这里裂了")
        await until(lambda: service.stalled)
    await desk.reads(phone, "就是这里裂了")
    *_, picture, words = await desk.messages(phone, role="customer")
    assert (picture["attachments"][0]["width"], words["text"]) == (300, "就是这里裂了")


async def test_a_picture_that_wechat_no_longer_has_is_asked_for_again(service, phone):
    with service.stalling("media/get", "before"):
        await phone.send_file("image", files.picture())
        service.media.clear()
    await phone.sees("再发一次")


async def test_an_agents_large_picture_is_made_to_fit(phone, desk):
    await desk.take(phone)
    Image.frombytes("RGB", (1000, 1000), os.urandom(3_000_000)).save(noise := io.BytesIO(), "PNG")
    await desk.send_file(phone, "安装图.png", noise.getvalue())
    content = (await phone.gets("image")).content
    assert len(content) <= 2 * MB and Image.open(io.BytesIO(content)).format == "JPEG"


async def test_a_video_and_a_pdf_go_as_they_are_or_as_a_link(service, phone, desk):
    await desk.take(phone)
    for kind, name, content, channels in [
        ("video", "安装.mp4", files.mp4(), ("wechat", "wechat_kf")),
        ("file", "发票 12月.pdf", files.pdf(), ("wechat_kf",)),
    ]:
        await phone.say(f"请发{name}")
        await desk.send_file(phone, name, content)
        if service.channel in channels:
            medium = await phone.gets(kind)
            assert medium.content == content and (kind == "video" or medium.name == name)
        else:
            link = re.search(r"http\S+", text_of(await phone.sees(name)))[0]
            async with aiohttp.request("GET", link) as response:
                assert await response.read() == content


async def test_a_customers_video_reaches_the_agent(account, wecom, desk):
    video = files.mp4()
    for phone in (account.phone(), wecom.phone()):
        await phone.send_file("video", video)
        await desk.find(phone)
        kept = await desk.attachment(phone)
        assert (kept["kind"], await desk.agent.http("GET", f"/uploads/{kept['id']}")) == ("video", video)


async def test_a_voice_message_is_kept_for_the_agent_and_the_bot_asks_for_text(account, wecom, desk):
    for phone in (account.phone(), wecom.phone()):
        await phone.send_file("voice", files.voice())
        await phone.sees("文字")
        await desk.find(phone)
        kept = await desk.attachment(phone)
        assert kept["media_type"] == "audio/mpeg"
        assert not any(media_id in kept["name"] for media_id in phone.service.media)
