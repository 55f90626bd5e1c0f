"""A WeChat customer, as the agent's browser shows them."""

from playwright.async_api import async_playwright, expect

from tests.browser.chromium import launch
from tests.browser.console_page import ConsolePage
from tests.support import files
from tests.support.clients import PATIENCE_S
from tests.support.server import PASSWORD

PLAY_TO_THE_END = """async (audio) => {
    audio.muted = true;
    await Promise.all([audio.play(), new Promise((ended) => (audio.onended = ended))]);
    return audio.currentTime;
}"""


async def test_an_agent_plays_a_voice_message_to_its_end(kefu, account, desk):
    await desk.take(phone := account.phone())
    await phone.send_file("voice", files.voice(seconds=1), Format="amr")
    async with async_playwright() as playwright, await launch(playwright) as browser:
        console = await ConsolePage(await browser.new_page(locale="zh-CN"), kefu.url).sign_in(desk.agent.name, PASSWORD)
        await console.open(phone.session_id, "mine")
        audio = console.messages("customer").locator("audio")
        await expect(audio).to_have_js_property("readyState", 4, timeout=PATIENCE_S * 1000)
        assert await audio.evaluate(PLAY_TO_THE_END) > 0.9
