"""A new install's admin follows the guide, and a customer is then answered on the shop's own site."""

from aiohttp.test_utils import TestServer
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console_page import ConsolePage
from tests.browser.shop_site import PAGE, Files
from tests.browser.widget_page import WidgetPage
from tests.support.server import PASSWORD, Server

FAQ = """问题,答案
发货时间,鲜花当天现扎，付款后 3 小时内送出。
支付方式,支持微信和支付宝。
花束怎么养护,斜剪根部，每天换水，避开阳光直射。
"""


async def test_the_first_hour_of_a_flower_shop(new_page, tmp_path):
    files = Files()
    async with Server(tmp_path / "data", faq=None) as server, TestServer(files.app) as shop:
        lead = server.add_staff(role="admin")
        console = await ConsolePage(await new_page(), server.url).sign_in(lead, PASSWORD, at="")
        page, dialog, button = console.page, console.dialog, console.button
        done = page.locator("[data-done=true]")
        await expect(page.get_by_role("heading", name="入门指引")).to_be_visible()
        await expect(page.locator("[data-step]")).to_have_count(6)
        await expect(done).to_have_count(0)

        file = {"name": "问答.csv", "mimeType": "text/csv", "buffer": FAQ.encode("gb18030")}
        await page.locator("[type=file]").set_input_files(file)
        await console.submit()
        await expect(page.get_by_text("知识库里有 3 个条目")).to_be_visible()
        await button("下一步").click()

        lacking = page.get_by_role("article")
        postage, stock, keeping = (page.get_by_role("article", name=name) for name in ("运费与包邮", "库存", "保质期"))
        await expect(postage).to_be_visible()
        await expect(lacking.filter(has_text="支付方式")).to_have_count(0)
        await expect(keeping).to_be_hidden()
        await page.get_by_label("食品饮料").check()
        await expect(keeping).to_be_visible()
        await button("用不上", stock).click()
        await expect(stock).to_be_hidden()
        await button("写成条目", postage).click()
        await dialog.locator("[name=answer]").fill("同城配送费 10 元，满 199 元免费。")
        await console.submit()
        await expect(postage).to_be_hidden()
        assert await serious_faults(page) == []
        await button("下一步").click()

        turns = page.locator(".guide-turn")
        questions = ("包邮吗", "能用支付宝吗", "多久发货", "花束怎么养护", "猫舔了百合要紧吗")
        for count, question in enumerate(questions, 1):
            await page.get_by_label(f"已试 {count - 1} / 5").fill(question)
            await page.keyboard.press("Enter")
            await expect(turns).to_have_count(count)
        await expect(turns.last).to_contain_text("同城配送费 10 元")
        await button("新建条目", turns.first).click()
        await dialog.locator("[name=answer]").fill("百合对猫有毒，请立即带它就医。")
        await console.submit()
        await expect(turns.first).to_contain_text("百合对猫有毒")
        await button("下一步").click()

        await page.get_by_role("link", name="查看并发布").click()
        await button("发布 5 项修改").click()
        await expect(console.toasts.filter(has_text="已发布")).to_be_visible()
        await console.rail.get_by_role("link", name="入门").click()
        await expect(done).to_have_count(4)

        await button("添加成员").click()
        await dialog.locator("[name=name]").fill("florist")
        await dialog.locator("[name=password]").fill(PASSWORD)
        await console.submit()
        await button("下一步").click()

        await page.get_by_label("你的网站地址").fill("我的花店")
        await button("允许这个网站").click()
        await expect(page.get_by_role("alert")).to_contain_text("例如 shop.example.com")
        address = f"http://localhost:{shop.port}" + files.add(
            PAGE.format(kefu=server.url, attributes="", head="", lang="zh-CN"), "text/html"
        )
        await page.get_by_label("你的网站地址").fill(address)
        await button("允许这个网站").click()
        await expect(page.get_by_text("尚未加载过")).to_be_visible()
        visitor = await new_page()
        await visitor.goto(address)
        chat = await WidgetPage(visitor).open()
        await chat.say("包邮吗")
        await chat.sees("同城配送费 10 元", "bot")
        await expect(done).to_have_count(6)
        assert await serious_faults(page) == []

        await button("去接待客户").click()
        await page.goto(console.url)
        await expect(console.queues).to_be_visible()
        await expect(console.rail.get_by_role("link", name="入门")).to_have_count(0)
        await console.account()
        await dialog.get_by_role("link", name="入门指引").click()
        await expect(done).to_have_count(6)
