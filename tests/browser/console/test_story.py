"""What a newcomer does first, with the demo's storefront in one browser and the console in another."""

from playwright.async_api import expect

from tests.browser.console.scenes import DELIVERED_ORDER
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import WidgetPage


async def test_a_newcomer_is_answered_gets_a_refund_and_talks_to_a_person(desk, new_page):
    password = (desk.data / "secrets/demo-admin").read_text().strip()
    assert password in desk.log.read_text()
    shop = await new_page()
    await shop.goto(f"{desk.url}/demo/")
    chat = await WidgetPage(shop).open()

    await chat.say("买到多少钱就不用出邮费了")
    await chat.sees("99元包邮", kind="answer")

    await chat.say("我要退款")
    await chat.sees("订单号", kind="ask")
    await shop.reload()
    await chat.open()
    await chat.say(DELIVERED_ORDER)
    await expect(chat.messages(kind="ask")).to_have_count(2)
    await chat.say("13800000168")
    await chat.pick("确认")
    await chat.sees("KF-", kind="ticket")

    console = await ConsolePage(await new_page(), desk.url).sign_in("admin", password)
    await console.tab("reviews").click()
    await console.rows.first.click()
    await expect(console.reviews).to_contain_text(DELIVERED_ORDER)
    await expect(console.details.locator(".order .badge")).to_have_text("已签收")
    await console.decide("approve", "已为您加急处理")
    await chat.sees("已为您加急处理")
    await expect(console.details.locator(".order .badge")).to_have_text("已退款")
    await expect(console.rows).to_have_count(0)

    await chat.person_button.click()
    await console.tab("waiting").click()
    await console.rows.first.click()
    await expect(console.details.locator(".summary")).to_contain_text("建议操作")
    await console.claim()
    await expect(chat.status).to_contain_text("值班客服")
    await console.say("您好，还有什么可以帮您？")
    await chat.sees("还有什么可以帮您", role="agent")
    await chat.say("能寄到香港吗")
    await console.sees("能寄到香港吗", "customer")

    await console.release()
    await chat.sees("智能助手继续")
    await expect(chat.messages(kind="answer").filter(has_text="中国大陆")).to_have_count(0)
    await chat.say("能寄到香港吗")
    await chat.sees("中国大陆", kind="answer")
