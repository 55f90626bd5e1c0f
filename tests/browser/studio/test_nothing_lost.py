"""In the Chinese console, nothing typed is lost and nothing is said in English."""

from playwright.async_api import expect


async def test_a_filled_in_entry_outlasts_every_way_out_and_is_warned_of_a_shared_phrasing(console, colleague):
    await colleague.post("/entries", question="鲜花能放几天", similar=["VIP花束保鲜吗"], answer="五天。")
    page, new = console.page, console.button("新建条目").first
    question, asking = page.locator("[name=question]"), page.get_by_role("dialog", name="丢弃已填写的内容？")
    await console.go("knowledge")

    # With nothing in it, Esc closes it, unless it only ends a composition.
    await new.click()
    devtools = await page.context.new_cdp_session(page)
    await devtools.send("Input.imeSetComposition", {"text": "hua", "selectionStart": 3, "selectionEnd": 3})
    await page.keyboard.press("Escape")
    await devtools.send("Input.imeSetComposition", {"text": "", "selectionStart": 0, "selectionEnd": 0})
    await expect(console.dialog).to_have_count(1)
    await page.keyboard.press("Escape")
    await expect(console.dialog).to_have_count(0)

    await new.click()
    await question.fill("ｖｉｐ花束保鲜吗？")
    await expect(console.dialog.get_by_role("status")).to_contain_text("已属于条目“鲜花能放几天”")
    for _ in range(3):
        await page.keyboard.press("Escape")
        await expect(asking).to_be_visible()
        await page.keyboard.press("Escape")
        await expect(asking).to_be_hidden()
    await page.mouse.click(2, 2)
    for leave in console.button("取消").click, console.button("关闭").click, lambda: page.evaluate("history.back()"):
        await leave()
        await console.button("继续编辑").click()
        await expect(question).to_have_value("ｖｉｐ花束保鲜吗？")
    assert page.url.endswith("#/knowledge")

    await page.locator("[name=answer]").fill("  ")
    await console.button("存入草稿").click()
    await expect(console.dialog.get_by_role("alert")).to_contain_text("请填写此项")
    await page.locator("[name=answer]").fill("能。")
    await page.locator("[name=valid_from]").fill("2030-02-01")
    await page.locator("[name=valid_until]").fill("2030-01-01")
    await console.button("存入草稿").click()
    await expect(console.dialog.get_by_role("alert")).to_contain_text("早于生效日期")
    await page.keyboard.press("Escape")
    await console.button("丢弃").click()
    await expect(console.dialog).to_have_count(0)
    await expect(new).to_be_focused()

    sheet = {"name": "花店.csv", "mimeType": "text/csv", "buffer": "问题,答案\n能加急吗,\n".encode()}
    await page.locator("input[type=file]").first.set_input_files(sheet)
    await expect(console.dialog.get_by_role("alert")).to_contain_text("花店.csv，第 2 行：“能加急吗”没有答案")


async def test_wording_previews_a_guest_and_the_flows_faults_are_in_chinese(console):
    page = console.page
    await console.go("flow", "texts", "talk.greeting")
    await expect(console.dialog).to_contain_text("开场欢迎语")
    await page.locator("[name=zh]").fill("您好，{customer.name}！")
    await expect(page.get_by_role("group", name="未登录的客户会看到")).to_contain_text("您好！")
    await console.button("取消").click()
    await console.button("丢弃").click()

    await console.go("flow", "editor")
    source, faults = page.locator(".source-pane textarea"), page.locator(".faults")
    await source.fill("extends: shop\nlimits: {asks: 0}")
    await expect(faults).to_contain_text("不能小于 1")
    await source.fill("extends: shop\nrequests:\n  engrave: {intent: consult, title: 刻字, examples: [刻字，刻名字]}")
    await expect(faults).to_contain_text("“，”不能分隔列表")
    await console.button("存入草稿").click()
    await expect(console.toasts).to_be_visible()
    await console.go("publish")
    await expect(page.locator("main .notice.warn")).to_contain_text("“，”不能分隔列表")
