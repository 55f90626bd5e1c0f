import uuid

import pytest
from playwright.async_api import expect

from tests.browser.widget_page import WidgetPage
from tests.support.clients import Agent, until
from tests.support.server import PASSWORD


@pytest.fixture
async def admin(new_console):
    return await new_console(role="admin")


async def test_an_admin_adds_a_team_and_an_account_then_disables_it(admin, desk):
    team, name = "夜班/售后", uuid.uuid4().hex[:8]
    await admin.go("staff")
    await admin.button("新建团队").click()
    for taken, why in [("  ", "名称：请填写此项。"), ("一线客服", "已被占用")]:
        await admin.dialog.get_by_label("名称").fill(taken)
        await admin.dialog.locator("[type=submit]").click()
        await expect(admin.dialog.get_by_role("alert")).to_contain_text(why)
    await admin.dialog.get_by_label("名称").fill(team)
    await admin.submit()
    await admin.button("添加成员").click()
    for label, value in {"账号": admin.name, "密码": PASSWORD, "接待上限": "3", "审批额度": "200.5"}.items():
        await admin.dialog.get_by_label(label).fill(value)
    await admin.dialog.get_by_label(team).check()
    await admin.button("保存").click()
    await expect(admin.dialog.get_by_role("alert")).to_contain_text("已被占用")
    await admin.dialog.get_by_label("账号").fill("  ")
    await admin.button("保存").click()
    await expect(admin.dialog.get_by_role("alert")).to_have_text("账号：请填写此项。")
    await admin.dialog.get_by_label("账号").fill(name)
    await admin.submit()

    desk.clients.append(agent := Agent(desk.url))
    await (await agent.log_in(name, PASSWORD)).connect()
    me = (await agent.call("sync"))["me"]
    assert (me["teams"], me["capacity"], float(me["approval_limit"]), me["role"]) == ([team], 3, 200.5, "agent")
    row = admin.page.get_by_role("row").filter(has=admin.button(f"编辑 {name}"))
    await expect(row).to_contain_text("在线")

    await admin.button(f"编辑 {name}").click()
    await admin.dialog.get_by_label("审批额度").fill("")
    await admin.dialog.get_by_label(team).uncheck()
    await admin.dialog.get_by_label("停用账号").check()
    await admin.submit()
    await until(lambda: not agent.connected)
    await expect(row).to_contain_text("已停用全部团队接待 0/3不限")
    await admin.button(f"删除 {team}").click()
    await admin.submit()
    await expect(admin.page.get_by_role("main")).not_to_contain_text(team)


async def test_two_editors_of_a_canned_reply_cannot_overwrite_each_other_unawares(console, desk):
    colleague, shortcut = await desk.agent(), uuid.uuid4().hex[:6]

    async def stored():
        return [one for one in (await colleague.http("GET", "/canned"))["items"] if one["shortcut"] == shortcut]

    await console.go("replies")
    await console.button("新建回复").click()
    await console.dialog.get_by_label("快捷词").fill(f"/{shortcut}")
    await console.dialog.get_by_label("内容").fill("初稿")
    await console.submit()
    await console.button(f"编辑 {shortcut}").click()
    await console.dialog.get_by_label("内容").fill("我的修改")
    [reply] = await stored()
    await colleague.http("PUT", f"/canned/{reply['id']}", json=reply | {"text": "同事的修改"})
    await console.button("保存").click()
    await expect(console.dialog).to_contain_text("同事的修改")
    await expect(console.dialog.get_by_label("内容")).to_have_value("我的修改")
    await console.submit()
    assert [one["text"] for one in await stored()] == ["我的修改"]
    await console.button(f"删除 {shortcut}").click()
    await console.submit()
    assert await stored() == []


async def test_the_copied_snippet_embeds_the_chat_that_the_preview_showed(admin, proxy):
    title, page = '茶铺 "客服" </script>', admin.page
    await page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    await admin.go("embed")
    await page.get_by_label("标题").fill(title)
    await page.get_by_label("推荐问题").fill("包邮吗\n\n怎么退货")
    await expect(page.frame_locator("iframe").get_by_text(title)).to_be_visible()
    await admin.button("复制").click()
    await expect(admin.toasts).to_have_text("已复制")
    snippet = await page.evaluate("navigator.clipboard.readText()")

    site = await page.context.new_page()
    proxy.page = snippet
    await site.goto(proxy.url.removesuffix("/support"))
    chat = await WidgetPage(site).open()
    await expect(chat.root.get_by_text(title)).to_be_visible()
    await expect(chat.button("怎么退货")).to_be_visible()
