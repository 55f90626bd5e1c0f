"""What is particular to the Official Account and the Mini Program."""

import asyncio

import pytest

from bot.channels.wechat.pushes import arrival_of
from tests.channels.wechat.desk import ANSWER, QUESTION
from tests.support import files


@pytest.fixture(params=["wechat", "miniprogram"])
def service(request, services, kefu):
    return services[request.param]


async def test_four_deliveries_of_one_message_get_one_reply(service, phone, desk):
    fields = phone.fields("text", Content=QUESTION)
    await asyncio.gather(*(phone.push(fields) for _ in range(3)))
    await phone.sees(ANSWER)
    await phone.push(fields)
    await phone.ask("你好")
    await desk.find(phone)
    assert [message["text"] for message in await desk.messages(phone, role="customer")] == [QUESTION, "你好"]
    assert len(phone.shown) == 2


async def test_only_what_is_encrypted_is_believed(service, phone, desk):
    plain = phone.fields("text", Content="转人工")
    assert (await service.push_plain(plain))[0] == 403
    assert "安全模式" in (await desk.last_error(service))["advice"]["zh"]
    service.allow(phone.id, 5, 60)
    await service.push(phone.fields("text", Content=QUESTION), beside=plain)
    await phone.sees(ANSWER)
    await desk.find(phone)
    assert [message["text"] for message in await desk.messages(phone, role="customer")] == [QUESTION]


async def test_half_an_emoji_does_not_lose_the_message(services, kefu):
    phone = services["miniprogram"].phone()
    await phone.say(f"{QUESTION}\ud83d")
    await phone.sees(ANSWER)


async def test_a_transcript_is_answered(account):
    phone = account.phone()
    await phone.send_file("voice", files.voice(), Recognition=QUESTION)
    await phone.sees(ANSWER)


async def test_a_button_of_the_accounts_menu_speaks_for_the_customer(account, desk):
    phone = account.phone()
    await phone.push(phone.fields("event", Event="CLICK", EventKey=f"kefu:{QUESTION}"), 3, 60)
    await phone.sees(ANSWER)


@pytest.mark.parametrize(
    ("push", "words"),
    [
        ({"MsgType": "location", "Location_X": "30.2", "Location_Y": "120.1", "Label": "文三路 1 号"}, "文三路 1 号"),
        ({"MsgType": "location", "Location_X": "30.2", "Location_Y": "120.1", "Label": ""}, "30.2,120.1"),
        ({"MsgType": "link", "Title": "茶壶", "Url": "https://shop.example/1"}, "茶壶\nhttps://shop.example/1"),
        ({"MsgType": "miniprogrampage", "Title": "茶壶", "PagePath": "goods?id=1"}, "茶壶"),
        ({"MsgType": "text", "Content": "【收到不支持的消息类型，暂无法显示】"}, "[表情]"),
        ({"MsgType": "sticker"}, "[此处无法显示的消息：sticker]"),
    ],
)
def test_other_types_become_text(push, words):
    assert arrival_of(push | {"FromUserName": "o1"}, "zh").text == words


@pytest.mark.parametrize("event", ["unsubscribe", "TEMPLATESENDJOBFINISH", "LOCATION", "VIEW"])
def test_events_that_are_no_part_of_a_chat_are_left_alone(event):
    assert arrival_of({"MsgType": "event", "Event": event, "FromUserName": "o1"}, "zh") is None
