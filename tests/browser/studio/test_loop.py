"""The support lead's loop, from a miss to an answer."""

from playwright.async_api import expect

from tests.browser.widget_page import WidgetPage
from tests.support.clients import until

QUESTION, ANSWER = "楼下能停摩托车吗", "大楼东侧有免费的摩托车位。"


async def test_a_missed_question_becomes_a_gap_is_fixed_replayed_published_and_then_answered(
    studio, console, colleague, new_page
):
    process, page = studio.process, console.page
    visitor = await new_page()
    await visitor.goto(f"{studio.url}/chat")
    chat = await WidgetPage(visitor).open()
    await chat.say(QUESTION)
    missed = await (await chat.sees(role="bot", kind="miss")).locator(".text, .rich").first.inner_text()

    async def is_a_gap():
        return any(gap["phrasings"][0]["text"] == QUESTION for gap in await colleague.items("/gaps"))

    await until(is_a_gap)
    await console.rail.get_by_role("link", name="缺口").click()
    await page.get_by_role("article", name=QUESTION).get_by_role("button", name="新建条目").click()
    await console.dialog.get_by_label("答案", exact=True).fill(ANSWER)
    await console.submit()
    await page.get_by_role("link", name="查看并发布").click()

    await expect(page.get_by_role("region", name="核对 1 项修改").get_by_role("insertion")).to_have_text(
        [QUESTION, ANSWER]
    )
    await console.button("回放").click()
    replayed = page.get_by_role("region", name="看看哪些回复会变").get_by_role("group").filter(has_text=QUESTION)
    await expect(replayed.locator("[data-side=live]")).to_contain_text(missed)
    await expect(replayed.locator("[data-side=draft]")).to_contain_text(ANSWER)
    assert (await (await studio.customer()).ask(QUESTION))[0]["kind"] == "miss"

    await console.button("发布 1 项修改").click()
    await expect(page.get_by_text("所有修改都已发布")).to_be_visible()
    await chat.say(QUESTION)
    await chat.sees(ANSWER, role="bot", kind="answer")
    assert studio.process is process
    assert process.poll() is None
