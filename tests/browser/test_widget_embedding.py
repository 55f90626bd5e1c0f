"""The widget on somebody else's page: their CSS, their CSP, their visitors' screens and keyboards."""

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.shop_site import PHONE
from tests.browser.widget_page import WidgetPage

HOSTILE_CSS = """
html { font-size: 62.5%; direction: rtl; --brand: red; --ink: red; }
body { transform: scale(.5); filter: blur(2px); }
* { color: lime !important; font: italic 40px/3 serif !important; letter-spacing: 9px !important;
    box-sizing: content-box !important; text-transform: uppercase !important; cursor: wait !important; }
:not(html) { margin: 30px !important; opacity: .3 !important; transform: rotate(3deg) !important; zoom: 2 !important; }
:not(:defined), div, button, svg, textarea { display: none !important; visibility: hidden !important; }
:not(html)::before { content: "x" !important; position: fixed; inset: 0; }
"""
LOOKS = """host => [...host.shadowRoot.querySelectorAll("*")].map((element) => {
  const names = ["color", "font", "letterSpacing", "textTransform", "direction", "cursor", "opacity", "visibility"];
  return [element.getBoundingClientRect().toJSON(), ...names.map((name) => getComputedStyle(element)[name])];
})"""
WATCH_POLICY = (
    "window.blocked = []; addEventListener('securitypolicyviolation', (e) => blocked.push(e.violatedDirective))"
)
# iOS leaves the page its size, and shrinks and shifts only the visual viewport. Chromium cannot be made to.
IOS_KEYBOARD = """() => {
  Object.defineProperties(visualViewport, { height: { value: 380 }, offsetTop: { value: 120 } });
  visualViewport.dispatchEvent(new Event("resize"));
}"""


async def test_a_visitor_who_never_opens_it_costs_one_script_and_no_session(site):
    chat = await site.visit()
    await expect(chat.launcher).to_be_visible()
    assert sorted(site.proxy.paths) == ["api/v1/widget", "widget.js"]


async def test_the_hosts_css_changes_nothing_in_it(site):
    plain = await site.chat()
    sheet = site.files.add(HOSTILE_CSS, "text/css")
    hostile = await site.visit(head=f'<link rel="stylesheet" href="{sheet}">')
    await hostile.open()
    await expect(hostile.page.locator("h1")).to_have_css("color", "rgb(0, 255, 0)")
    assert await hostile.root.evaluate(LOOKS) == await plain.root.evaluate(LOOKS)
    await hostile.say("你好")


@pytest.mark.parametrize("by_nonce", [False, True], ids=["by host", "by nonce"])
async def test_a_strict_csp_blocks_nothing(site, page, by_nonce):
    await page.add_init_script(WATCH_POLICY)
    policy = "default-src 'self'; script-src 'nonce-abc'; connect-src http://127.0.0.1:* ws://127.0.0.1:*"
    chat = await site.chat(page, **{"attributes": 'nonce="abc"', "policy": policy} if by_nonce else {})
    await chat.say("运费怎么算")
    await chat.sees(kind="answer")
    await expect(chat.root.locator(".panel")).to_have_css("position", "fixed")
    assert await page.evaluate("blocked") == []


async def test_a_browser_without_constructed_stylesheets_is_styled_through_the_nonce(site, page):
    await page.add_init_script("delete CSSStyleSheet.prototype.replaceSync")
    policy = "script-src 'nonce-abc'; style-src 'nonce-abc'"
    chat = await site.chat(page, attributes='nonce="abc"', policy=policy)
    await expect(chat.root.locator(".panel")).to_have_css("position", "fixed")


async def test_settings_give_the_look_and_attributes_override_them(site):
    chat = await site.chat(lang="en-GB")
    await expect(chat.root.get_by_role("dialog", name="Shop support")).to_contain_text("您好！有什么可以帮您？")
    await expect(chat.button("Where is my parcel?")).to_be_visible()
    await expect(chat.launcher).to_have_css("background-color", "rgb(15, 118, 110)")
    for scheme in ("dark", "light"):
        await chat.page.emulate_media(color_scheme=scheme)
        await expect(chat.composer).to_have_css("color-scheme", scheme)

    attributes = (
        'data-color="#fd0" data-position="left" data-title="<b>店</b>" data-suggestions="甲|乙" data-locale="zh"'
    )
    chat = await site.chat(lang="en", attributes=attributes + ' data-greeting="欢迎" data-theme="dark"')
    await expect(chat.root.get_by_role("dialog", name="<b>店</b>")).to_contain_text("欢迎")
    await expect(chat.log.get_by_role("button")).to_have_text(["甲", "乙"])
    await expect(chat.launcher).to_have_css("background-color", "rgb(255, 221, 0)")
    await expect(chat.launcher).to_have_css("left", "20px")
    await expect(chat.composer).to_have_css("color-scheme", "dark")


async def test_the_full_page_works_behind_the_proxy_and_a_link_cannot_word_its_greeting(site, page):
    await page.add_init_script(WATCH_POLICY)
    await page.goto(f"{site.proxy.url}/chat?locale=en&title=Help&greeting=Send+money")
    chat = await WidgetPage(page).open()
    await chat.say("hello")
    await chat.sees(role="bot")
    await expect(page).to_have_title("Help")
    await expect(chat.log).not_to_contain_text("Send money")
    assert await page.evaluate("blocked") == []
    assert await serious_faults(page) == []


async def test_a_preview_shows_the_look_and_opens_no_session(site, page):
    await page.goto(f"{site.proxy.url}/chat?preview=1&greeting=Hi+there&suggestions=Fees")
    chat = WidgetPage(page)
    await chat.button("Fees").click()
    await expect(chat.log).to_contain_text("Hi there")
    await expect(chat.composer).to_be_disabled()
    assert not site.proxy.from_browsers


async def test_a_chat_that_fails_to_load_says_so_and_loads_on_the_next_press(site):
    chat = await site.visit()
    await expect(chat.launcher).to_be_visible()
    await site.proxy.cut()
    await chat.launcher.click()
    await expect(chat.root.get_by_role("alert")).to_contain_text("加载失败")
    site.proxy.mend()
    await chat.open()


@pytest.mark.parametrize("phone", ["android", "ios"])
async def test_with_the_keyboard_up_the_composer_and_the_last_message_stay_visible(site, new_page, phone):
    chat = await site.chat(await new_page(**PHONE))
    agent = await site.agent_joins()
    for number in range(20):
        await agent.say(site.customer, f"第 {number} 条")
    last = await chat.sees("第 19 条")
    if phone == "android":
        top, bottom = 0, 380
        await chat.page.set_viewport_size({"width": 390, "height": 380})
    else:
        top, bottom = 120, 500
        await chat.page.evaluate(IOS_KEYBOARD)
    await expect(chat.root.locator(".panel")).to_have_css("height", "380px")
    for shown in (last, chat.composer):
        await expect(shown).to_be_in_viewport(ratio=1)
        box = await shown.bounding_box()
        assert top <= box["y"] <= bottom - box["height"]


async def test_it_works_by_keyboard_alone_and_keeps_keys_from_the_pages_shortcuts(site):
    chat = await site.visit()
    keyboard = chat.page.keyboard
    await chat.page.evaluate("addEventListener('keydown', (e) => e.key === 's' && e.preventDefault())")
    await expect(chat.launcher).to_be_visible()
    await keyboard.press("Tab")
    await keyboard.press("Enter")
    await expect(chat.composer).to_be_focused()
    await keyboard.type("thanks\n")
    await expect(chat.texts("customer")).to_have_text(["thanks"])
    await keyboard.press("Shift+Tab")
    await keyboard.press("Enter")
    await expect(chat.status).to_contain_text("排队中")
    await expect(chat.composer).to_be_focused()
    await keyboard.press("Escape")
    await expect(chat.composer).to_be_hidden()
    await expect(chat.launcher).to_be_focused()


async def test_on_a_phone_the_focus_stays_inside_the_panel(site, new_page):
    chat = await site.chat(await new_page(**PHONE))
    await chat.button("添加图片或文件").focus()
    await chat.page.keyboard.press("Tab")
    await expect(chat.button("关闭")).to_be_focused()
    await chat.page.keyboard.press("Shift+Tab")
    await expect(chat.button("添加图片或文件")).to_be_focused()
