"""The support lead's pages in Chromium, on the history of a first `kefu serve --demo`."""

import re

import pytest
from playwright.async_api import expect
from python_calamine import CalamineWorkbook

from tests.browser.audit import serious_faults
from tests.browser.console_page import ConsolePage
from tests.support.clients import until
from tests.support.history import demo_with_history
from tests.support.server import PASSWORD

PHONE = {"viewport": {"width": 375, "height": 700}, "locale": "en-GB", "color_scheme": "dark", "has_touch": True}


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    async with demo_with_history(tmp_path_factory.mktemp("history") / "data") as server:
        server.lead = await server.agent(role="admin", display_name="主管")
        yield server


@pytest.fixture
async def sign_in(shop, new_page):
    async def signed_in(**options):
        return await ConsolePage(await new_page(**options), shop.url).sign_in(shop.lead.name, PASSWORD)

    return signed_in


async def check(page):
    await expect(page.locator(".spinner")).to_have_count(0)
    assert await serious_faults(page) == []
    too_wide = "[...document.querySelectorAll('.page, dialog')].filter(one => one.scrollWidth > one.clientWidth).length"
    assert await page.evaluate(too_wide) == 0


async def test_the_history_fills_every_page_and_no_queue(shop):
    figures = await shop.lead.http("GET", "/reports/overview?days=14")
    assert figures["channels"].keys() == {"demo"} and figures["totals"]["conversations"] > 200
    assert all(figures["totals"].values()) and len(figures["agents"]) == 3
    assert (figures["still_open"], figures["model"]["tokens"]) == (0, 0)
    assert len((await shop.lead.http("GET", "/quality/findings"))["kinds"]) == 5
    waiting = await shop.lead.call("sync")
    assert waiting["conversations"] == waiting["reviews"] == []


async def test_a_figure_opens_its_conversations_and_a_reply_its_reasons(shop, sign_in, tmp_path):
    console = await sign_in()
    page, totals = console.page, (await shop.lead.http("GET", "/reports/overview?days=30"))["totals"]
    await console.go("dashboard")
    await page.get_by_role("radio", name="30 天").check()
    await expect(page.locator(".tile b").first).to_have_text(str(totals["conversations"]))
    await page.get_by_text("这些数字是怎么算的").click()
    await check(page)

    await page.locator(".outcomes").get_by_text("人工审核").click()
    await expect(page.get_by_role("heading", level=1)).to_have_text("人工审核")
    await expect(page.locator("tbody tr")).to_have_count(totals["reviewed"])
    async with page.expect_download() as download:
        await console.button("导出").click()
    await (await download.value).save_as(saved := tmp_path / "saved.xlsx")
    assert len(CalamineWorkbook.from_path(saved).get_sheet_by_index(0).to_python()) == totals["reviewed"] + 1

    await page.locator("tbody").get_by_role("button").first.click()
    await page.get_by_role("link", name="到会话页打开").click()
    await console.details.locator(".ticket").get_by_role("link").first.click()
    story = re.compile("机器人 创建了工单.*演示客服 . 审核通过", re.S)
    await expect(page.locator(".ticket-timeline")).to_contain_text(story)
    await check(page)
    await page.go_back()

    await console.button("为什么？").first.click()
    await expect(console.dialog.locator(".why-summary")).to_contain_text(re.compile("办理业务 · .*申请"))
    await expect(console.dialog.locator(".why-commands")).to_contain_text(re.compile("办理业务 .*申请"))
    await console.dialog.locator("[data-node=triage][data-taken]").click()
    await expect(console.dialog.locator(".step-values")).to_contain_text("要办理业务")
    await check(page)


async def test_a_chart_is_walked_by_keyboard(shop, sign_in):
    console = await sign_in()
    page, second = console.page, (await shop.lead.http("GET", "/reports/overview"))["days"][1]
    await console.go("dashboard")
    await page.locator("summary").focus()
    for key in ("Tab", "ArrowRight", "Enter"):
        await page.keyboard.press(key)
    await expect(page).to_have_url(re.compile(f"on={second['day']}"))
    await expect(page.locator(".opens")).to_have_count(second["conversations"])

    await console.go("dashboard?period=custom&start=2020-01-02&end=2020-01-01")
    await expect(page.get_by_role("alert")).to_contain_text("结束日期不能早于开始日期")
    await expect(page.locator(".page")).not_to_contain_text("加载")
    await page.get_by_label("结束", exact=True).fill("2020-01-09")
    await expect(page.get_by_text("这段时间没有会话")).to_be_visible()
    await page.get_by_label("开始", exact=True).fill("1999-01-01")
    await expect(page.get_by_role("alert")).to_contain_text("不早于 2000 年")
    await expect(console.button("导出")).to_be_hidden()
    for address in ("dashboard/conversations", "dashboard/entries", "me"):
        await console.go("gaps")
        await console.go(f"{address}?period=custom&start=2020-01-02&end=yesterday")
        await expect(page.get_by_role("alert")).to_contain_text("结束日期不能早于开始日期")

    await page.route("**/reports/overview*", lambda route: route.abort())
    await console.go("dashboard")
    await expect(page.get_by_role("alert").get_by_role("button")).to_be_visible()
    await expect(page.locator(".page")).not_to_contain_text("加载")


async def test_a_gap_is_taught_to_the_draft_and_only_there(shop, sign_in):
    question = "<b>火星上的骆驼会滑雪吗</b>"
    await (await shop.customer()).ask(question)

    async def is_listed():
        return question in str(await shop.lead.http("GET", "/gaps"))

    await until(is_listed)
    console = await sign_in()
    page = console.page
    await console.go("gaps")
    await check(page)

    await console.button("加入已有条目…", page.get_by_role("article", name=question)).click()
    await page.get_by_label("搜索条目").fill("实体店")
    await console.button("加入“有实体店吗”").click()
    camel = page.get_by_role("article", name=question)
    await expect(camel).to_contain_text("等待发布")

    await console.button("合并…", camel).click()
    await page.get_by_label("搜索缺口").fill("刻字")
    await console.dialog.get_by_role("button", name=re.compile("并入.*刻字")).first.click()
    await expect(camel).to_be_hidden()
    await console.button(f"拆开“{question}”").click()
    await expect(camel).to_be_visible()

    engraving = page.get_by_role("article", name=re.compile("刻字"))
    left_out = await engraving.locator("label").last.inner_text()
    await engraving.get_by_role("checkbox").last.uncheck()
    await console.button("新建条目…", engraving).click()
    await expect(page.get_by_label("答案", exact=True)).to_have_value(re.compile("青瓷壶可以刻字"))
    await console.submit()
    await expect(engraving).to_contain_text("等待发布")
    await expect(engraving.get_by_role("checkbox", name=left_out, exact=True)).to_be_enabled()
    await console.button("忽略", camel).click()
    await expect(camel).to_be_hidden()
    await expect(page.locator("article:focus")).to_have_count(1)
    await expect(page.get_by_role("link", name="查看并发布")).to_be_visible()

    (added,) = (await shop.lead.http("GET", "/entries", params={"q": "刻字"}))["items"]
    assert added["draft"] == "added" and added["similar"] and left_out not in added["similar"]
    (extended,) = (await shop.lead.http("GET", "/entries", params={"q": "骆驼"}))["items"]
    assert extended["question"] == "有实体店吗"
    assert "answer" not in [reply["kind"] for reply in await (await shop.customer()).ask(question)]


async def test_a_finding_is_read_and_reviewed_and_the_rules_changed(shop, sign_in):
    console = await sign_in()
    page = console.page
    await console.go("quality")
    await page.get_by_label("检查项").select_option("unsourced_promise")
    await expect(page.get_by_role("article").first).to_contain_text("我保证明天一定送到")
    await console.button("查看会话").first.click()
    await expect(console.dialog.locator(".marked")).to_contain_text("我保证明天一定送到")
    await page.keyboard.press("Escape")
    await console.button("确有问题").first.click()
    await until(lambda: has_findings(shop, state="confirmed"))
    await page.get_by_role("radio", name="已确认").check()
    await expect(page.get_by_role("article")).to_contain_text(["主管 复核于"])

    await console.button("规则").click()
    await page.get_by_role("textbox", name="违禁词").fill("不归我管，亲亲、宝贝\n\n")
    await check(page)
    await console.submit()
    assert (await shop.lead.http("GET", "/quality/rules"))["forbidden_words"] == ["不归我管", "亲亲", "宝贝"]


async def has_findings(shop, **query):
    return (await shop.lead.http("GET", "/quality/findings", params=query))["items"]


async def test_every_page_fits_a_dark_english_phone(sign_in):
    console = await sign_in(**PHONE)
    page = console.page
    for address, content in [
        ("dashboard", ".tile"),
        ("gaps", ".gap"),
        ("quality", ".finding"),
        ("dashboard/conversations?figure=intent:consult", ".opens"),
    ]:
        await console.go(address)
        await expect(page.locator(content).first).to_be_visible()
        await check(page)
    await page.locator(".opens").last.click()
    await console.button("Why?").last.click()
    await expect(page.locator(".why")).to_contain_text("Flow version")
    await check(page)


async def test_the_demo_data_is_removed_and_nothing_else(shop, sign_in):
    """It comes last, since the others need the history."""
    customer = await shop.customer()
    await customer.ask("运费怎么算")
    console = await sign_in()
    await console.go("dashboard")
    await console.button("清除演示数据").click()
    await console.submit()
    await expect(console.button("清除演示数据")).to_be_hidden()
    assert "demo" not in (await shop.lead.http("GET", "/reports/overview?days=30"))["channels"]
    assert await has_findings(shop) == []
    assert await shop.lead.http("GET", f"/conversations/{customer.session_id}")
