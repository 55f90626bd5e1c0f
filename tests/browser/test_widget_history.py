"""One customer, one history: on any device and after any sign-in, and never somebody else's."""

import uuid

from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.shop_site import PHONE
from tests.browser.widget_page import WidgetPage
from tests.support.server import identity


def somebody(**claims):
    return identity(uuid.uuid4().hex, **claims)


async def sign_in(chat, jwt):
    await chat.page.evaluate("jwt => Kefu.identify(jwt)", jwt)
    return chat


async def test_a_reply_to_a_left_message_is_unread_on_every_device_until_one_has_shown_it(site):
    jwt = somebody()
    customer = await site.server.customer(identity=jwt)
    await customer.call("leave_message", client_id="a", text="发票还没收到")
    agent = await site.server.agent()
    await agent.about("claim", customer)
    await agent.say(customer, "已经补寄了")
    await agent.about("close", customer)

    laptop, phone = [await sign_in(await site.visit(), jwt) for _ in range(2)]
    for device in (laptop, phone):
        await expect(device.badge).to_have_text("1")
    await phone.open()
    await phone.sees("已经补寄了")
    await expect(laptop.badge).to_be_hidden()

    await phone.page.evaluate("Kefu.logout()")
    await sign_in(phone, jwt)
    await phone.open()
    await expect(phone.texts("agent")).to_have_text(["已经补寄了"])
    await phone.say("新的问题")
    await laptop.open()
    await laptop.sees("新的问题")
    await laptop.say("再问一句")
    for device in (laptop, phone):
        await expect(device.texts("customer")).to_have_text(["发票还没收到", "新的问题", "再问一句"])
    assert (await site.server.customer(identity=jwt)).got("message", text="再问一句")


async def test_a_guest_who_signs_in_finds_both_chats_in_one_and_keeps_the_agent(site):
    jwt = somebody()
    earlier = await site.server.customer(identity=jwt)
    agent = await site.server.agent(display_name="小林")
    await agent.about("claim", earlier)
    await earlier.send("昨天问的")
    chat = await site.chat()
    await chat.say("运费怎么算")
    await chat.sees(kind="answer")
    guest = site.customer

    await sign_in(chat, jwt)
    await expect(chat.texts("customer")).to_have_text(["昨天问的", "运费怎么算"])
    await expect(chat.status).to_have_text("小林 正在为您服务")
    await chat.say("登录后问的")
    await agent.gets("message", session_id=earlier.session_id, text="登录后问的")
    assert (await agent.about("open", guest))["conversation"]["status"] == "closed"


async def test_messages_from_another_channel_are_in_their_place_and_name_it(site):
    user = uuid.uuid4().hex
    admin = await site.server.agent(role="admin")

    async def in_the_app(text):
        message = {"client_id": text, "text": text, "customer": {"id": user}}
        await admin.http("POST", f"/channels/app/threads/{user}/messages", json=message)

    await in_the_app("运费怎么算")
    chat = await (await sign_in(await site.visit(), identity(user))).open()
    await chat.sees(kind="answer")
    await expect(chat.button("有帮助")).to_have_count(0)
    await chat.say("你好")
    await in_the_app("谢谢")
    await expect(chat.texts("customer")).to_have_text(["运费怎么算", "你好", "谢谢"])
    await expect(chat.log.locator(".channel")).to_have_text(["其他渠道", "在线客服", "其他渠道"])
    assert await serious_faults(chat.page) == []


async def test_another_identity_in_the_address_is_another_customer_and_back_does_not_undo_it(site, page):
    await page.goto(f"{site.proxy.url}/chat#identity={somebody()}")
    chat = await WidgetPage(page).open()
    await chat.say("甲的问题")
    await page.goto(f"{site.proxy.url}/chat#identity={somebody(name='乙')}")
    await expect(chat.messages()).to_have_count(0)
    await chat.say("乙的问题")
    assert "identity" not in page.url
    assert await site.stored() == ["乙的问题"]
    await page.go_back()
    await expect(chat.messages()).to_have_count(0)
    await page.reload()
    await chat.online()
    assert site.customer.seq == 0


async def test_the_full_page_knows_its_customer_after_a_reload_that_failed_but_not_on_a_new_visit(site, page):
    await page.goto(f"{site.proxy.url}/chat#identity={somebody()}")
    chat = await WidgetPage(page).open()
    await chat.say("断网前问的")
    await page.context.set_offline(True)
    async with page.expect_event("framenavigated"):
        await page.evaluate("location.reload()")
    await page.context.set_offline(False)
    await page.reload()
    await chat.sees("断网前问的")

    await page.goto(f"{site.proxy.url}/chat")
    await chat.online()
    assert site.customer.seq == 0


async def test_on_the_full_page_a_guests_chat_joins_the_account_only_when_they_say_so(site, page):
    await page.goto(f"{site.proxy.url}/chat")
    chat = await WidgetPage(page).open()
    await chat.say("游客的话")
    await page.goto(f"{site.proxy.url}/chat#identity={somebody()}")
    await expect(chat.messages()).to_have_count(0)
    await chat.say("你好")
    await chat.button("并入当前账号").click()
    await expect(chat.texts("customer")).to_have_text(["游客的话", "你好"])
    await expect(chat.button("并入当前账号")).to_be_hidden()


async def test_a_left_message_outlives_the_panel_needs_a_real_contact_and_leaves_the_bot_answering(site):
    chat = await site.chat()
    await chat.person_button.click()
    await chat.button("留言").click()
    await expect(chat.status).not_to_contain_text("位")
    text, contact = chat.root.get_by_label("留言内容"), chat.root.get_by_label("手机号或邮箱")
    await text.fill("请明天联系我")
    await contact.fill("138")
    await chat.button("关闭").click()
    await chat.page.reload()
    await chat.open()
    await expect(text).to_have_value("请明天联系我")

    await chat.button("提交留言").click()
    await expect(contact).to_have_accessible_description("请填写完整的手机号或邮箱，也可以不填")
    assert await serious_faults(chat.page) == []
    await contact.fill("138 0000 0000")
    await chat.button("提交留言").click()
    await chat.sees("留言已收到")
    await expect(chat.status).to_contain_text("留言待回复")
    await chat.say("运费怎么算")
    await chat.sees(kind="answer")
    seen = await (await site.server.agent()).about("open", site.customer)
    assert (seen["contact"], seen["conversation"]["left_message"]) == ("13800000000", True)


async def test_a_phones_back_button_closes_the_chat_and_only_then_leaves_the_shop(site, new_page):
    page = await new_page(**PHONE)
    await page.goto(first := site.page_url())
    chat = await site.chat(page)
    shop = page.url
    await page.go_back()
    await expect(chat.composer).to_be_hidden()
    assert page.url == shop

    await chat.open()
    await page.reload()
    await chat.button("关闭").click()
    await page.wait_for_function("() => !history.state")
    await page.go_back()
    assert page.url == first
