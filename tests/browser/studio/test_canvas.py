"""A lead draws a branch, by mouse and by keyboard, and a customer takes it."""

from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.widget_page import WidgetPage

REPLY = "十件起八五折，请留下电话。"


async def test_a_branch_drawn_on_the_canvas_is_published_and_answers_a_customer(studio, console, colleague, new_page):
    page, keys, fetched, complaints = console.page, console.page.keyboard, [], []
    page.on("console", lambda line: line.type == "error" and complaints.append(line.text))
    before = await colleague.get("/flows/draft")
    panel, lines = page.locator(".canvas-panel"), page.locator(".react-flow__edge")

    def card(name):
        return page.locator(f'[data-node="{name}"]')

    async def tab_to(control):
        for _ in range(20):
            await keys.press("Tab")
            if await control.evaluate("control => control === document.activeElement"):
                return
        raise AssertionError(f"Tab does not reach {control}")

    page.on("request", lambda request: "canvas" in request.url and fetched.append(request.url))
    await console.go("flow")
    await page.reload()
    await expect(page.locator("table")).to_be_visible()
    assert fetched == []
    await page.get_by_role("link", name="画布").click()
    await expect(card("triage")).to_contain_text("消息分流")

    # By mouse: a condition is dropped on the first line.
    palette = page.get_by_role("toolbar", name="可添加的节点")
    await console.button("条件分支", palette).drag_to(lines.first, force=True)
    await expect(card("condition_1")).to_contain_text("“条件 1”里有一项还没填值")
    await expect(console.button("存入草稿")).to_be_disabled()

    # By keyboard: its name, its case, and a reply after it.
    await expect(panel.get_by_label("节点名称")).to_be_focused()
    await keys.insert_text("是否团购")
    await tab_to(panel.get_by_label("值", exact=True))
    await keys.type("团购，batch")
    await expect(card("condition_1").locator("[data-outcome=case_1]")).to_have_text("消息内容 包含 团购, batch")
    await tab_to(console.button("在此之后添加节点：条件 1"))
    await keys.press("Enter")
    await tab_to(console.dialog.get_by_role("button", name="发送话术"))
    await keys.press("Enter")
    await expect(page.get_by_role("region", name="节点：发送话术 1").get_by_label("节点名称")).to_be_focused()
    await expect(card("reply_1").locator(".node-note")).to_contain_text("“话术”")
    await tab_to(panel.get_by_label("中文"))
    await keys.insert_text(REPLY)
    await expect(page.locator(".fault-count")).to_be_hidden()
    assert await serious_faults(page, "main") == []
    await keys.press("Escape")
    await expect(card("reply_1")).to_be_focused()
    await keys.press("Delete")
    await expect(card("reply_1")).to_be_hidden()
    await expect(card("condition_1")).to_be_focused()
    await keys.press("Control+z")
    await expect(card("reply_1")).to_contain_text(REPLY)

    # By mouse again: a line is drawn elsewhere and back, and a node is moved.
    handle = card("condition_1").locator("[data-outcome=case_1] .react-flow__handle")
    await handle.drag_to(card("triage").locator(".node-head"), steps=4)
    await expect(card("reply_1")).to_contain_text("没有连线通向这里")
    await handle.drag_to(card("reply_1"), steps=4)
    await expect(card("reply_1").locator(".node-note")).to_be_hidden()
    stood = page.locator('.react-flow__node[data-id="condition_1"]')
    first = await stood.evaluate("node => node.style.transform")
    head = card("condition_1").locator(".node-head")
    await head.drag_to(head, target_position={"x": 60, "y": -60}, force=True, steps=6)
    moved = await stood.evaluate("node => node.style.transform")
    assert moved != first

    await console.button("试运行").click()
    await expect(panel.get_by_role("textbox")).to_be_focused()
    await keys.insert_text("公司想团购")
    await keys.press("Enter")
    await expect(panel.locator(".talk-bot")).to_have_text(REPLY)
    await expect(page.locator("[data-node][data-taken] b")).to_have_text(["收到消息", "是否团购", "发送话术 1"])
    await page.reload()
    assert await stood.evaluate("node => node.style.transform") == moved

    after = await colleague.get("/flows/draft")
    lost = [line for line in before["source"].splitlines() if line not in after["source"].splitlines()]
    assert lost == ["start: triage"]
    await page.get_by_role("link", name="查看并发布").click()
    await console.button("发布 1 项修改").click()
    await expect(page.get_by_text("所有修改都已发布")).to_be_visible()
    try:
        visitor = await new_page()
        await visitor.goto(f"{studio.url}/chat")
        chat = await WidgetPage(visitor).open()
        await chat.say("团购有优惠吗")
        await chat.sees(REPLY, role="bot")
        await chat.say("运费怎么算")
        await chat.sees("99", role="bot", kind="answer")
    finally:
        await colleague.undo_latest("flow")
    assert complaints == []
