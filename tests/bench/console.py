"""What a full desk costs the console's page, against a quiet one: `python -m tests.bench.console`."""

import asyncio
import tempfile
from pathlib import Path

from playwright.async_api import async_playwright, expect

from tests.browser.chromium import launch
from tests.browser.console.scenes import fill_queue
from tests.browser.console_page import ConsolePage
from tests.support.clients import until
from tests.support.server import PASSWORD, Server

DESKS = {"30 waiting, 50 messages": (30, 50), "1,000 waiting, 5,000 messages": (1000, 5000)}
FRAME = "() => new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
DRAWN = "async () => { while (!document.querySelector('[data-position]')) await new Promise(requestAnimationFrame); }"
SCROLL = "([selector, by]) => { document.querySelector(selector).scrollTop += by; }"


async def measure(browser, waiting, messages):
    """Each action's CPU milliseconds on the page's main thread, drawing included."""
    with tempfile.TemporaryDirectory() as folder:
        async with Server(Path(folder) / "data", faq=None) as server:
            fill_queue(server, waiting)
            [long] = fill_queue(server, 1, messages=messages)
            page = await browser.new_page(locale="zh-CN", viewport={"width": 1440, "height": 900})
            frames = []
            page.on("websocket", lambda socket: socket.on("framereceived", lambda frame: frames.append(frame)))
            console = await ConsolePage(page, server.url).sign_in(server.add_staff(), PASSWORD)
            devtools = await page.context.new_cdp_session(page)
            await devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
            found = {}

            async def metric(name):
                metrics = (await devtools.send("Performance.getMetrics"))["metrics"]
                return next(one["value"] for one in metrics if one["name"] == name)

            async def timed(name, action, times):
                start = await metric("TaskDuration")
                for turn in range(times):
                    await action(turn)
                    await page.evaluate(FRAME)
                found[name] = (await metric("TaskDuration") - start) * 1000 / times

            async def arrive(_):
                await (await server.customer()).press_button()

            async def reopen(_):
                await page.evaluate("location.hash = '#/inbox/mine'")
                await page.evaluate(f"location.hash = '#/inbox/mine/{long}'")
                await page.evaluate(DRAWN)

            async def resync(_):
                before = sum('"overdue_after_s"' in frame for frame in frames)
                await page.evaluate("dispatchEvent(new Event('online'))")
                await until(lambda: sum('"overdue_after_s"' in frame for frame in frames) > before)

            def swing(selector, reach):
                return lambda turn: page.evaluate(SCROLL, [selector, reach if turn // 10 % 2 else -reach])

            await console.open(long)
            await console.claim()
            await timed("open the conversation", reopen, 10)
            await console.open(long)
            await timed("scroll the queue, a frame", swing(".long-list", 150), 60)
            await timed("a customer joins the queue", arrive, 20)
            await timed("the periodic check of the whole desk", resync, 10)
            await timed("scroll the transcript, a frame", lambda _: page.evaluate(SCROLL, [".log", -250]), 9)
            while await console.messages().count() < min(messages, 200):
                await page.evaluate(SCROLL, [".log", -5000])
            await console.composer.focus()
            await timed("a keystroke", lambda _: page.keyboard.press("a"), 60)
            await expect(console.composer).to_have_value("a" * 60)
            found["elements on the page"] = await page.locator("*").count()
            await page.close()
            return found


async def main():
    async with async_playwright() as playwright:
        browser = await launch(playwright)
        quiet, full = [await measure(browser, *size) for size in DESKS.values()]
    print(f"| CPU ms | {' | '.join(DESKS)} | ratio |\n|---|---|---|---|")
    for name in quiet:
        print(f"| {name} | {quiet[name]:.1f} | {full[name]:.1f} | {full[name] / quiet[name]:.1f} |")


if __name__ == "__main__":
    asyncio.run(main())
