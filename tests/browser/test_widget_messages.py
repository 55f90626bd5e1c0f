"""Everything that a message can be, from the customer's side."""

import re

import pytest
from playwright.async_api import expect

from tests.browser.audit import serious_faults
from tests.browser.console.scenes import new_buyer
from tests.browser.shop_site import PHONE
from tests.support.clients import until
from tests.support.server import identity

MARKUP = '<img src=x onerror="alert(1)"><b>粗</b> **星** [点我](https://example.com/a)\n- 一项'


async def test_what_people_type_is_shown_character_for_character(site):
    chat = await site.chat()
    agent = await site.agent_joins(name="<i>小林</i>")
    await chat.say(MARKUP)
    await agent.say(site.customer, MARKUP)
    await chat.sees(role="agent")
    assert await chat.texts("customer").inner_text() == await chat.texts("agent").inner_text() == MARKUP
    await expect(chat.status).to_contain_text("<i>小林</i>")
    await expect(chat.root.locator("img, .text b, .text strong, .text li, .sender i, .holder i")).to_have_count(0)
    await expect(chat.log.get_by_role("link")).to_have_text(["https://example.com/a"])


async def test_an_answer_has_lines_lists_and_safe_links_and_nothing_else(site, tmp_path):
    answer = (
        "保养**三步**：\n第二行\n\n1. 清水冲洗\n2、晾干\n3.5 元一块\n- 见https://example.com/care?a=1。\n"
        "- [手册](https://example.com/m) (https://example.com/n).\n[坏](javascript:alert(1)) <script>alert(1)</script>"
    )
    faq = tmp_path / "faq.csv"
    faq.write_text(f'标准问题,标准答案\n紫砂壶怎么保养,"{answer}"\n', encoding="utf-8")
    site.server.kefu("kb", "import", faq)

    async def known():
        return (await (await site.server.customer()).ask("紫砂壶怎么保养"))[0]["kind"] == "answer"

    await until(known)
    chat = await site.chat()
    await chat.say("紫砂壶怎么保养")
    shown = await chat.sees(kind="answer")
    await expect(shown.locator("strong")).to_have_text("三步")
    assert await shown.locator("p").first.inner_text() == "保养三步：\n第二行"
    await expect(shown.locator("ol li")).to_have_text(["清水冲洗", "晾干"])
    await expect(shown.locator("ul li")).to_have_count(2)
    links = await shown.get_by_role("link").evaluate_all(
        "all => all.map((a) => [a.href, a.relList.contains('noopener')])"
    )
    assert links == [[f"https://example.com/{path}", True] for path in ("care?a=1", "m", "n")]
    await expect(shown).to_contain_text("[坏](javascript:alert(1)) <script>alert(1)</script>")


async def test_helpful_or_not_is_stored_and_can_be_changed(site):
    chat = await site.chat()
    await chat.pick("运费怎么算")
    await chat.button("没帮助").click()
    await expect(chat.button("没帮助")).to_have_attribute("aria-pressed", "true")
    await chat.button("有帮助").click()
    await expect(chat.button("没帮助")).to_have_attribute("aria-pressed", "false")
    await chat.page.reload()
    await expect(chat.button("有帮助")).to_have_attribute("aria-pressed", "true")


async def test_an_order_is_picked_from_cards_which_then_go_quiet(site):
    chat = await site.visit()
    await chat.page.evaluate("jwt => { Kefu.identify(jwt); Kefu.open(); }", identity("demo-customer"))
    await chat.say("我的快递到哪了")
    cards = chat.log.locator("button.order")
    await cards.first.click()
    await chat.sees(kind="answer")
    await expect(cards.first).to_be_disabled()
    order = next(m for m in site.received("message") if "choices" in m)["choices"][0]
    await expect(cards.first).to_contain_text(order["order"]["title"])
    await expect(chat.messages("customer").last).to_contain_text(order["order"]["title"])
    assert site.sent("send")[-1]["text"] == order["text"]
    assert await serious_faults(chat.page) == []


async def test_the_button_leads_through_the_queue_to_an_agent_and_a_rating(site):
    agent = await site.server.agent(display_name="小林")
    chat = await site.chat()
    await chat.person_button.click()
    await expect(chat.status).to_contain_text(re.compile(r"排队中，您是第 \d+ 位"))
    await agent.about("claim", site.customer)
    await agent.about("open", site.customer)
    await expect(chat.status).to_have_text("小林 正在为您服务")
    await chat.composer.fill("我想")
    await agent.gets("typing", on=True)
    await agent.about("typing", site.customer, on=True)
    await expect(chat.typing).to_have_text("小林正在输入")
    await agent.say(site.customer, "已经帮您处理好了")
    await expect(chat.typing).to_be_hidden()

    await agent.about("close", site.customer)
    await chat.root.get_by_role("radio", name="满意", exact=True).check()
    await chat.root.get_by_role("textbox", name="还有什么").fill("很快")
    assert await serious_faults(chat.page) == []
    await chat.button("提交评价").click()
    await expect(chat.log.locator(".rating")).to_contain_text("感谢")
    assert (await agent.about("open", site.customer))["rating"] == 4
    await chat.page.reload()
    await expect(chat.root.get_by_role("radio", name="满意", exact=True)).to_be_checked()


async def test_with_nobody_there_the_customer_goes_back_to_the_bot(site):
    chat = await site.chat()
    await chat.person_button.click()
    await chat.button("返回智能助手").click()
    await expect(chat.person_button).to_be_enabled()
    await expect(chat.typing).to_be_hidden()


@pytest.mark.parametrize(
    ("lang", "color", "device"),
    [("zh", "#ff6a00", {"color_scheme": "light"}), ("en", "#101a50", {"color_scheme": "dark", **PHONE})],
    ids=["zh light desktop", "en dark phone"],
)
async def test_axe_finds_no_serious_fault_closed_empty_busy_or_offline(site, new_page, lang, color, device):
    chat = await site.visit(await new_page(**device), lang=lang, attributes=f'data-color="{color}"')
    await expect(chat.launcher).to_be_visible()
    faults = await serious_faults(chat.page)
    customer_id, order_id = new_buyer(site.server)
    await chat.page.evaluate("jwt => Kefu.identify(jwt)", identity(customer_id))
    await chat.open()
    faults += await serious_faults(chat.page)
    await chat.say("运费怎么算")
    await chat.sees(kind="answer")
    await chat.say(f"我要退款，订单号{order_id}")
    await (await chat.sees(kind="choices")).get_by_role("button").first.click()
    await expect(chat.log.locator(".ticket")).to_contain_text(order_id)
    await chat.person_button.click()
    await chat.sees(kind="offer")
    await site.proxy.cut()
    await expect(chat.connection).not_to_be_empty()
    await chat.type("在吗")
    assert faults + await serious_faults(chat.page) == []
