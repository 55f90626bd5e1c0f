import json
from pathlib import Path

from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.conftest import browser, new_page  # noqa: F401
from tests.browser.console_page import ConsolePage
from tests.support.clients import Client, refusal, until
from tests.support.server import PASSWORD, identity


async def test_an_admin_makes_a_key_and_a_webhook_resends_a_delivery_and_erases_a_customer(server, receiver, new_page):  # noqa: F811
    page = await new_page()
    console = await ConsolePage(page, server.url).sign_in(server.add_staff(role="admin"), PASSWORD)
    await console.go("integrations")
    await console.button("新建密钥").click()
    await page.get_by_label("名称").fill("<b>仓库</b>")
    await console.button("创建").click()
    system = Client(server.url)
    system.token = await console.dialog.locator("code").text_content()
    assert await system.http("GET", "/tickets")
    await page.keyboard.press("Escape")
    await console.button("吊销 <b>仓库</b>").click()
    await console.submit()
    assert await refusal(system.http("GET", "/tickets")) == "bad_token"

    await console.button("新建 Webhook").click()
    await page.get_by_label("地址", exact=True).fill(receiver.url)
    await console.dialog.get_by_label("消息").uncheck()
    await console.button("保存").click()
    await expect(console.dialog.locator("code")).to_contain_text("whsec_")
    await page.keyboard.press("Escape")
    assert await serious_faults(page) == []

    customer = await server.customer(identity=identity("shop/42"))
    await customer.press_button()
    await until(lambda: receiver.requests)
    await console.button("发送记录").click()
    await console.button("重新发送").click()
    await until(lambda: len(receiver.got("handoff.requested")) == 2)
    assert await serious_faults(page) == []
    # On a phone each delivery is a card, with room for its words.
    await page.set_viewport_size({"width": 375, "height": 700})
    assert (await console.dialog.locator("tbody td").first.bounding_box())["width"] > 250
    assert await console.dialog.locator(".table").evaluate("e => e.scrollWidth <= e.clientWidth")
    await page.set_viewport_size({"width": 1280, "height": 800})
    await page.keyboard.press("Escape")

    await console.open(customer.session_id)
    await console.button("导出数据").click()
    async with page.expect_download() as saving:
        await console.submit()
    exported = json.loads(Path(await (await saving.value).path()).read_bytes())  # noqa: ASYNC240
    assert exported["tables"]["conversations"][0]["customer_id"] == "shop/42"
    await console.button("删除数据").click()
    await console.submit()
    await expect(console.row(customer.session_id)).to_have_count(0)
    assert await refusal(customer.connect()) == "bad_token"
