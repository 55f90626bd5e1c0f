import pytest
from playwright.async_api import expect

from bot.knowledge import store
from kb.entry import Entry
from tests.support.knowledge import save_entry

MARKUP = "<img src=x onerror=alert(1)>"


def file(name, content):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


async def drafted(colleague):
    return {entry["question"]: entry for entry in await colleague.items("/entries", show="drafted")}


async def test_two_editors_of_an_entry_cannot_overwrite_each_other_unawares(console, colleague):
    page, answer = console.page, console.dialog.get_by_label("答案", exact=True)
    await console.go("knowledge")
    await page.get_by_role("searchbox").fill("包邮 99")
    await expect(page.get_by_role("columnheader").first).to_have_text("共 1 条")
    await page.get_by_role("link", name="运费怎么算").press("Enter")
    await answer.fill(f"**包邮** {MARKUP}")
    await expect(console.dialog.get_by_role("group", name="客户会看到")).to_contain_text(f"包邮 {MARKUP}")
    await colleague.edit_entry("运费怎么算", answer="同事的答案")
    await console.button("存入草稿").click()
    await expect(console.dialog.locator(".theirs")).to_contain_text("同事的答案")
    await expect(answer).to_have_value(f"**包邮** {MARKUP}")
    await console.submit()
    assert (await drafted(colleague))["运费怎么算"]["answer"] == f"**包邮** {MARKUP}"
    await expect(page.get_by_text("1 项修改未发布")).to_be_visible()


async def test_an_upload_names_its_bad_row_and_is_previewed_before_it_is_saved(console, colleague):
    sheet = "标准问题,标准答案\n有没有茶艺课,每周六下午。\n没有答案,\n".encode("gb18030")
    await console.go("knowledge")
    await console.page.locator("[type=file]").set_input_files(file("问答.csv", sheet))
    await expect(console.dialog.get_by_role("alert")).to_contain_text("问答.csv，第 3 行：“没有答案”没有答案")
    await expect(console.button("存入草稿")).to_be_disabled()
    await console.dialog.get_by_label("跳过有错误的行").check()
    await expect(console.dialog.get_by_role("insertion")).to_have_text(["有没有茶艺课", "每周六下午。"])
    assert await drafted(colleague) == {}
    await console.submit()
    assert list(await drafted(colleague)) == ["有没有茶艺课"]
    async with console.page.expect_download() as download:
        await console.button("下载").click()
    content = (await (await download.value).path()).read_bytes()
    assert (await colleague.upload("faq.xlsx", content, dry_run=True, replace=True))["changes"] == []


async def test_synonyms_and_examples_are_taken_as_people_type_and_save_them(console, colleague):
    await console.go("knowledge", "words")
    await console.button("新建词语").click()
    await console.dialog.get_by_label("词语").fill("茶盘")
    await console.dialog.get_by_label("同义词").fill("茶台，茶船、 茶海\n\n茶台")
    await console.submit()
    await expect(console.page.get_by_role("cell", name="茶台、茶船、茶海", exact=True)).to_be_visible()

    await console.go("flow", "examples")
    await console.button("编辑 人工服务").click()
    examples = console.dialog.get_by_label("你的例句")
    await examples.fill("叫个活人")
    for words, encoding in [("找店长", "utf-16"), ("找掌柜", "gb18030"), ("找老板", "utf-8-sig")]:
        before = await examples.input_value()
        await console.dialog.locator("[type=file]").set_input_files(file("a.txt", f"{words}\r\n".encode(encoding)))
        await expect(examples).to_have_value(f"{before}\n{words}")
    await console.submit()
    intents = {intent["name"]: intent for intent in (await colleague.get("/flows/draft"))["form"]["intents"]}
    assert intents["human"]["examples"] == ["叫个活人", "找店长", "找掌柜", "找老板"]


async def test_two_editors_of_the_form_meet_only_on_the_same_setting(console, colleague):
    page = console.page
    await console.go("flow", "settings")
    await page.get_by_label("连续答不上的次数").fill("4")
    await page.get_by_label("开票申请: 团队").select_option("experts")
    await page.get_by_label("开票申请: 需要审批").check()
    await console.go("publish")
    await page.reload()
    await page.locator(".unsaved").get_by_role("link", name="常用设置").click()
    await colleague.set_in_flow(["limits", "asks"], 5)
    await console.button("存入草稿").click()
    await expect(page.get_by_label("最多询问次数")).to_have_value("5")

    await page.get_by_label("连续答不上的次数").fill("6")
    await colleague.set_in_flow(["limits", "misses"], 9)
    await console.button("存入草稿").click()
    await expect(page.locator(".theirs")).to_contain_text("连续答不上的次数9")
    await page.locator("[type=submit]").click()
    await expect(page.locator(".theirs")).to_be_hidden()
    form = (await colleague.get("/flows/draft"))["form"]
    [invoice] = [row for row in form["requests"] if row["name"] == "invoice"]
    assert (form["limits"]["misses"], form["limits"]["asks"]) == (6, 5)
    assert (invoice["team"], invoice["approval"]) == ("experts", True)


async def test_the_flows_text_is_checked_and_drawn_as_it_is_uploaded_and_typed(console, colleague):
    page, text = console.page, console.page.get_by_label("流程文本")
    flow, upload = await colleague.get("/flows/draft"), page.locator("[type=file]")
    await console.go("flow", "editor")
    await expect(page.locator("[data-node]").first).to_be_visible()
    drawn = await page.locator("[data-node]").evaluate_all("nodes => nodes.map(node => node.dataset.node)")
    assert set(drawn) == {node["name"] for node in flow["graph"]["nodes"]}

    faulty = flow["source"].replace("next: approval", "next: thanks")
    await upload.set_input_files(file("flow.yaml", faulty.encode()))
    await page.get_by_role("button", name="找不到节点 `thanks`").click()
    assert (await text.evaluate("box => box.value.slice(0, box.selectionStart)")).endswith("next: thanks")
    await expect(console.button("存入草稿")).to_be_disabled()
    mended = faulty + "  thanks: {type: reply, say: 谢谢, next: approval}\n"
    await text.press("Control+End")
    await page.keyboard.insert_text(mended.removeprefix(faulty))
    await page.locator("[data-node=thanks]").press("Enter")
    assert await text.evaluate("box => box.selectionStart") == len(mended) - 1

    await console.go("publish")
    await page.reload()
    await colleague.set_in_flow(["limits", "misses"], 9)
    await page.locator(".unsaved").get_by_role("link", name="流程文本").click()
    await expect(text).to_have_value(mended)
    await console.button("存入草稿").click()
    await expect(console.dialog.get_by_role("insertion")).to_contain_text("misses: 9")
    await console.submit()
    assert (await colleague.get("/flows/draft"))["source"] == mended


@pytest.mark.parametrize("keep", ["以草稿为准", "以线上为准"])
async def test_a_live_change_under_the_draft_holds_up_publishing_until_it_is_settled(console, colleague, studio, keep):
    entry = await colleague.edit_entry("有实体店吗", answer=f"草稿：{keep}")
    with studio.store() as db:
        live, _ = db.read_now(store.find, Entry, entry["id"])
        db.write_now(save_entry, live.model_copy(update={"answer": f"线上：{keep}"}), "command line")
    await console.go("publish")
    await expect(console.page.get_by_role("deletion")).to_have_text(f"线上：{keep}")
    await expect(console.button("发布 1 项修改")).to_be_disabled()
    await console.button(keep).click()
    await (console.button("发布 1 项修改").click() if keep == "以草稿为准" else console.submit())
    await expect(console.page.get_by_text("所有修改都已发布")).to_be_visible()
    assert (await colleague.entry("有实体店吗"))["answer"] == f"{keep[1:3]}：{keep}"


async def test_the_history_shows_who_changed_what_and_undoes_it(console, colleague, studio):
    usual = (await colleague.entry("用什么快递"))["answer"]
    await colleague.edit_entry("用什么快递", answer="用信鸽。")
    await colleague.publish(note="换快递")
    await console.go("publish", "history")
    change = console.page.locator("summary").filter(has_text="换快递")
    await expect(change).to_contain_text(colleague.name)
    await change.press("Enter")
    await expect(console.page.get_by_role("deletion")).to_have_text(usual)
    await expect(console.page.get_by_role("insertion")).to_have_text("用信鸽。")
    await console.button("撤销").click()
    await console.submit()
    await expect(console.page.locator("summary").first).to_contain_text("撤销 #")
    assert (await (await studio.customer()).ask("用什么快递"))[0]["text"] == usual
