"""Deadlines and supervision, as an admin, a supervisor and an agent meet them."""

import pytest
from playwright.async_api import expect

from bot.store import conversations
from tests.browser.audit import serious_faults
from tests.support.clients import Agent, until
from tests.support.server import PASSWORD, identity

PHONE = {"viewport": {"width": 390, "height": 800}, "locale": "en-US"}
FITS = "[...document.querySelectorAll('html, .page, .table, dialog')].every((e) => e.scrollWidth <= e.clientWidth + 1)"


@pytest.fixture(autouse=True)
async def rules_as_they_were(desk, tidier):
    yield
    await tidier.http("DELETE", "/desk")


async def test_an_admin_sets_hours_and_a_policy_and_a_late_customer_comes_first(desk, new_console, waiting, tidier):
    console = await new_console(role="admin")
    page = console.page
    await console.go("desk", "hours")
    for name in ("添加班次", "添加节假日", "添加上班日"):
        await console.button(name).click()
    for label, value in [("第一天", "2026-10-07"), ("最后一天", "2026-10-01"), ("日期", "2026-10-10")]:
        await page.get_by_label(label).fill(value)
    await console.button("保存").click()
    await expect(page.get_by_role("alert")).to_have_text("最后一天早于第一天。")
    await page.get_by_label("最后一天").fill("2026-10-08")
    assert await serious_faults(page) == []
    await console.button("保存").click()
    await expect(console.button("恢复为 kefu.toml")).to_be_visible()
    rules = (await tidier.http("GET", "/desk"))["rules"]
    assert (rules["hours"][0]["end"], rules["workdays"]) == ("18:00:00", [{"day": "2026-10-10", "like": "mon"}])

    await console.go("desk", "policies")
    await console.button("新建规则").click()
    await page.get_by_label("名称").fill("  ")
    await page.get_by_label("首次回复", exact=True).fill("0.01")
    await page.get_by_label("只在服务时间内计时").uncheck()
    await console.dialog.get_by_label("VIP").check()
    await console.button("保存").click()
    await expect(page.get_by_role("alert")).to_have_text("名称：请填写此项。")
    await page.get_by_label("名称").fill("<b>VIP</b>")
    await console.submit()

    earlier = await waiting("在吗")
    late = await waiting("在吗", identity=identity("shop/late", tier="vip"))
    with desk.store() as db:
        db.write_now(conversations.save, earlier.session_id, {"priority": 100})
    await console.go("inbox")
    await page.reload()
    await expect(console.rows.first).to_contain_text("首次回复超时")
    await expect(console.rows.first.get_by_role("link")).to_have_attribute("data-session", late.session_id)


async def test_a_supervisor_watches_and_steers_their_team_on_a_phone(desk, new_console, waiting, tidier):
    await tidier.http("PATCH", "/desk", json={"policies": [{"name": "Quick", "first_reply_s": 0.1}]})
    agent = await desk.agent(display_name="Lin", teams=["frontline"])
    console = await new_console(PHONE, role="supervisor", teams=["frontline"])
    page = console.page
    await console.go("board")
    teams = page.get_by_role("group", name="Teams")
    await expect(teams.locator("tbody tr")).to_have_count(1)
    customer = await waiting("Hello")
    await expect(teams.locator("[data-title=Waiting]")).to_have_text("1")
    await agent.about("claim", customer)
    await console.button("Status and capacity of Lin").click()
    await console.dialog.get_by_role("spinbutton").fill("3")
    await console.submit()
    await expect(
        page.locator("tr", has=console.button("Status and capacity of Lin")).locator("[data-title=Conversations]")
    ).to_contain_text("3")
    assert (await serious_faults(page), await page.evaluate(FITS)) == ([], True)

    ticket = await tidier.http("POST", "/tickets", json={"title": "Count the stock", "assignee_id": agent.id})
    lins = page.locator("tr", has=console.button("Status and capacity of Lin"))
    await lins.locator("[data-title='Open tickets']").get_by_role("link", name="1").click()
    await expect(page.locator(".ticket-rows > li")).to_contain_text([ticket["reference"]])
    await page.go_back()

    await page.get_by_role("link", name="Figures").click()
    await expect(page.get_by_role("heading", name="Missed deadlines")).to_be_visible()
    assert (await serious_faults(page), await page.evaluate(FITS)) == ([], True)
    async with page.expect_download():
        await console.button("Export").click()
    await page.get_by_role("link", name=f"Visitor {customer.session_id[-4:].upper()}").click()
    await console.close()
    await until(lambda: customer.status == "closed")


async def test_an_agent_finds_their_figures_and_their_password_under_their_account(desk, console):
    page = console.page
    await expect(console.rail.get_by_role("link", name="我的数据")).to_have_count(0)
    await console.account()
    await page.get_by_role("link", name="我的数据").click()
    await expect(page.get_by_text("平均回复")).to_be_visible()
    assert await serious_faults(page) == []

    await console.account()
    await console.button("修改密码").click()
    for label, value in [("当前密码", "wrong"), ("新密码", "a new password"), ("再次输入新密码", "a new password")]:
        await page.get_by_label(label, exact=True).fill(value)
    await console.button("保存").click()
    await expect(page.get_by_role("alert")).to_have_text("当前密码不正确。")
    await page.get_by_label("当前密码").fill(PASSWORD)
    await console.submit()
    await Agent(desk.url).log_in(console.name, "a new password")
