"""The Tickets page, a ticket's own page, and reviews."""

import time

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE
from tests.browser.widget_page import either
from tests.support.shop_desk import change, decide, once, start


async def test_a_team_filters_saves_a_view_changes_in_bulk_and_is_reminded(desk, new_console):
    admin = await desk.server.agent(role="admin")
    console = await new_console(display_name="客服甲", teams=["frontline"])
    page, rows = console.page, console.page.locator(".ticket-rows > li")
    await console.button("更多").click()
    await page.get_by_role("link", name="工单").click()
    await console.button("新建工单").click()
    await console.dialog.get_by_label("标题").fill("<b>盘点</b>保温壶")
    await console.dialog.get_by_label("标签").fill("盘点，仓库")
    await console.submit()
    await expect(page.get_by_role("heading", level=1)).to_have_text("<b>盘点</b>保温壶")
    await page.get_by_label("内部评论").fill("少了两箱")
    await console.button("评论").click()
    await expect(page.locator(".ticket-timeline")).to_contain_text("少了两箱")
    await expect(page.get_by_label("内部评论")).to_have_value("")
    await page.get_by_role("link", name="返回").click()

    await console.button("筛选").click()
    await page.get_by_label("标签").select_option("盘点")
    await expect(rows).to_have_count(1)
    for team in ("frontline", "management"):
        last = await admin.http("POST", "/tickets", json={"title": team, "team": team, "tags": ["盘点"]})
    await expect(rows).to_have_count(3)
    await console.button("存为视图").click()
    await console.dialog.get_by_label("名称").fill("本周盘点")
    await console.submit()
    await page.get_by_role("searchbox").fill("保溫壺")
    await expect(rows).to_have_count(1)
    await page.get_by_role("link", name="本周盘点").click()
    await expect(page.get_by_role("searchbox")).to_have_value("")
    await expect(rows).to_have_count(3)

    await page.get_by_label("全选已显示的工单").check()
    await console.button("修改").click()
    await console.dialog.get_by_label("优先级").select_option("紧急")
    await console.submit()
    await expect(console.toasts.last).to_contain_text("1 个未修改")
    await expect(rows.filter(has_text="紧急")).to_have_count(2)
    await expect(rows.get_by_role("checkbox", checked=True)).to_have_accessible_name(f"选择 {last['reference']}")

    await rows.filter(has_text="保温壶").get_by_role("link").click()
    count = console.rail.locator("[href='#/tickets'] .count")
    await expect(count).to_have_text("1")
    await console.button("暂缓").click()
    await console.submit()
    await expect(console.button("取消暂缓")).to_be_visible()
    await expect(count).to_be_hidden()
    # A key's snooze reminds the assignee, and can be shorter than the dialog allows.
    admin.token = (await admin.http("POST", "/keys", json={"name": "clock"}))["key"]
    await change(admin, {"ticket_id": page.url.rpartition("/")[2]}, snoozed_until=time.time() + 1)
    await console.button("知道了").click()
    await expect(console.button("知道了")).to_be_hidden()
    await page.reload()
    await expect(count).to_have_text("1")
    await console.button("关闭工单").click()
    await console.submit()
    await expect(count).to_be_hidden()


async def test_a_team_that_loses_its_last_member_shows_its_work_to_the_others(desk, new_console):
    admin = await desk.server.agent(role="admin", teams=["frontline"])
    boss, customer = await desk.server.agent(teams=["management"]), await desk.buyer()
    console = await new_console(teams=["frontline"])
    await change(admin, (await start(admin, customer))["ticket"], team="management")
    await admin.about("claim", customer)
    await admin.about("transfer", customer, team="management")
    for member in (await admin.http("GET", "/staff"))["items"]:
        if not member["teams"] or member["id"] == boss.id:
            await admin.http("PATCH", f"/staff/{member['id']}", json={"disabled": True})
    for queue in ("reviews", "waiting"):
        await console.tab(queue).click()
        await expect(console.row(customer.session_id)).to_contain_text("团队无人")
    await console.row(customer.session_id).click()
    await console.claim()
    await console.decide("reject", "不符合条件")
    await customer.sees("不符合条件")


@pytest.mark.parametrize(
    "options", [{}, PHONE | {"locale": "en-GB", "color_scheme": "dark"}], ids=["desktop-light-zh", "phone-dark-en"]
)
async def test_a_review_has_the_flows_labels_and_a_warning_and_no_screen_has_a_serious_fault(
    desk, new_console, options
):
    agent, customer = await desk.server.agent(), await desk.buyer()
    paid = (await start(agent, customer))["ticket"]
    await decide(agent, paid, amount="20")
    await once(agent, paid, status="done")
    ticket = (await start(agent, customer, tax_number="110108000000001"))["ticket"]
    await change(agent, ticket, due_at=time.time() + 7200, tags=["破损", "复购"], priority=75)
    console, faults = await new_console(options, approval_limit=100), []
    page = console.page

    async def audit(when_shown):
        await expect(when_shown.first).to_be_visible()
        faults.extend(await serious_faults(page))
        assert await page.locator("html, .page, dialog").evaluate_all(
            "all => all.every(e => e.scrollWidth <= e.clientWidth)"
        )

    await console.go("tickets")
    await console.button(either("筛选", "Filters")).click()
    await page.get_by_role("checkbox").nth(1).check()
    await audit(page.locator(".ticket-rows"))
    await page.get_by_role("link").filter(has_text=ticket["reference"]).click()
    await expect(page.locator(".ticket-properties dt").last).to_have_text(either("审批金额", "To approve"))
    await expect(
        page.locator(".ticket-properties").get_by_text(either("纳税人识别号", "Taxpayer number"))
    ).to_be_visible()
    await audit(page.locator(".ticket-timeline"))
    await console.button(either("修改", "Change")).click()
    await audit(console.dialog)
    await page.keyboard.press("Escape")
    await console.button(either("通过", "Approve")).click()
    await expect(console.dialog.locator(".same-order")).to_contain_text(paid["reference"])
    await expect(console.dialog).not_to_contain_text("tax_number")
    await audit(console.button(either("提交上级审批", "Send up for approval")))
    await console.dialog.get_by_role("link", name=paid["reference"]).click()
    labels = page.locator(".ticket-properties dt")
    await expect(labels.last).to_have_text(either("核准金额", "Approved"))

    await console.open(customer.session_id)
    await audit(console.reviews)
    if options:
        await console.button("Details").click()
    await expect(console.details.get_by_text(either("审批金额", "To approve"))).to_have_count(1)
    await console.button(either("新建工单", "New ticket")).click()
    await audit(console.dialog)
    await console.dialog.get_by_role("combobox").first.select_option("change_contact")
    await audit(console.dialog.locator(".one-of"))
    assert faults == []
