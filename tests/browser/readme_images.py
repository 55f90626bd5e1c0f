"""Remakes the README's pictures and the dashboard's, from a demo: `python -m tests.browser.readme_images`."""

import asyncio
import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.async_api import async_playwright, expect

from tests.browser.chromium import launch
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import WidgetPage, either
from tests.support.history import demo_with_history
from tests.support.server import PASSWORD, ROOT, Server

SCREEN = {"viewport": {"width": 1360, "height": 830}, "reduced_motion": "reduce", "device_scale_factor": 1.5}
SCRIPTS = {
    "zh": {
        "locale": "zh-CN",
        "suffix": "",
        "agent": "值班客服",
        "question": "买到多少钱就不用出邮费了",
        "refund": "收到就有裂纹，我要退款",
        "order": "控温水壶",
        "reply": "您好，很抱歉水壶有裂纹。退款我这就为您审核。",
        "follow_up": "好的，退款多久能到账？",
        "others": ["我的账号被盗了，有人下了三单", "等了一个星期还没人理，我要投诉", "想订五十套茶具做礼品，请转人工"],
    },
    "en": {
        "locale": "en-GB",
        "suffix": "-en",
        "agent": "Duty agent",
        "question": "How much do I need to spend to get free shipping?",
        "refund": "It arrived cracked, I want a refund",
        "order": "kettle",
        "reply": "Sorry about the kettle. I am reviewing your refund now.",
        "follow_up": "Thanks. How long does a refund take?",
        "others": [
            "Someone stole my account",
            "A week with no answer. I want to complain",
            "I need 50 tea sets, can I talk to a person?",
        ],
    },
}


async def save(page, name):
    await page.mouse.move(0, 0)
    picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
    # A palette makes the file a third of the size.
    picture = picture.quantize(256, Image.Quantize.MEDIANCUT, kmeans=2, dither=Image.Dither.NONE)
    picture.save(ROOT / f"docs/images/{name}.png", optimize=True)


async def play(browser, server, language, script):
    options = SCREEN | {"locale": script["locale"]}
    shop, desk = await browser.new_page(**options), await browser.new_page(**options)
    name = server.add_staff(role="admin", display_name=script["agent"])
    console = await ConsolePage(desk, server.url).sign_in(name, PASSWORD)

    await shop.goto(f"{server.url}/demo/?as=demo-vip&lang={language}", wait_until="networkidle")
    chat = await WidgetPage(shop).open()
    await chat.say(script["question"])
    await chat.sees(kind="answer")
    await chat.say(script["refund"])
    await expect(chat.log.locator("button.order").first).to_be_visible()
    await save(shop, f"widget{script['suffix']}")

    await chat.pick(script["order"])
    await chat.log.locator(".chips button:enabled").first.click()
    await chat.sees(kind="ticket")
    await chat.person_button.click()
    await console.rows.first.click()
    await console.claim()
    await console.say(script["reply"])
    await chat.say(script["follow_up"])
    for text in script["others"]:
        await (await server.customer(locale=language)).ask(text)
    await desk.evaluate("location.hash = location.hash.replace('mine', 'waiting')")
    for shown in (console.details.locator(".order"), desk.locator(".suggestions"), console.rows.nth(2)):
        await expect(shown.first).to_be_visible()
    await save(desk, f"console{script['suffix']}")

    await console.go("flow", "canvas")
    await console.button(either("试运行", "Try")).click()
    await desk.locator(".canvas-panel").get_by_role("textbox").fill(script["question"])
    await desk.keyboard.press("Enter")
    await expect(desk.locator("[data-node][data-taken]").first).to_be_visible()
    # Until the view has moved to the path.
    await asyncio.sleep(1)
    await save(desk, f"canvas{script['suffix']}")


async def dashboard(browser, server):
    page = await browser.new_page(locale="en-GB", **SCREEN)
    console = await ConsolePage(page, server.url).sign_in(server.add_staff(role="admin"), PASSWORD, "#/dashboard")
    await expect(console.page.locator(".outcomes")).to_be_visible()
    await save(page, "dashboard")


async def main():
    expect.set_options(timeout=20_000)
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        for language, script in SCRIPTS.items():
            with tempfile.TemporaryDirectory() as folder:
                async with Server(Path(folder) / "data", demo=True, env={"KEFU_LANGUAGE": language}) as server:
                    await play(browser, server, language, script)
        with tempfile.TemporaryDirectory() as folder:
            async with demo_with_history(Path(folder) / "data") as server:
                await dashboard(browser, server)


if __name__ == "__main__":
    asyncio.run(main())
