from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.widget_page import WidgetPage

NAME, GREETING, POSTAGE = "海外站", "这里是海外站。", "国际件 80 元起。"


async def test_a_lead_gives_a_site_its_own_flow_and_postage(console, studio, colleague, new_page):
    page, dialog = console.page, console.dialog
    await console.go("flow", "places")
    await console.button("添加流程").click()
    await dialog.get_by_label("名称").fill(NAME)
    await dialog.get_by_label("适用于").fill("海外官网")
    await dialog.locator("[type=submit]").click()
    await expect(dialog.get_by_role("alert")).to_contain_text("看不出“海外官网”")
    await dialog.get_by_label("适用于").fill("https://www.Tea.example.com/，邮件")
    await console.submit()
    await expect(page.get_by_role("row", name=NAME)).to_contain_text("tea.example.com、邮件")
    assert await serious_faults(page) == []

    await console.button(f"编辑“{NAME}”").click()
    await page.get_by_role("link", name="文本", exact=False).first.click()
    editor, picker = page.locator("textarea"), page.get_by_label("正在编辑的流程")
    own = f"extends: shop\ntexts: {{zh: {{talk.greeting: {GREETING}}}}}\n"
    await editor.fill(own)
    await picker.select_option("main")
    await expect(editor).not_to_have_value(own)
    await console.go("publish")
    await page.get_by_role("status").get_by_role("link", name=NAME).click()
    await expect(editor).to_have_value(own)
    await console.button("存入草稿").click()
    await expect(console.button("存入草稿")).to_be_disabled()
    assert not (await colleague.get("/draft"))["flow"]
    await page.get_by_role("link", name="试一试").click()
    await page.get_by_label("客户的消息").fill("你好")
    await console.button("发送").click()
    await expect(console.log).to_contain_text(GREETING)
    await expect(page.get_by_text(f"流程：{NAME}")).to_be_visible()

    await console.go("knowledge")
    await console.button("新建条目").click()
    await dialog.get_by_label("标准问题").fill("运费怎么算")
    await dialog.get_by_label("答案", exact=True).fill(POSTAGE)
    await dialog.get_by_label("限定范围").fill("TEA.example.com")
    await console.submit()
    await expect(page.get_by_text("仅限 tea.example.com")).to_be_visible()
    await console.go("publish")
    await console.button("发布 2 项修改").click()
    await expect(console.button("发布 2 项修改")).to_be_hidden()

    for site, is_abroad in (("http://tea.example.com/cart", True), ("http://tea.example.cn/", False)):
        visitor = await new_page()
        await visitor.goto(f"{studio.url}/chat", referer=site)
        widget = WidgetPage(visitor)
        for asked, (text, kind) in {"你好": (GREETING, "text"), "运费怎么算": (POSTAGE, "answer")}.items():
            await widget.say(asked)
            assert (text in await (await widget.sees(role="bot", kind=kind)).inner_text()) == is_abroad

    await colleague.undo_latest("knowledge")
    await console.go("publish", "history")
    await page.get_by_role("radio", name="流程").check()
    await page.locator("summary", has_text=NAME).click()
    await console.button("撤销").click()
    await console.submit()
    await console.go("flow")
    await expect(page.get_by_role("heading", level=1)).to_have_text("流程")
    await expect(page.get_by_role("alert")).to_be_hidden()
