"""The language model's help, in the composer."""

import asyncio

from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE
from tests.browser.console_page import ConsolePage
from tests.support.assisted_desk import ANSWER, QUESTION, assisted_desk, replies, writes
from tests.support.server import PASSWORD


async def test_help_lands_in_the_composer_and_only_the_agent_sends_it(tmp_path, new_page):
    async with assisted_desk(tmp_path) as desk:
        name, customer, model = desk.server.add_staff(), await desk.buyer(), desk.model
        console = await ConsolePage(await new_page(), desk.server.url).sign_in(name, PASSWORD)
        notice = console.page.locator(".assist-notice")
        await customer.press_button()
        await customer.send(QUESTION)
        await console.open(customer.session_id)
        await console.claim()

        async def ask(button, answer):
            model.answers = [answer]
            await console.button(button, console.page.locator(".composer")).click()

        await ask("起草", replies(ANSWER + "坏了免费补发。"))
        await expect(notice).to_contain_text("无依据的承诺：免费")
        await ask("起草", 500)
        await expect(notice).to_contain_text("大模型没有给出可用的回答")
        await expect(console.composer).to_have_value("")
        await ask("起草", replies(ANSWER))
        await expect(console.composer).to_have_value(ANSWER)
        await expect(notice).to_contain_text("猫粮开封后能放多久")
        await expect(console.composer).not_to_be_focused()
        assert await serious_faults(console.page) == []
        await console.button("撤销").click()
        await expect(console.composer).to_have_value("")

        # An answer that comes while the agent types must not go out with their Enter.
        typed = asyncio.Event()

        async def late(_):
            await typed.wait()
            return replies(ANSWER)

        await ask("起草", late)
        await console.composer.fill("请稍等")
        typed.set()
        await expect(notice).to_contain_text(ANSWER)
        await console.composer.press("Enter")
        await customer.sees("请稍等")
        assert [message["text"] for message in customer.got("message", role="agent")] == ["请稍等"]
        await console.button("放入输入框").click()
        await console.button("发送").click()
        await customer.sees(ANSWER)
        await expect(notice).to_be_hidden()

        await ask("总结", writes("客户问猫粮能放多久，已告知30天内吃完。"))
        await expect(console.composer).to_have_value("客户问猫粮能放多久，已告知30天内吃完。")
        await expect(console.page.get_by_role("radio", name="备注")).to_be_checked()

        page = await new_page(**PHONE, locale="en-GB", color_scheme="dark")
        console = await ConsolePage(page, desk.server.url).sign_in(name, PASSWORD)
        await console.open(customer.session_id, "mine")
        model.answers = [writes("How long does opened cat food keep?")]
        await console.button("Translate", console.log).click()
        await console.sees("How long does opened cat food keep?", "customer")
        await console.composer.fill("Please use it up within 30 days.")
        await ask("Translate", writes("请在30天内吃完。"))
        await expect(console.composer).to_have_value("请在30天内吃完。")
        await expect(page.locator(".assist-notice")).to_contain_text("You wrote: Please use it up")
        assert await serious_faults(page) == []
        hidden = "all => all.map(e => e.scrollWidth - e.clientWidth)"
        assert await page.locator("html, .composer, .assist-buttons").evaluate_all(hidden) == [0, 0, 0]
