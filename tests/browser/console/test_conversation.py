import re
import uuid

from playwright.async_api import expect

from tests.browser.console.scenes import asking_for_refund
from tests.support.clients import until
from tests.support.server import identity

MARKUP = "<img src=x onerror=alert(1)><b>粗</b>"
LONG_ID = "0092233720368547758"


def heard(customer):
    return [message["text"] for message in customer.messages if message["role"] == "agent"]


async def test_a_note_stays_private_and_its_draft_never_becomes_a_reply(console, served):
    await console.page.get_by_role("radio", name="备注").check()
    await console.composer.fill("这位顾客上周投诉过")
    await console.page.get_by_role("radio", name="回复").check()
    await expect(console.composer).to_have_value("")
    await console.page.keyboard.press("Alt+p")
    await expect(console.composer).to_have_value("这位顾客上周投诉过")
    await console.composer.press("Enter")
    await console.sees("上周投诉过", "note")
    await console.say("您好")
    await served.settled()
    assert heard(served) == ["您好"]


async def test_typing_shows_both_ways_but_not_for_a_note(console, served):
    await served.call("typing", on=True)
    await expect(console.log).to_contain_text("正在输入")
    await served.send("请问")
    await expect(console.log).not_to_contain_text("正在输入")
    served.events.clear()
    await console.say("私下记一笔", note=True)
    await served.settled()
    assert served.got("typing", on=True) == []
    await console.say("请讲")
    await until(lambda: [event["on"] for event in served.got("typing")][-1:] == [False])
    assert served.got("typing", on=True)


async def test_enter_that_confirms_a_candidate_sends_nothing(console, served):
    await console.composer.fill("ni hao")
    for chrome_or_safari in ({"isComposing": True}, {"keyCode": 229}):
        await console.composer.dispatch_event("keydown", {"key": "Enter"} | chrome_or_safari)
    await console.composer.press("Shift+Enter")
    await expect(console.composer).to_have_value("ni hao\n")


async def test_a_draft_survives_a_reload_and_is_marked_in_the_list(console, served):
    await console.composer.fill("写了一半")
    await console.page.reload()
    await expect(console.composer).to_have_value("写了一半")
    await console.tab("mine").click()
    await expect(console.row(served.session_id)).to_contain_text("草稿")


async def test_a_slash_finds_a_canned_reply_and_a_mistyped_one_is_not_sent(console, desk, served):
    colleague, shortcut = await desk.agent(), uuid.uuid4().hex[:6]
    for ending, text in (("a", "请稍等，我查一下。"), ("b", "感谢您的耐心等待。")):
        await colleague.http("POST", "/canned", json={"shortcut": shortcut + ending, "text": text})
    await console.composer.fill(f"/{shortcut}")
    await expect(console.page.get_by_role("option")).to_have_count(2)
    await console.composer.press("ArrowDown")
    await console.composer.press("Enter")
    await expect(console.composer).to_have_value("感谢您的耐心等待。")
    await console.composer.fill("您好\n、我查一下")
    await console.page.get_by_role("option").first.click()
    await expect(console.composer).to_have_value("您好\n请稍等，我查一下。")
    await console.type("/没有这条")
    await expect(console.composer).to_have_value("/没有这条")
    await console.composer.press("Escape")
    await console.composer.press("Enter")
    await served.sees("/没有这条")
    assert heard(served) == ["/没有这条"]


async def test_the_faqs_answer_to_the_last_message_goes_into_the_draft_with_one_click(console, served, waiting):
    await served.send("你们发哪家快递")
    await console.button("用什么快递").click()
    await expect(console.composer).to_be_focused()
    assert "云雀速运" in await console.composer.input_value()
    assert heard(served) == []
    english = await waiting("How long does a refund take?", locale="en")
    await console.open(english.session_id)
    await console.claim()
    best = console.page.locator(".suggestions button").first
    await best.click()
    assert (await best.inner_text() + await console.composer.input_value()).isascii()


async def test_a_refused_reply_says_why_and_can_be_edited(console, served):
    await console.type("长" * 5000)
    await expect(console.log.get_by_role("alert")).to_contain_text("消息太长")
    await console.button("重新编辑").click()
    await expect(console.composer).to_have_value("长" * 5000)
    await expect(console.log.get_by_role("alert")).to_have_count(0)


async def test_a_refused_reply_stays_where_it_was_written_until_it_is_discarded(console, served):
    await console.type("长" * 5000)
    await expect(console.log.get_by_role("alert")).to_be_visible()
    await console.say("短一点")
    await served.send("are you there")
    await console.page.reload()
    await expect(console.log.locator(".message")).to_contain_text(["在吗", "长长", "短一点", "are you there"])
    # With no language model, nothing offers its help.
    await expect(console.page.get_by_role("button", name=re.compile("起草|翻译|总结"))).to_have_count(0)
    await console.button("丢弃").click()
    await console.page.reload()
    await console.sees("短一点")
    await expect(console.log.locator(".unsent")).to_have_count(0)


async def test_a_transfer_reaches_a_colleague_with_its_note_and_then_a_team(console, new_console, served):
    colleague = await new_console(display_name="转接对象")
    await console.button("转接").click()
    await console.dialog.get_by_label("转给").select_option(label="转接对象 · 在线 · 接待 0")
    await console.dialog.get_by_label("交接备注").fill("他要开专票")
    await console.submit()
    await colleague.tab("mine").click()
    await colleague.row(served.session_id).click()
    await colleague.sees("他要开专票", "note")
    await colleague.button("转接").click()
    await colleague.dialog.get_by_label("转给").select_option(label="专家组")
    await colleague.submit()
    await expect(console.row(served.session_id)).to_contain_text("转接 · 专家组")


async def test_a_review_is_asked_about_escalated_and_rejected(console, desk):
    customer = await asking_for_refund(desk)
    await console.tab("reviews").click()
    await console.row(customer.session_id).click()
    await console.decide("request_info", "请说明哪里有问题")
    await customer.sees("请说明哪里有问题")
    await expect(console.details.locator(".ticket")).to_contain_text("待客户补充")
    await customer.send("杯口有一道裂纹")
    await console.decide("escalate")
    await expect(console.row(customer.session_id)).to_contain_text("专家组")
    await console.decide("reject", "已超过售后期限")
    await customer.sees("已超过售后期限")
    await expect(console.details.locator(".ticket")).to_contain_text("已驳回")
    await expect(console.reviews).to_have_count(0)


async def test_a_decision_never_lands_on_a_review_that_changed_while_the_dialog_was_open(console, desk):
    customer, colleague = await asking_for_refund(desk), await desk.agent()
    await console.open(customer.session_id, "reviews")
    await console.button("通过").click()
    await colleague.decide(await colleague.review_of(customer), "escalate")
    await expect(console.row(customer.session_id)).to_contain_text("专家组")
    await console.button("通过", console.dialog).click()
    await expect(console.dialog.get_by_role("alert")).to_contain_text("已被处理或有变更")
    assert (await colleague.review_of(customer))["team"] == "experts"


async def test_an_approval_above_the_limit_is_announced_and_goes_up_a_tier(new_console, desk):
    console, customer = await new_console(approval_limit=50), await asking_for_refund(desk)
    await console.open(customer.session_id, "reviews")
    await console.button("通过").click()
    await expect(console.dialog).to_contain_text("超过你的审批额度")
    await console.submit()
    await expect(console.toasts).to_contain_text("已转上一级")


async def test_an_order_shows_its_tracking_and_warns_when_it_may_be_someone_elses(console, desk, waiting):
    owner, stranger = await asking_for_refund(desk), await waiting()
    order = console.details.locator(".order")
    await console.open(owner.session_id)
    await expect(order).to_contain_text("¥96.00")
    await expect(order).to_contain_text("还没有开发票")
    await order.locator("summary").click()
    await expect(order.get_by_role("listitem")).to_have_count(5)
    await expect(order).not_to_contain_text("尚未核实")
    await console.open(stranger.session_id)
    await console.claim()
    await expect(order).to_have_count(0)
    await stranger.send(f"帮我查下{owner.order_id[:6]}-{owner.order_id[6:]}到哪了")
    await expect(order).to_contain_text("尚未核实")


async def test_a_returning_customers_latest_order_and_earlier_ticket_stand_beside_a_new_conversation(
    console, desk, waiting
):
    before, colleague = await asking_for_refund(desk), await desk.agent()
    await colleague.decide(await colleague.review_of(before), "reject")
    await before.sees("未通过")
    await colleague.about("close", before)
    again = await waiting(identity=identity(before.customer_id))
    assert again.session_id != before.session_id
    await console.open(again.session_id)
    await expect(console.row(again.session_id)).to_contain_text("还没有发言")
    await expect(console.details.locator(".order")).to_contain_text(before.order_id)
    await expect(console.details.locator(".ticket")).to_contain_text("已驳回")


async def test_markup_and_long_ids_stay_text_everywhere(new_console, desk):
    console = await new_console(display_name=MARKUP)
    customer = await desk.customer(identity=identity(LONG_ID, name=MARKUP))
    await customer.call("context", url="javascript:alert(1)", title=MARKUP, fields={MARKUP: MARKUP})
    await customer.ask(f"转人工 {MARKUP} 订单号{LONG_ID}")
    await expect(console.row(customer.session_id)).to_contain_text(MARKUP)
    await console.open(customer.session_id)
    await console.claim()
    await console.say(f"{MARKUP} [点我](https://evil.example)")
    await expect(console.details.locator(".summary")).to_contain_text(MARKUP)
    await expect(console.details.locator(".summary dd")).to_have_text([LONG_ID])
    await expect(console.page.locator("img, b b, :is(.bubble, dd, dt, strong, h2) b")).to_have_count(0)
    await expect(console.page.locator("a:not([href^='#'])")).to_have_count(0)
