import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE
from tests.browser.widget_page import either

# Each screen's route, and what shows that it has loaded.
SCREENS = {
    "knowledge/words": "table",
    "flow/requests": "table",
    "flow/requests/refund": ".request-detail",
    "flow/settings": "table",
    "flow/examples": ".examples",
    "flow/prompts": "textarea",
    "flow/canvas": "[data-node]",
    "flow/editor": "[data-node]",
    "publish/experiments": ".range span",
    "publish/playground?say=运费怎么算": "[data-node][data-taken]",
    "publish/history": "summary",
    "knowledge/entries": ".entry-summary",
}


@pytest.mark.parametrize(
    "options", [{}, PHONE | {"locale": "en-GB", "color_scheme": "dark"}], ids=["desktop-light-zh", "phone-dark-en"]
)
async def test_no_screen_has_a_serious_fault_or_scrolls_sideways(new_console, colleague, studio, options):
    await colleague.edit_entry("运费怎么算", answer="全场包邮。")
    await colleague.post("/words", text="茶盘", synonyms=["茶台"])
    await colleague.post("/experiments", name="试", variant=(await colleague.greet_with("早"))["graph"]["version"])
    await (await studio.customer()).ask("运费怎么算")
    console, faults = await new_console(**options), []
    page = console.page

    async def audit(shown):
        await expect(page.locator(shown).first).to_be_attached()
        faults.extend(await serious_faults(page, "main"))
        assert await page.locator(".page").evaluate("page => page.scrollWidth - page.clientWidth") == 0, page.url

    for route, shown in SCREENS.items():
        await console.go(route)
        await audit(shown)
    await page.get_by_role("link", name="运费怎么算").click()
    await audit("dialog textarea")
    await console.go("publish")
    await console.button(either("回放", "Replay")).click()
    await audit(".sides")
    assert faults == []
