"""Accessibility, small screens and long lists."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE, asking_for_refund, fill_queue
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import either
from tests.support.server import PASSWORD

SCROLL_UP = """async log => {
    const first = () => log.querySelector("[data-position]");
    const watched = first();
    log.scrollTop = 0;
    const before = watched.getBoundingClientRect().top;
    while (first() === watched) await new Promise(requestAnimationFrame);
    return watched.getBoundingClientRect().top - before;
}"""


@pytest.mark.parametrize(
    "options", [{}, PHONE | {"locale": "en-GB", "color_scheme": "dark"}], ids=["desktop-light-zh", "phone-dark-en"]
)
async def test_no_screen_has_a_serious_fault_or_scrolls_sideways(desk, new_page, options):
    page = await new_page(**options)
    console, faults = ConsolePage(page, desk.url), []
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))

    async def audit(when_shown):
        await expect(when_shown.first).to_be_visible()
        faults.extend(await serious_faults(page))
        assert await page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]

    customer = await asking_for_refund(desk)
    await customer.press_button()
    fill_queue(desk, 2, waited_s=600)
    await page.goto(console.url)
    await audit(page.locator("form"))
    await console.try_sign_in(desk.add_staff(role="admin"), PASSWORD)
    await audit(console.rows)
    await console.account()
    await audit(console.dialog)
    await page.keyboard.press("Escape")
    await console.row(customer.session_id).click()
    await console.claim()
    await console.say("回复")
    await console.say("备注", note=True)
    await console.composer.fill("/")
    await audit(page.locator(".canned-menu"))
    if options:
        await console.button(either("详情", "Details")).click()
        await audit(console.details.locator(".order"))
    await console.go("staff")
    await console.button(either("添加成员", "New account")).click()
    await audit(console.dialog)
    await console.go("embed")
    await audit(page.locator("pre"))
    assert faults == []


async def test_on_a_phone_the_composer_and_last_message_stay_above_the_keyboard(new_console, desk):
    [session_id] = fill_queue(desk, 1, messages=30)
    console = await new_console(page=PHONE)
    await console.row(session_id).tap()
    await expect(console.queues).to_be_hidden()
    await console.claim()
    await console.page.set_viewport_size({"width": 375, "height": 380})
    await expect(console.composer).to_be_in_viewport(ratio=1)
    await expect(console.messages().last).to_be_in_viewport(ratio=1)
    await console.page.get_by_role("link", name="返回列表").tap()
    await expect(console.row(session_id)).to_be_visible()


async def test_an_admin_reaches_every_page_on_a_laptop_and_on_a_phone(new_console):
    console = await new_console(role="admin", page={"viewport": {"width": 1366, "height": 650}})
    links = console.rail.get_by_role("link")
    addresses = await links.evaluate_all("links => links.map(link => link.hash)")
    await expect(links.last).to_be_in_viewport(ratio=1)
    await console.page.set_viewport_size({"width": 320, "height": 600})
    await expect(links).to_have_count(3)
    await console.button("更多", console.rail).click()
    listed = console.dialog.get_by_role("link")
    assert await listed.evaluate_all("links => links.map(link => link.hash)") == addresses
    assert await serious_faults(console.page) == []
    await listed.last.click()
    await expect(console.button("更多", console.rail)).to_have_attribute("aria-current", "page")
    await expect(console.dialog).to_be_hidden()


async def test_language_and_theme_change_at_once_and_are_remembered(console):
    await console.account()
    await console.dialog.get_by_role("radio", name="深色").check()
    await console.dialog.get_by_role("radio", name="English").check()
    await expect(console.queues).to_contain_text("Nobody is waiting")
    await console.page.reload()
    await expect(console.queues).to_contain_text("Nobody is waiting")
    await expect(console.page.locator("html")).to_have_css("color-scheme", "dark")
    await expect(console.page.locator("html")).to_have_attribute("lang", "en")


async def test_a_thousand_waiting_and_a_5000_message_transcript_keep_the_page_small(start_server, page):
    server = await start_server(faq=None)
    [long], ids = fill_queue(server, 1, messages=5000, waited_s=60), fill_queue(server, 999)
    console = await ConsolePage(page, server.url).sign_in(server.add_staff(), PASSWORD)
    await expect(console.tab("waiting")).to_have_text("排队中 1000")
    await console.queues.locator(".long-list").evaluate("list => list.scrollTop = list.scrollHeight")
    await expect(console.row(ids[-1])).to_be_in_viewport()
    assert await console.rows.count() < 40

    await console.open(long)
    await expect(console.row(long)).to_be_in_viewport()
    await expect(await console.sees("第5000条")).to_be_in_viewport()
    for _ in range(8):
        assert abs(await console.log.evaluate(SCROLL_UP)) <= 1, "an older page moved what was being read"
    numbers = [int(re.match(r"第(\d+)条", text)[1]) for text in await console.log.locator(".text").all_inner_texts()]
    assert numbers == list(range(4551, 4751))
    assert await page.locator("*").count() < 3000

    colleague, reading = await server.agent(), await console.log.evaluate("log => log.scrollTop")
    await colleague.call("claim", session_id=long)
    await expect(console.holder).to_contain_text("接待中")
    assert await console.log.evaluate("log => log.scrollTop") == reading
    await console.log.evaluate("log => log.scrollTop = log.scrollHeight")
    await expect(console.messages().last).to_contain_text("第4800条")
    await console.button("回到最新").click()
    await expect(await console.sees("已接入")).to_be_in_viewport()
