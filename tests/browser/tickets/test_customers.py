"""The Customers page, tags and wrap-up, and what an erasure leaves in an agent's browser."""

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE
from tests.browser.widget_page import either
from tests.support.clients import until
from tests.support.shop_desk import start

STORED = "JSON.stringify(localStorage)"


@pytest.mark.parametrize(
    "options", [{}, PHONE | {"locale": "en-GB", "color_scheme": "dark"}], ids=["desktop-light-zh", "phone-dark-en"]
)
async def test_a_lead_notes_merges_and_blocks_a_customer_and_wraps_up(desk, new_console, options):
    admin, name = await desk.server.agent(role="admin"), "Anna <b>Lee</b>" if options else "<b>林</b>女士"
    buyer, guest = await desk.buyer(name), await desk.server.customer()
    await buyer.ask("运费怎么算")
    await start(admin, buyer)
    await guest.ask("上周买的那个露营用的保溫壺到现在还没有发货")
    await guest.ask("谢谢")
    console, faults = await new_console(options, role="admin"), []
    page, dialog = console.page, console.dialog

    async def audit(when_shown):
        await expect(when_shown.first).to_be_visible()
        faults.extend(await serious_faults(page))
        fits = "all => all.every(e => e.scrollWidth <= e.clientWidth)"
        assert await page.locator("html, .page, dialog").evaluate_all(fits)

    async def press(chinese, english):
        await console.button(either(chinese, english)).click()

    await console.go("desk", "wrapUp")
    await page.get_by_role("textbox").fill("已解决\n\n催发货\n")
    await press("保存", "Save")
    await expect(console.toasts).to_be_visible()
    await console.go("inbox")
    await console.search.fill(f"保温壶 访客 {guest.session_id[-4:]}")
    await expect(console.rows.locator("mark")).to_have_text("保溫壺")
    await audit(console.rows)
    await console.row(guest.session_id).click()
    await console.claim()
    if options:
        await console.button("Details").click()
    await press("编辑标签", "Edit tags")
    await dialog.get_by_role("textbox").fill("物流，露营")
    await console.submit()
    await console.details.get_by_text("露营", exact=True).scroll_into_view_if_needed()
    await audit(console.details.get_by_text("露营", exact=True))
    if options:
        await page.keyboard.press("Escape")
    await press("结束", "Close")
    await dialog.get_by_label("催发货").check()
    await audit(dialog)
    await console.submit()
    await expect(console.conversation).to_be_hidden()
    assert (await admin.about("open", guest))["wrap_up"] == "催发货"

    await console.go("customers")
    await page.get_by_label(either("搜索客户", "Search customers")).fill(name)
    await expect(page.locator(".customer-rows > li")).to_have_count(1)
    await page.get_by_role("link", name=name).click()
    await expect(page.get_by_role("heading", level=1)).to_have_text(name)
    await press("编辑", "Edit")
    await dialog.get_by_label(either("联系方式", "Contacts")).fill("138 0013 8000\nlin@example.com")
    await dialog.locator("[name=tags]").fill("批发, 老客户")
    await console.submit()
    await page.get_by_role("textbox").fill("只在周末收货")
    await press("添加备注", "Add note")
    await expect(page.locator(".customer-note")).to_contain_text("只在周末收货")
    await press("合并", "Merge")
    await dialog.get_by_role("radio", name=guest.session_id[-4:].upper()).check()
    await audit(dialog)
    await console.submit()
    await expect(page.locator(".customer-rows > li")).to_have_count(2)
    await press("拉黑", "Block")
    await dialog.get_by_role("textbox").fill("反复辱骂")
    await console.submit()
    await expect(page.locator(".ticket-rows > li")).to_have_count(1)
    await audit(page.get_by_text("反复辱骂"))
    await press("导出数据", "Export data")
    await dialog.get_by_role("checkbox").check()
    await audit(dialog.locator(".notice.warn"))
    await page.keyboard.press("Escape")
    await press("拆分", "Separate")
    await console.submit()
    await expect(page.locator(".customer-rows > li")).to_have_count(1)
    await page.get_by_role("link", name=either("返回列表", "Back.*")).click()
    await console.search.fill("")
    await audit(page.get_by_role("link", name=guest.session_id[-4:].upper()))

    await console.go("dashboard")
    await page.get_by_role("link", name="催发货").scroll_into_view_if_needed()
    await audit(page.get_by_role("link", name="催发货"))
    await page.get_by_role("link", name="催发货").click()
    await expect(page.get_by_role("row").nth(1)).to_contain_text("保溫壺")
    await admin.http("DELETE", "/desk")
    assert faults == []


async def test_a_new_agent_has_two_places_and_an_erasure_leaves_nothing_in_their_browser(desk, new_console):
    admin, console = await desk.server.agent(role="admin"), await new_console()
    page, (first, second) = console.page, [await desk.server.customer() for _ in range(2)]
    places = console.rail.locator(".rail-pages .rail-item")
    await expect(places).to_have_count(2)
    for customer, draft in ((second, "给乙的草稿"), (first, "给甲的草稿")):
        await customer.ask("你好")
        await customer.press_button()
        await console.open(customer.session_id)
        await console.claim()
        await console.composer.fill(draft)
    assert "给甲的草稿" in await page.evaluate(STORED)

    await admin.http("DELETE", f"/conversations/{first.session_id}")
    await expect(console.conversation).to_be_hidden()
    await expect(console.toasts.last).to_contain_text("已被删除")
    await page.evaluate("dispatchEvent(new Event('online'))")
    await console.row(second.session_id).click()
    await expect(console.row(first.session_id)).to_have_count(0)
    await console.details.get_by_role("link", name="客户档案").click()
    await expect(places).to_have_count(3)
    await expect(console.button("编辑")).to_be_visible()
    await expect(console.button("拉黑")).to_have_count(0)
    stored = await page.evaluate(STORED)
    assert first.session_id not in stored and "给乙的草稿" in stored

    await page.goto("about:blank")
    await admin.http("DELETE", f"/conversations/{second.session_id}")
    await console.go("inbox")
    await expect(places).to_have_count(3)
    await until(lambda: is_forgotten(page, second))


async def is_forgotten(page, customer):
    return customer.session_id not in await page.evaluate(STORED)
