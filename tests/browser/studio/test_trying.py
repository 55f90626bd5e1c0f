from playwright.async_api import expect


async def say(console, text):
    await console.page.get_by_label("客户的消息").fill(text)
    await console.page.keyboard.press("Enter")


async def test_the_playground_talks_to_the_draft_and_draws_each_replys_path(console, colleague):
    page, replies = console.page, console.log.locator(".talk-bot")
    await colleague.edit_entry("运费怎么算", answer="全场包邮。")
    await console.go("publish", "playground")
    await say(console, "运费怎么算")
    await expect(replies).to_contain_text("全场包邮。")
    await expect(page.locator("[data-node][data-taken]")).to_contain_text(["消息分流", "知识库问答"])
    await say(console, "我要退款，订单号5510042")
    await console.button("客服通过").click()
    await expect(page.locator("[data-node=review][data-taken]")).to_be_visible()
    await expect(console.button("客服通过")).to_be_hidden()

    await console.button("存为用例").click()
    await console.submit()
    [case] = await colleague.items("/cases")
    assert (case["name"], case["steps"][-1]["move"]["decide"]) == ("运费怎么算", "approve")
    await page.get_by_role("radio", name="线上").check()
    await say(console, "运费怎么算")
    await expect(replies).to_contain_text("99")


async def test_one_node_runs_on_the_input_given(console):
    page = console.page
    await console.go("publish", "node")
    await page.get_by_label("客户的消息").fill("用什么快递")
    await page.locator("[data-node=faq]").press("Enter")
    await console.button("运行").click()
    await expect(page.locator(".talk-bot")).to_contain_text("云雀速运")

    await page.get_by_label("节点", exact=True).select_option("details")
    await page.get_by_text("更多输入").click()
    await page.get_by_label("业务").select_option("change_address")
    await page.get_by_label("订单号", exact=True).fill("5510042")
    await console.button("运行").click()
    await expect(page.locator(".talk-bot")).to_contain_text("地址")


async def test_a_conversation_saved_from_the_inbox_fails_when_its_entry_is_deleted(console, studio):
    page, customer = console.page, await studio.customer()
    await customer.ask("几天能收到货")
    await console.open(customer.session_id, "bot")
    await console.button("存为用例", console.details).click()
    await console.dialog.get_by_label("名称").fill("问时效")
    await console.submit()
    await console.go("publish", "cases")
    await console.button("在草稿上运行").click()
    await expect(page.get_by_text("用例都通过")).to_be_visible()

    await console.go("knowledge")
    await console.button("删除 几天能收到货").click()
    await console.submit()
    await console.go("publish", "cases")
    await console.button("在草稿上运行").click()
    await expect(page.get_by_text("1 个用例未通过")).to_be_visible()
    await expect(page.locator("[data-side=expected]")).to_contain_text("2到4天")
    await console.button("今后以草稿的回复为准").click()
    await expect(page.get_by_text("用例都通过")).to_be_visible()


async def test_an_experiment_starts_from_the_draft_is_too_early_to_tell_and_is_promoted(console, colleague, studio):
    page = console.page
    await console.go("flow", "texts")
    await console.button("编辑 talk.greeting").click()
    await console.dialog.get_by_label("中文").fill("想喝点什么茶？")
    await console.submit()
    await console.go("publish", "experiments")
    await console.button("新建实验").click()
    await console.dialog.get_by_label("名称").fill("新问候")
    await console.submit()
    running = page.get_by_role("region", name="新问候")
    await expect(running).to_contain_text("现在下结论还太早")
    await running.get_by_text("B 与 A 有何不同").click()
    await expect(running.get_by_role("insertion").last).to_contain_text("想喝点什么茶？")

    await console.go("publish")
    await expect(console.button("发布")).to_be_disabled()
    await console.go("publish", "experiments")
    await console.button("采用 B").click()
    await console.submit()
    await expect(page.locator("summary").first).to_contain_text("已采用 B新问候")
    assert (await (await studio.customer()).ask("你好"))[0]["text"] == "想喝点什么茶？"
    await colleague.undo_latest("flow")
