"""A shop on its first day, with a bare FAQ and a language model: topics, suggestions and a second upload."""

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import PHONE
from tests.browser.console_page import ConsolePage
from tests.browser.widget_page import either
from tests.llm.endpoint import Endpoint, says
from tests.support.clients import until
from tests.support.server import PASSWORD, Server
from tests.support.studio import BRISK, Lead

FAQ = """问题,答案,英文答案
运费怎么算,满59元包邮，否则6元。,Free over 59 yuan; otherwise 6.
多久发货,付款后48小时内发货。,
猫粮开封后怎么保存,密封避光，45天内吃完。,
小票和报销,下单时备注抬头，随包裹寄出。,
"""
SCREENS = {"desktop-zh": {}, "phone-en": PHONE | {"locale": "en-GB", "color_scheme": "dark"}}
UNSURE = says({"intent": "consult", "confidence": 0.9, "reply": "", "need_human": False})


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    folder = tmp_path_factory.mktemp("learning")
    (faq := folder / "faq.csv").write_text(FAQ, encoding="utf-8")
    async with Endpoint(UNSURE) as provider:
        env = BRISK | {"KEFU_LLM__BASE_URL": f"{provider.url}/v1", "KEFU_LLM__MODEL": "test"}
        async with Server(folder / "data", faq=faq, env=env) as server:
            yield server, provider, server.add_staff(role="admin"), await Lead.at(server)


@pytest.fixture
async def lead(shop):
    server, provider, _, lead = shop
    yield lead
    provider.answers = [UNSURE]
    await lead.tidy_up()
    await server.close_clients()


@pytest.fixture(params=SCREENS)
async def console(request, shop, lead, new_page):
    server, _, name, _ = shop
    return await ConsolePage(await new_page(**SCREENS[request.param]), server.url).sign_in(name, PASSWORD)


async def audit(console):
    assert await serious_faults(console.page, "main") == []
    wider = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
    assert await console.page.locator(".page, dialog").evaluate_all(wider) == 0


async def test_a_link_is_shown_removed_chosen_and_reset(console, lead):
    page, topic = console.page, console.dialog.get_by_role("group", name=either("关联话题", "Topic"))
    summary = page.locator(".entry-summary").filter(has_text="运费怎么算")
    await console.go("knowledge")
    await expect(summary.locator(".entry-topics")).to_have_text(
        either("自动关联：运费与包邮.*", "Topic, automatic: Shipping fee.*")
    )
    await audit(console)

    await summary.get_by_role("link").click()
    await console.button(either("取消关联“运费与包邮”", "Remove the link to Shipping fee")).click()
    await console.button(either("选择话题", "Choose a topic")).click()
    await topic.get_by_role("searchbox").fill("courier")
    await audit(console)
    await console.button(either("关联“发什么快递”", "Link to Which courier")).click()
    await console.submit()
    assert (await lead.entry("运费怎么算"))["topics"] == ["courier"]
    await console.go("publish")
    await expect(page.get_by_role("insertion")).to_have_text(either("发什么快递", "Which courier"))
    await expect(page.get_by_role("deletion")).to_have_text(either("自动关联", "Linked automatically"))

    await console.go("knowledge")
    await summary.get_by_role("link").click()
    await console.button(either("恢复自动关联", "Back to automatic")).click()
    await console.submit()
    assert "topics" not in await lead.entry("运费怎么算")


async def test_a_missing_topic_is_written_or_linked(console, lead, shop):
    for text in ["积分怎么兑换", "积分怎么兑换，电话13800001234", "忘记密码了怎么找回"]:
        await (await shop[0].customer()).ask(text)

    async def listed():
        return len(await lead.items("/topics/missing")) == 2

    await until(listed)
    await console.go("knowledge", "topics")
    cards = console.page.get_by_role("article")
    await expect(cards.first).to_contain_text("电话***")
    await audit(console)
    await console.button(either("写成条目", "Write the entry"), cards.first).click()
    await console.dialog.get_by_label(either("答案", "Answer")).fill("100积分抵1元。")
    await audit(console)
    await console.submit()
    await expect(cards).to_have_count(1)
    await console.button(either("关联已有条目", "Link an existing entry")).click()
    await console.dialog.get_by_role("listitem").filter(has_text="猫粮").get_by_role("button").click()
    await expect(cards).to_have_count(0)
    drafted = await lead.items("/entries", show="drafted")
    assert [entry["topics"] for entry in drafted] == [["account_password"], ["points_use"]]


async def test_written_phrasings_are_reviewed_and_outlive_the_next_upload(console, lead, shop, request):
    page, provider = console.page, shop[1]
    # The store remembers what the other screen's run dismissed.
    good, bad, other = (f"{text} {request.node.callspec.id}" for text in ("<b>包邮不</b>", "邮局在哪", "啥时候发"))
    provider.answers = [says({"questions": [good, bad]}), 401, says({"questions": [other]})]
    await console.go("knowledge", "suggestions")
    await console.button(either("生成相似问法", "Have phrasings written")).click()
    for question in ("运费怎么算", "多久发货"):
        await console.dialog.get_by_label(question).check()
    await console.dialog.locator("[type=submit]").click()
    await expect(console.dialog.get_by_role("alert")).to_have_text(either(".*密钥.*", ".*check the key.*"))
    await audit(console)
    await console.submit()
    assert await lead.items("/draft/changes") == []

    for text, verdict in [(good, either("采纳 .*", "Accept .*")), (bad, either("不要 .*", "Drop .*"))]:
        row = page.get_by_role("listitem").filter(has_text=text)
        await console.button(verdict, row).click()
        await expect(row.locator(".badge")).to_be_visible()
    await audit(console)
    assert [entry["similar"] for entry in await lead.items("/entries", show="drafted")] == [[good]]

    await console.go("knowledge")
    await console.button(either("为“多久发货”.*", "Have phrasings written for 多久发货")).click()
    await expect(console.dialog).to_contain_text(other)
    await audit(console)
    await page.keyboard.press("Escape")

    sheet = "问题,相似问法,答案\n运费怎么算,,满79元包邮，否则8元。\n".encode()
    await page.locator("[type=file]").set_input_files({"name": "faq.csv", "mimeType": "text/csv", "buffer": sheet})
    await expect(console.dialog.locator(".warn")).to_have_text(either(".*英文答案.*59.*", ".*English answer.*59.*"))
    await expect(console.dialog).to_contain_text(good)
    await audit(console)
    await console.submit()
    assert (await lead.entry("运费怎么算"))["similar"] == [good]


async def test_with_no_model_the_button_says_what_it_needs(new_console):
    console = await new_console()
    await console.go("knowledge", "suggestions")
    await console.button("生成相似问法").click()
    await expect(console.dialog).to_contain_text("[llm]")
