"""A support lead adds a request by form."""

from playwright.async_api import expect

from tests.browser.widget_page import WidgetPage
from tests.support.clients import until

EXAMPLES = ["我想在杯子上刻字", "帮我刻个名字", "这单要加刻字", "麻烦刻上字再发货", "帮我换个带字的杯子", "有实体店吗"]
# Publishing waits for the classifier to learn the examples.
LEARNING_MS = 120_000


async def test_a_request_is_built_by_form_published_and_completed_by_a_customer(studio, console, colleague, new_page):
    page = console.page
    await console.rail.get_by_role("link", name="流程").click()
    await page.get_by_role("link", name="新增业务").click()
    await page.get_by_label("名称", exact=True).fill("刻字申请")
    await page.get_by_label("客户会怎么说").fill("，".join(EXAMPLES))
    fates = page.get_by_role("region", name="这些话的去向").get_by_role("listitem")
    await expect(fates.locator("span")).to_have_text(EXAMPLES)
    await expect(fates.nth(4)).to_contain_text("会分走业务“换货申请”的消息")
    await expect(fates.nth(5)).to_contain_text("仍由知识库“有实体店吗”回答")

    await console.button("添加新的信息").click()
    await page.get_by_label("信息名称", exact=True).and_(page.locator("input")).fill("刻字内容")
    await page.get_by_label("机器人怎么问").fill("想刻什么字？")
    await page.get_by_label("最多几个字").fill("6")
    await page.get_by_label("试一个回答").fill("福如东海寿比南山")
    await expect(page.get_by_role("group", name="刻字内容")).to_contain_text("刻字内容最多 6 个字")

    await console.go("publish")
    await page.reload()
    await page.locator(".unsaved").get_by_role("link", name="刻字申请").click()
    await page.get_by_label("团队").and_(page.locator("select")).select_option("experts")
    await console.button("存入草稿").click()
    await expect(page.get_by_role("row", name="刻字申请")).to_contain_text("订单号、刻字内容")
    await page.get_by_role("link", name="查看并发布").click()
    await expect(page.locator(".request-review")).to_contain_text("刻字内容 · 想刻什么字？")
    await expect(page.locator(".unsaved")).to_be_hidden()
    await console.button("发布 1 项修改").click()
    await expect(page.get_by_text("所有修改都已发布")).to_be_visible(timeout=LEARNING_MS)

    async def reply_to(text):
        return (await (await studio.customer()).ask(text))[0]

    async def is_live():
        return "刻字申请" in (await reply_to(EXAMPLES[4]))["text"]

    try:
        await until(is_live, LEARNING_MS / 1000)
        assert (await reply_to(EXAMPLES[5]))["kind"] == "answer"
        visitor = await new_page()
        await visitor.goto(f"{studio.url}/chat")
        chat = await WidgetPage(visitor).open()
        await chat.say("能帮我在茶壶上刻个字吗，订单7731900245")
        await chat.sees("想刻什么字？", role="bot")
        await chat.say("谢谢妈妈")
        await chat.sees("刻字内容：谢谢妈妈", role="bot")
        await chat.pick("确认")
        await chat.sees("刻字申请", role="bot", kind="ticket")
        [ticket] = [each for each in await colleague.items("/tickets") if each["title"] == "刻字申请"]
        assert ticket["team"] == "experts"
    finally:
        await colleague.undo_latest("flow")
