"""The demo's storefront: what is done in the chat shows on the customer's orders."""

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import WidgetPage
from tests.shop.running import DELIVERED, GUESTS, GUESTS_PROOF, PAID
from tests.support.server import PASSWORD, Server

ADDRESS = "上海市徐汇区示例街5号2栋301"


@pytest.fixture(scope="module")
async def demo(tmp_path_factory):
    """Its own, since these tests change the sample orders."""
    async with Server(tmp_path_factory.mktemp("storefront") / "data", demo=True) as server:
        yield server


def order(page, order_id):
    return page.locator(f'[data-order="{order_id}"]')


async def test_a_newcomer_tracks_a_parcel_changes_an_address_and_is_refunded(demo, new_page):
    page = await new_page()
    await page.goto(f"{demo.url}/demo/")
    await page.get_by_role("button", name="以示例顾客登录").click()
    await expect(order(page, PAID)).to_contain_text("待发货")
    chat = await WidgetPage(page).open()

    await chat.say("我的水壶到哪儿了？")
    await chat.sees("已到达杭州转运中心", kind="answer")

    await chat.say("帮我改一下收货地址")
    await chat.sees("已发货，无法")
    await chat.pick("选其他订单")
    await chat.pick("青瓷茶壶")
    await chat.sees("新的收货地址", kind="ask")
    await chat.say(ADDRESS)
    await chat.pick("确认")
    await expect(order(page, PAID)).to_contain_text(ADDRESS)

    await page.reload()
    await chat.open()
    await chat.say("我要退款")
    await chat.pick("白瓷对杯")
    await chat.pick("确认")
    await chat.sees("客服处理后", kind="ticket")
    await expect(order(page, DELIVERED)).to_have_attribute("data-state", "delivered")

    console = await ConsolePage(await new_page(), demo.url).sign_in(demo.add_staff(), PASSWORD)
    await console.tab("reviews").click()
    await console.rows.first.click()
    await console.decide("approve")
    await chat.sees("¥96.00 已原路退回")
    await expect(order(page, DELIVERED)).to_contain_text("退款已完成 ¥96.00")

    await demo.crash_and_restart()
    await page.reload()
    await expect(order(page, DELIVERED)).to_have_attribute("data-state", "refunded")
    await page.get_by_role("button", name="恢复示例订单").click()
    await expect(order(page, DELIVERED)).to_have_attribute("data-state", "delivered")

    await page.get_by_role("button", name="退出登录").click()
    await expect(order(page, GUESTS)).to_be_visible()
    await chat.open()
    await expect(chat.messages("customer")).to_have_count(0)


async def test_a_guest_on_a_phone_asks_about_an_order_in_english(demo, new_page):
    page = await new_page(locale="en-US", viewport={"width": 360, "height": 740})
    await page.goto(f"{demo.url}/demo/")
    await expect(order(page, GUESTS)).to_contain_text("Travel flask")
    assert await page.evaluate("document.documentElement.scrollWidth") == 360
    assert await serious_faults(page) == []

    await page.get_by_role("button", name="Ask about this order").click()
    chat = WidgetPage(page)
    await expect(chat.button("Send")).to_be_visible()
    await chat.say("Where is my order?")
    await chat.pick(GUESTS)
    await chat.sees("phone", kind="ask")
    await chat.say(GUESTS_PROOF)
    await chat.sees("Out for delivery", kind="answer")


async def test_a_sample_phrase_is_asked_with_one_tap(demo, page):
    await page.goto(f"{demo.url}/demo/")
    await page.get_by_role("button", name="青瓷壶能放洗碗机吗？").click()
    chat = WidgetPage(page)
    await chat.sees(kind="answer")
    await expect(chat.texts("customer")).to_have_text(["青瓷壶能放洗碗机吗？"])


async def test_back_after_signing_out_signs_nobody_in(demo, page):
    await page.goto(f"{demo.url}/demo/?as=demo-vip")
    await page.get_by_role("button", name="English").click()
    await page.get_by_role("button", name="Sign out").click()
    await expect(order(page, GUESTS)).to_be_visible()
    await page.go_back()
    await expect(page.get_by_role("button", name="以示例顾客登录")).to_be_visible()
    await expect(order(page, GUESTS)).to_be_visible()
