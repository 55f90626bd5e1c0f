"""Selling on the demo shop, and keeping the catalogue in the console."""

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import WidgetPage
from tests.support.server import PASSWORD, Server

PHONE = {"viewport": {"width": 375, "height": 720}}


@pytest.fixture(scope="module")
async def demo(tmp_path_factory):
    """On a new data folder, where the demo brings its goods."""
    async with Server(tmp_path_factory.mktemp("goods") / "data", demo=True, faq=None) as server:
        yield server


async def test_a_customer_goes_from_a_recommendation_to_a_comparison_to_the_products_page(demo, new_page):
    page = await new_page(**PHONE)
    await page.goto(f"{demo.url}/demo/")
    chat = await WidgetPage(page).open()
    await chat.say("推荐一个水壶")
    await expect(chat.root.locator("a.product")).to_have_count(2)
    await chat.say("这两个有什么区别")
    table = chat.root.get_by_role("table")
    await expect(table.get_by_role("row", name="功率")).to_contain_text("1200W")
    assert await serious_faults(page) == []
    assert await table.evaluate("table => table.offsetWidth <= table.parentElement.clientWidth")

    async with page.context.expect_page() as opening:
        await table.get_by_role("link", name="旅行水壶").click()
    product = await opening.value
    await expect(product.get_by_role("heading", level=1)).to_have_text("HS-T2 旅行水壶")
    await product.goto(f"{demo.url}/demo/goods/glass-pot")
    chat = await WidgetPage(product).open()
    await chat.say("这个能装多少")
    await chat.sees("900ml", role="bot")

    console = await ConsolePage(await new_page(), demo.url).sign_in(demo.add_staff(role="admin"), PASSWORD)
    await console.go("products", "interest")
    await expect(console.page.get_by_role("row", name="旅行水壶").locator("[data-title=被点击]")).to_have_text("1")


async def test_a_lead_previews_imports_and_undoes_and_an_agent_sends_a_card(demo, new_page):
    console = await ConsolePage(await new_page(locale="en-US"), demo.url).sign_in(
        demo.add_staff(role="admin"), PASSWORD
    )
    page = console.page
    await console.go("products")

    async def choose(sheet, within):
        file = {"name": "new.csv", "mimeType": "text/csv", "buffer": sheet.encode()}
        await within.locator("[type=file]").first.set_input_files(file)

    await choose("编号,名称,价格,成本价\nP1,<b>茶宠</b>,很贵,9\n", page)
    await expect(console.dialog.get_by_role("alert")).to_contain_text("row 2, column C")
    await choose("编号,名称,价格,成本价\nP1,<b>茶宠</b>,39,9\ntray,竹茶盘,99,40\n", console.dialog)
    await expect(console.dialog).to_contain_text("¥109 → ¥99")
    await expect(console.dialog).to_contain_text("Not imported成本价")
    assert await serious_faults(page) == []
    await console.button("Import", console.dialog).click()
    await expect(page.get_by_role("row", name="<b>茶宠</b>")).to_contain_text("¥39")

    customer = await demo.customer()
    await customer.press_button()
    await console.open(customer.session_id)
    await console.claim()
    await console.details.get_by_role("searchbox").fill("茶宠")
    await console.button("Send the card of <b>茶宠</b>").click()
    assert (await customer.sees("¥39", role="agent"))["products"][0]["id"] == "P1"
    assert await serious_faults(page) == []

    await page.set_viewport_size(PHONE["viewport"])
    await console.go("products", "versions")
    await console.button("Undo").click()
    await console.button("Bring back", console.dialog).click()
    await expect(page.get_by_text("Brought back version 1")).to_be_visible()
    await console.go("products")
    await expect(page.get_by_role("row", name="竹茶盘")).to_contain_text("¥109")
    assert await serious_faults(page) == []
