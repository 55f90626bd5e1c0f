"""One ticket, from an agent's request to its close."""

import re

from playwright.async_api import expect

from tests.support.robot import Robot


async def test_a_request_is_approved_in_part_transferred_overdue_and_closed(desk, new_console):
    admin, customer = await desk.server.agent(role="admin"), await desk.buyer()
    front = await new_console(display_name="客服甲", teams=["frontline"], approval_limit=100)
    expert = await new_console(display_name="客服乙", teams=["experts"])
    await customer.press_button()
    await customer.send(f"帮我退款，订单{customer.order}的杯子裂了两只")
    await front.open(customer.session_id)
    await front.claim()

    await front.button("新建工单").click()
    await front.dialog.get_by_label("工单类型").select_option("cancel")
    await expect(front.dialog.get_by_label("订单号")).to_have_value(customer.order)
    await front.button("提交").click()
    await expect(front.dialog.get_by_role("alert")).to_contain_text(re.compile("未能发起.*已签收"))
    await front.dialog.get_by_label("工单类型").select_option("refund")
    await front.dialog.get_by_label("原因").fill("六只裂了两只")
    await front.submit()
    reference = (await customer.sees(kind="ticket"))["ticket"]["reference"]

    await front.button("通过", front.reviews).click()
    await expect(front.button("提交上级审批")).to_be_visible()
    await front.dialog.get_by_label("核准金额").fill("100")
    await expect(front.dialog).to_contain_text("客户可见")
    await front.dialog.get_by_label("附言").fill("按两只的价格退给您")
    await front.submit()
    await customer.sees("按两只的价格退给您")
    await expect(front.details.locator(".ticket")).to_contain_text(re.compile("已完成.*申请金额300.00核准金额100.00"))

    # The customer wants the rest looked into, which is for the experts.
    await front.details.get_by_role("link", name="退款申请").click()
    await front.button("重新打开").click()
    await expect(front.button("关闭工单")).to_be_visible()
    await front.open(customer.session_id, "mine")
    await front.button("转接").click()
    await front.dialog.get_by_role("combobox").select_option(label="专家组")
    await front.submit()
    await expert.open(customer.session_id)
    await expert.claim()
    await expert.close()

    async with Robot("wecom") as robot:
        await admin.http("POST", "/alerts", json=robot.setup | {"stages": ["missed"]})
        await admin.http("PATCH", "/desk", json={"policies": [{"name": "售后", "teams": ["experts"], "ticket_s": 1}]})
        await robot.hears("已超时", reference)
    page = expert.page
    await expert.go("tickets")
    await page.get_by_role("link", name="已超时", exact=True).click()
    await page.get_by_role("link").filter(has_text=reference).click()
    await expect(page.locator(".ticket-timeline")).to_contain_text(re.compile("一线客服 → 专家组.*记录了一次超时"))
    await expert.button("分配给我").click()
    await expect(page.locator(".ticket-properties")).to_contain_text("客服乙")

    await expert.button("关闭工单").click()
    await expert.dialog.get_by_label("附言").fill("已核实，其余四只完好")
    await expert.submit()
    await customer.sees("其余四只完好")
    await expect(expert.button("重新打开")).to_be_visible()
    paid = [(action["amount"], action["note"]) for action in desk.asked(customer.order)]
    assert paid == [("100", "按两只的价格退给您")]
    await admin.http("DELETE", "/desk")
