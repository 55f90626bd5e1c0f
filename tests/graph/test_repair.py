"""Replies that lean on what came before, as customers type them."""

import pytest

from graph.interpret.details.revision import revised
from graph.state.inputs import CustomerMessage
from graph.values import Verdict
from tests.graph.stage import ORDER, OTHER_ORDER, choices, kinds, only_ticket, play, words

REFUND = f"给订单{ORDER}退款"


@pytest.mark.parametrize(
    "text", ["大概多久能处理好", "还要等多久", f"查一下{ORDER}", "有人在处理吗", "How long will it take?"]
)
async def test_asking_how_long_reports_the_open_ticket(talk, text):
    result = await play(talk, REFUND, text)
    assert kinds(result) == ["ticket"] and only_ticket(talk).reference in words(result) and not result.handoff


@pytest.mark.parametrize(
    ("question", "reply", "wanted"),
    [
        ("怎么退货", "那退吧", "return"),
        ("可以取消订单吗", "嗯 取消吧", "cancel"),
        ("How do I return an item?", "yes please", "return"),
    ],
)
async def test_an_offer_under_an_answer_is_taken_up_in_a_word(talk, question, reply, wanted):
    await play(talk, question, reply, ORDER)
    assert only_ticket(talk).request == wanted


async def test_acknowledging_an_answer_starts_nothing_and_neither_does_a_number(talk):
    for text in ("好的", "可以", "好的麻烦了谢谢"):
        assert kinds(await play(talk, "怎么退货", text)) == ["text"]
    assert choices(await play(talk, "怎么退货", ORDER))[0] == "帮我申请退货" and not talk.tickets


@pytest.mark.parametrize(
    "texts",
    [(REFUND, "我想改成换货"), (REFUND, "actually I'd rather exchange it"), ("我要退货", "不是退货 是换货", ORDER)],
)
async def test_preferring_another_remedy_changes_the_request_and_opens_no_second_ticket(talk, texts):
    await play(talk, *texts)
    assert (only_ticket(talk).request, only_ticket(talk).details["order"]) == ("exchange", ORDER)


async def test_taking_a_request_back_never_only_seems_to_work(talk):
    result = await play(talk, REFUND, f"{OTHER_ORDER}那单也给我退钱", "运费怎么算", "不退了")
    await talk.say(next(text for text in choices(result) if OTHER_ORDER in text))
    assert [ticket.outcome.status for ticket in talk.tickets.values()] == ["review", "cancelled"]
    await talk.decide(Verdict.APPROVE)
    assert (await talk.say("我不退了")).handoff.reason == "too_late"


@pytest.mark.parametrize(
    ("texts", "orders"),
    [
        ((f"哦不 是{OTHER_ORDER}",), [OTHER_ORDER]),
        ((OTHER_ORDER, "更正订单号"), [OTHER_ORDER]),
        ((OTHER_ORDER, "这一单也要办"), [ORDER, OTHER_ORDER]),
        ((OTHER_ORDER,), [ORDER]),
    ],
)
async def test_a_second_number_is_a_correction_or_another_order_as_the_customer_says(talk, texts, orders):
    await play(talk, REFUND, *texts)
    assert [ticket.findings.details["order"] for ticket in talk.tickets.values()] == orders


async def test_a_protest_at_a_rejection_reopens_it(talk):
    await talk.say(REFUND)
    await talk.decide(Verdict.REJECT, "超过期限")
    assert (await talk.say("凭什么")).handoff.reason == "not_solved"


async def test_what_was_said_before_and_after_the_request_reaches_the_reviewer(talk):
    await play(talk, "壶嘴是歪的", "我想换一个", ORDER, "换个白色的")
    ticket = only_ticket(talk)
    assert "壶嘴是歪的" in ticket.review.request and ticket.details["exchange_for"] == "白色的"


async def test_a_burst_that_leads_up_to_a_request_gets_only_its_question(talk):
    assert kinds(await talk.say("壶嘴是歪的", "我要退货")) == ["ask"]


async def test_an_address_comes_in_pieces_and_is_corrected_by_one(talk):
    await play(talk, f"订单{ORDER}帮我改地址", "成都市", "武侯区样例路12号 王先生收", "3栋502室", "不对，是13号")
    ticket = only_ticket(talk)
    assert ticket.details["address"] == "成都市武侯区样例路13号3栋502室" and ticket.details["recipient"] == "王先生"


@pytest.mark.parametrize(
    ("address", "text", "expected"),
    [
        ("样例路8号院3号楼502", "是5号楼", "样例路8号院5号楼502"),
        ("样例路8号2栋301", "不是2栋，是3栋401", "样例路8号3栋401"),
        ("样例街328", "3栋502室", "样例街328号3栋502室"),
        ("样例路8号2栋301", "写错了 是302", "样例路8号2栋302"),
        ("样例路8号2栋301", "1234", None),
        ("成都市样例路8号", "成都市", None),
        ("样例路8号", "我8号不在家", None),
    ],
)
def test_a_piece_of_an_address_replaces_its_like_or_is_added(address, text, expected):
    assert revised(address, text) == expected


@pytest.mark.parametrize(
    ("texts", "details"),
    [
        (("公司的", "样例科技有限公司"), {"invoice_title": "样例科技有限公司"}),
        (
            ("抬头样例科技有限公司 税号91330106MA0000000X",),
            {"invoice_title": "样例科技有限公司", "tax_id": "91330106MA0000000X"},
        ),
        (("发到 a@example.com", "个人"), {"invoice_title": "个人", "email": "a@example.com"}),
    ],
)
async def test_an_invoices_details_are_told_apart(talk, texts, details):
    await play(talk, f"订单{ORDER}帮我开发票", *texts)
    assert only_ticket(talk).details == {"order": ORDER} | details


async def test_an_order_given_with_another_request_goes_to_that_request(talk):
    await play(talk, "我要退款", f"取消订单{ORDER}")
    assert only_ticket(talk).request == "cancel"


async def test_an_order_with_an_address_needs_no_more_words(talk):
    await talk.say(f"{ORDER} 改到成都市武侯区样例路12号")
    assert only_ticket(talk).request == "change_address"


async def test_where_to_find_the_number_is_answered_from_the_faq_when_nothing_was_asked(talk):
    assert kinds(await talk.say("订单号在哪里看")) == ["answer"]


@pytest.mark.parametrize("text", ["快点啊", "为什么要订单号", "订单号我发过了啊"])
async def test_talk_about_the_question_gets_the_question_again(talk, text):
    assert kinds(await play(talk, "我要退款", text)) == ["ask"]
    await talk.say(ORDER)
    assert only_ticket(talk).request == "refund"


async def test_a_request_that_another_system_names_starts_directly_and_is_asked_what_it_lacks(talk):
    given = CustomerMessage(text="运费怎么算", request="change_address", details={"order": "007"})
    assert kinds(await talk.take(given)) == ["ask"]
    await talk.say("成都市武侯区样例路12号")
    ticket = only_ticket(talk)
    assert (ticket.request, ticket.details["order"], ticket.priority) == ("change_address", "007", 50)
    again = await talk.take(given.but(details=ticket.details))
    assert only_ticket(talk).reference in words(again)
