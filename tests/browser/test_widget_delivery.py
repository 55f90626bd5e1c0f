"""No message is lost, doubled or reordered, whatever the network, the tabs and the keyboard do."""

import asyncio

from playwright.async_api import expect

from tests.browser.widget_page import WidgetPage
from tests.support.clients import until


async def test_enter_that_confirms_an_input_methods_candidate_sends_nothing(site):
    chat = await site.chat()
    keyboard = await chat.page.context.new_cdp_session(chat.page)
    await keyboard.send("Input.imeSetComposition", {"text": "ni hao", "selectionStart": 6, "selectionEnd": 6})
    await keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 13})
    await keyboard.send("Input.insertText", {"text": "你好"})
    # Safari's order: the composition has ended when the key comes.
    await keyboard.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229})
    await chat.composer.press("Shift+Enter")
    await chat.page.keyboard.insert_text("在吗")
    await chat.composer.press("Enter")
    await chat.sees(role="bot")
    assert await site.stored() == ["你好\n在吗"]


async def test_replies_posted_while_the_link_is_down_appear_once_each_in_order(site):
    chat = await site.chat()
    agent = await site.agent_joins()
    await site.proxy.cut()
    await expect(chat.connection).to_contain_text("正在重连")
    for text in ("一", "二", "三"):
        await agent.say(site.customer, text)
    site.proxy.mend()
    await expect(chat.texts("agent")).to_have_text(["一", "二", "三"])
    await expect(chat.connection).to_be_empty()


async def test_a_lost_event_is_fetched_when_the_next_one_shows_the_gap(site):
    chat = await site.chat()
    agent = await site.agent_joins()
    site.proxy.loses = lambda frame: "first" in frame and not site.sent("sync")
    await agent.say(site.customer, "first")
    await agent.say(site.customer, "second")
    await expect(chat.texts("agent")).to_have_text(["first", "second"])


async def test_a_lost_last_event_is_fetched_when_a_head_is_ahead(site):
    chat = await site.chat()
    agent = await site.agent_joins()
    site.proxy.loses = lambda frame: "last word" in frame and not site.sent("sync")
    await agent.say(site.customer, "last word")
    await expect(chat.texts("agent")).to_have_text(["last word"])
    assert site.sent("sync")


async def test_messages_written_offline_wait_through_a_reload_and_go_once(site):
    chat = await site.chat()
    await site.agent_joins()
    await site.proxy.cut()
    await expect(chat.connection).to_contain_text("正在重连")
    for text in ("第一句", "第二句"):
        await chat.type(text)
    await expect(chat.messages("customer")).to_contain_text(["等待连接"] * 2)
    await chat.composer.fill("还没写完")
    url = chat.page.url
    await chat.page.goto("about:blank")
    site.proxy.mend()
    await chat.page.goto(url)
    await expect(chat.messages("customer").last).to_have_attribute("data-state", "sent")
    await expect(chat.texts("customer")).to_have_text(["第一句", "第二句"])
    await expect(chat.composer).to_have_value("还没写完")
    assert await site.stored() == ["第一句", "第二句"]


async def test_a_message_whose_acknowledgement_is_lost_is_stored_once(site):
    chat = await site.chat()
    await site.agent_joins()
    # Neither the acknowledgement nor the echo arrives, so the page cannot know.
    site.proxy.loses = lambda frame: '"seq"' in frame
    await chat.type("只说一次")
    await until(site.stored)
    await expect(chat.messages("customer")).to_contain_text("发送中")
    await site.proxy.cut()
    site.proxy.loses = lambda frame: False
    site.proxy.mend()
    await expect(chat.messages("customer")).to_have_attribute("data-state", "sent")
    assert await site.stored() == ["只说一次"]


async def test_a_refused_message_can_be_sent_again_or_deleted(site):
    chat = await site.chat()
    await site.agent_joins()
    site.proxy.refuses = "overloaded"
    for text in ("不要的", "要发的"):
        await chat.type(text)
    await expect(chat.messages("customer")).to_contain_text(["系统繁忙", "等待上一条发出"])
    await chat.button("删除").click()
    await expect(chat.messages("customer")).to_contain_text(["系统繁忙"])
    site.proxy.refuses = None
    await chat.button("重试").click()
    await expect(chat.messages("customer")).to_have_attribute("data-state", "sent")
    assert await site.stored() == ["要发的"]


async def test_a_message_over_the_limit_stays_in_the_field_with_the_reason(site):
    chat = await site.chat()
    text = "😀" * (site.customer.max_message_chars + 3)
    await chat.composer.fill(text)
    await chat.composer.press("Enter")
    await expect(chat.root.get_by_text("超出 3 字")).to_be_visible()
    await expect(chat.composer).to_have_value(text)
    await chat.say(text[3:])
    assert await site.stored() == [text[3:]]


async def test_five_tabs_opened_together_show_one_transcript(site, page):
    pages = [page, *[await page.context.new_page() for _ in range(4)]]
    tabs = [await site.visit(tab) for tab in pages]
    await asyncio.gather(*(tab.page.evaluate("Kefu.open()") for tab in tabs))
    for tab in tabs:
        await tab.online()
    await tabs[0].say("你好")
    await tabs[4].say("在吗")
    for tab in tabs:
        await expect(tab.texts("customer")).to_have_text(["你好", "在吗"])


async def test_ten_quick_clicks_start_one_conversation_with_one_message(site):
    chat = await site.visit()
    ten_clicks = "button => { for (let i = 0; i < 10; i++) button.click(); }"
    await chat.launcher.evaluate(ten_clicks)
    await chat.open()
    await chat.button("运费怎么算").evaluate(ten_clicks)
    await chat.sees(role="bot")
    await chat.composer.fill("谢谢")
    await chat.send_button.evaluate(ten_clicks)
    await chat.person_button.evaluate(ten_clicks)
    await expect(chat.status).to_contain_text("排队中")
    assert len(site.received("session")) == len(site.sent("handoff")) == 1
    assert await site.stored() == ["运费怎么算", "谢谢"]


async def test_older_messages_page_in_without_moving_the_ones_being_read(site):
    chat = await site.chat()
    agent = await site.agent_joins()
    texts = [f"第 {number} 条" for number in range(90)]
    for text in texts:
        await agent.say(site.customer, text)
    await chat.sees(texts[-1])
    await chat.page.reload()
    await expect(chat.texts("agent")).to_have_text(texts[-40:])
    await expect(chat.texts("agent").last).to_be_in_viewport()
    scroller = chat.root.locator(".scroller")
    await scroller.evaluate("box => box.scrollTop = 0")
    await expect(chat.texts("agent")).to_have_text(texts[-80:])
    await expect(chat.log.get_by_text(texts[-40])).to_be_in_viewport()
    await scroller.evaluate("box => box.scrollTop = 0")
    await expect(chat.texts("agent")).to_have_text(texts)

    await agent.say(site.customer, "新的一条")
    await expect(chat.button("有新消息")).to_be_visible()
    await expect(chat.log.get_by_text(texts[-80])).to_be_in_viewport()
    await chat.button("有新消息").click()
    await expect(chat.log.get_by_text("新的一条")).to_be_in_viewport()


async def test_the_badge_counts_unread_replies_across_reloads_and_tabs(site):
    chat = await site.chat()
    agent = await site.agent_joins()
    await chat.say("我先去忙了")
    await chat.button("关闭").click()
    for text in ("查到了", "明天送达"):
        await agent.say(site.customer, text)
    await expect(chat.badge).to_have_text("2")
    await expect(chat.root.locator(".peek")).to_contain_text("明天送达")
    await chat.page.reload()
    await expect(chat.launcher).to_have_accessible_name("在线客服，2 条未读消息")
    other = WidgetPage(await chat.page.context.new_page())
    await other.page.goto(chat.page.url)
    await other.open()
    await expect(chat.badge).to_be_hidden()


async def test_the_bot_is_shown_typing_at_once_and_then_as_still_working(site):
    chat = await site.chat()
    await chat.page.clock.install()
    site.proxy.loses = lambda frame: frame.startswith("42")
    await chat.type("你好")
    await expect(chat.typing).to_have_text("智能助手正在输入")
    await chat.page.clock.run_for(5500)
    await expect(chat.typing).to_contain_text("仍在处理")
    site.proxy.loses = lambda frame: False
    await chat.sees(role="bot")
    await expect(chat.typing).to_be_hidden()
