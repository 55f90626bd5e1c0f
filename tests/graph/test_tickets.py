"""Requests with no shop connected: asking, repair, review and follow-up."""

import random
import re

import pytest

from graph.interpret.slots import reference_in
from graph.rehearsal import NotNow
from graph.state.inputs import CustomerMessage, Decided, TimerFired
from graph.state.ticket import new_reference
from graph.values import Holder, Verdict
from tests.graph.stage import ORDER, OTHER_ORDER, choices, kinds, only_ticket, words

REFUND = "帮我退钱"
ADDRESS = "成都市武侯区样例路12号"
DAY = 24 * 3600


@pytest.fixture
async def refund(talk):
    """A conversation whose refund awaits review."""
    await talk.say(f"给订单{ORDER}退款")
    return talk


async def test_a_question_for_a_detail_says_where_to_find_it_and_opens_nothing_yet(talk):
    result = await talk.say(REFUND)
    assert kinds(result) == ["ask"] and "我的订单" in words(result) and not result.tickets
    result = await talk.say(f"单号{ORDER}哈")
    assert kinds(result) == ["ticket"] and result.replies[0].ticket.details == {"订单号": ORDER}
    assert only_ticket(talk).review.request.endswith(REFUND)


@pytest.mark.parametrize("number", ["9007199254740993123", "000731900245"])
async def test_an_id_keeps_every_digit(talk, number):
    assert number in words(await talk.say(f"给订单{number}退款"))
    assert only_ticket(talk).details == {"order": number}


async def test_two_fruitless_asks_fetch_a_person(talk):
    results = [await talk.say(text) for text in (REFUND, "想不起来", "没存")]
    assert [kinds(result) for result in results] == [["ask"], ["ask"], ["handoff"]]
    assert results[-1].handoff.reason == "no_details" and not talk.tickets


async def test_asking_for_a_moment_uses_up_no_ask(talk):
    for text in (REFUND, "稍等一下", "好的", "想不起来"):
        assert not (await talk.say(text)).handoff
    assert kinds(await talk.say(ORDER)) == ["ticket"]


async def test_side_questions_are_answered_with_one_reminder_and_the_request_goes_on(talk):
    await talk.say(REFUND)
    assert kinds(await talk.say("运费怎么算")) == ["answer", "ask"]
    assert kinds(await talk.say("用什么快递")) == ["answer"]
    assert kinds(await talk.say(ORDER)) == ["ticket"]


@pytest.mark.parametrize("text", ["那寄回商品的运费由谁出呢", "那寄回去的快递费算谁的"])
async def test_a_general_question_that_the_faq_answers_starts_no_request(talk, text):
    await talk.say(REFUND)
    assert kinds(await talk.say(text)) == ["answer", "ask"]


async def test_cancelling_at_the_prompt_leaves_nothing_behind(talk):
    await talk.say(REFUND)
    assert kinds(await talk.say("不用了，先留着吧")) == ["text"]
    assert not (await talk.say(ORDER)).tickets


async def test_a_phone_number_is_not_taken_for_the_order(talk):
    await talk.say(REFUND)
    assert kinds(await talk.say("13912345678"))[-1] == "ask"
    await talk.say(ORDER)
    assert only_ticket(talk).details == {"order": ORDER, "phone": "13912345678"}


async def test_a_bare_number_is_remembered_and_used_once(talk):
    assert not (await talk.say(ORDER)).tickets
    assert kinds(await talk.say(REFUND)) == ["ticket"]
    again = await talk.say(REFUND)
    assert kinds(again) == ["ask"] and choices(again) == [ORDER]


async def test_what_was_left_half_a_day_ago_is_forgotten(talk):
    await talk.say(REFUND)
    await talk.wait(DAY)
    assert not (await talk.say(ORDER)).tickets


async def test_a_burst_gets_no_question_that_it_has_answered(talk):
    assert kinds(await talk.say(REFUND, "杯子有裂纹", ORDER)) == ["ticket"]
    assert "裂纹" in only_ticket(talk).review.request


@pytest.mark.parametrize(
    "messages",
    [
        ("麻烦改下收货地址", ORDER, ADDRESS),
        ("麻烦改下收货地址", ADDRESS, ORDER),
        (f"收货地址帮我改成{ADDRESS}", ORDER),
        (f"订单{ORDER}的收货地址帮我改成{ADDRESS}",),
    ],
)
async def test_details_come_in_any_order(talk, messages):
    for text in messages:
        await talk.say(text)
    assert only_ticket(talk).details == {"order": ORDER, "address": ADDRESS}


async def test_a_number_inside_free_text_does_not_replace_the_order(talk):
    await talk.say(f"订单{ORDER}帮我开张发票")
    await talk.say("样例茶业有限公司 913301007654321098")
    assert only_ticket(talk).details == {
        "order": ORDER,
        "invoice_title": "样例茶业有限公司",
        "tax_id": "913301007654321098",
    }


async def test_two_requests_in_one_message_share_the_order_and_ask_one_thing_at_a_time(talk):
    assert kinds(await talk.say("帮我申请价保，另外帮我开发票")) == ["ask"]
    assert kinds(await talk.say(ORDER)) == ["ticket", "ask"]
    await talk.say("个人")
    assert [ticket.findings.request for ticket in talk.tickets.values()] == ["price_protection", "invoice"]


async def test_a_request_beside_a_complaint_is_not_dropped(talk):
    result = await talk.say(f"给订单{ORDER}退款，另外我要投诉你们的打包")
    assert kinds(result) == ["ticket", "handoff"] and "抱歉" in result.replies[1].text
    assert [ticket.outcome.status for ticket in result.tickets] == ["review", "with_person"]
    assert result.handoff.summary.entities["order"] == ORDER


@pytest.mark.parametrize(
    "messages", [(f"弄错了，是{OTHER_ORDER}",), (f"不是{ORDER}，是{OTHER_ORDER}",), ("单号写错了", OTHER_ORDER)]
)
async def test_a_correction_keeps_the_ticket_and_makes_a_new_pause(refund, messages):
    before = only_ticket(refund)
    for text in messages:
        await refund.say(text)
    after = only_ticket(refund)
    assert (after.reference, after.details["order"]) == (before.reference, OTHER_ORDER)
    stale = Decided(ticket_id=before.id, pause_id=before.pause_id, verdict="approve", note="", by="a")
    assert not (await refund.take(stale)).tickets


async def test_a_correction_after_the_decision_goes_to_a_person(refund):
    await refund.decide(Verdict.APPROVE)
    assert (await refund.say(f"弄错了，是{OTHER_ORDER}")).handoff.reason == "too_late"
    assert only_ticket(refund).details["order"] == ORDER


@pytest.mark.parametrize("text", [f"还有{OTHER_ORDER}", f"给订单{OTHER_ORDER}退款"])
async def test_another_order_is_another_ticket(refund, text):
    await refund.say(text)
    assert [ticket.findings.details["order"] for ticket in refund.tickets.values()] == [ORDER, OTHER_ORDER]


@pytest.mark.parametrize(
    "text", ["退款有进展了吗", "催一下", f"给订单{ORDER}退款", f"{ORDER}帮我退货", ORDER, "{reference}"]
)
async def test_chasing_reports_the_ticket_raises_it_and_opens_no_other(refund, text):
    before = only_ticket(refund)
    result = await refund.say(text.format(reference=before.reference.lower()))
    after = only_ticket(refund)
    assert kinds(result) == ["ticket"] and ORDER in words(result)
    assert (after.priority, after.pause_id) == (before.priority + 10, before.pause_id)


async def test_an_unknown_question_about_an_open_tickets_order_reports_the_ticket(refund):
    assert kinds(await refund.say(f"头一笔{ORDER}有眉目了吗")) == ["ticket"]
    assert "ticket" not in kinds(await refund.say("木星有多少颗卫星"))


async def test_chasing_a_decided_ticket_reports_the_decision_even_once_closed(refund):
    await refund.decide(Verdict.REJECT, "超过七天")
    await refund.wait(DAY)
    said = words(await refund.say("退款有进展了吗"))
    assert "未通过" in said and "超过七天" in said and only_ticket(refund).status == "closed"


async def test_a_ticket_is_withdrawn_only_once_the_customer_confirms(refund):
    offered = choices(await refund.say("算了，不退了"))
    assert only_ticket(refund).review
    await refund.say(offered[0])
    assert (only_ticket(refund).status, only_ticket(refund).live) == ("cancelled", False)


async def test_images_go_with_the_ticket_whenever_they_come(talk):
    for message in (CustomerMessage(text="", image_id="a"), CustomerMessage(text=f"给订单{ORDER}退款")):
        await talk.take(message)
    assert kinds(await talk.take(CustomerMessage(text="", image_id="b"))) == ["text"]
    assert only_ticket(talk).image_ids == ("a", "b")


async def test_an_approval_with_no_shop_never_claims_that_it_was_done(refund):
    result = await refund.decide(Verdict.APPROVE, "三天内到账 {text}")
    assert result.replies[0].text.endswith("已通过审核。\n三天内到账 {text}") and result.replies[0].lasting
    assert not result.effects and only_ticket(refund).status == "approved"


async def test_a_decision_is_applied_once(refund):
    ticket = only_ticket(refund)
    decision = Decided(ticket_id=ticket.id, pause_id=ticket.pause_id, verdict="approve", note="", by="a")
    assert kinds(await refund.take(decision, decision.but(verdict=Verdict.REJECT))) == ["ticket", "choices"]
    assert not (await refund.take(TimerFired(ticket_id=ticket.id, pause_id=ticket.pause_id))).tickets


async def test_an_unanswered_review_climbs_the_tiers_and_stops_at_the_top(refund):
    assert not (await refund.wait(DAY - 60)).tickets
    teams = []
    for _ in range(3):
        await refund.wait(DAY)
        teams.append(only_ticket(refund).team)
    assert teams == ["experts", "management", "management"]
    assert only_ticket(refund).review and only_ticket(refund).wake_at is None


async def test_a_reviewers_question_goes_to_the_customer_and_comes_back(refund):
    assert "哪里坏了" in words(await refund.decide(Verdict.REQUEST_INFO, "哪里坏了"))
    assert only_ticket(refund).review is None
    await refund.say("壶嘴缺了一块")
    assert "壶嘴缺了一块" in only_ticket(refund).review.tried[-1]


@pytest.mark.parametrize("then", [lambda talk: talk.wait(DAY), lambda talk: talk.press_button()])
async def test_a_reviewers_question_that_gets_no_answer_strands_no_ticket(refund, then):
    await refund.decide(Verdict.REQUEST_INFO, "哪里坏了")
    await then(refund)
    assert only_ticket(refund).review


async def test_an_outcome_reaches_a_customer_who_is_with_a_person_and_nothing_else_does(refund):
    await refund.press_button()
    assert [(r.kind, r.lasting) for r in (await refund.decide(Verdict.APPROVE)).replies] == [("ticket", True)]


async def test_solved_leads_to_a_rating(refund):
    result = await refund.say(choices(await refund.decide(Verdict.APPROVE))[0])
    assert kinds(result) == ["rating"] and result.trace.solved and not only_ticket(refund).live
    assert (await refund.say("5分")).rating == 5


async def test_not_solved_reopens_it_for_a_person(refund):
    await refund.decide(Verdict.APPROVE)
    assert (await refund.say("问题还没解决")).handoff.reason == "not_solved"
    assert only_ticket(refund).status == "with_person"
    await refund.release()
    assert only_ticket(refund).status == "with_person"


async def test_a_complaint_that_nobody_took_stays_open_for_review(talk):
    await talk.say("我要投诉你们")
    await talk.release("left_queue")
    assert "已补发" in words(await talk.decide(Verdict.APPROVE, "已补发"))


def test_a_reference_is_found_again_and_holds_no_number():
    for reference in (new_reference() for _ in range(200)):
        assert reference_in(f"工单{reference.lower()}呢") == reference and not re.search(r"\d\d", reference)


async def test_whatever_the_order_of_events_each_message_gets_a_reply_and_nothing_fails(stage):
    said = [
        *("不退了", "还是换货吧", "那退吧", "还要等多久", "不对", "3栋502室", "这一单也要办", "更正订单号"),
        REFUND,
        ORDER,
        OTHER_ORDER,
        f"弄错了，是{OTHER_ORDER}",
        "麻烦改下收货地址",
        ADDRESS,
        "运费怎么算",
        "是的",
        "不是",
    ]
    said += [
        "算了",
        "想不起来",
        "退款有进展了吗",
        "催一下",
        "好的",
        "没解决",
        "已解决",
        "1",
        "？",
        "{x}",
        "我要投诉你们",
        "撤销申请",
    ]
    chance = random.Random(4)
    for _ in range(60):
        talk = stage.talk()
        for _ in range(25):
            move, spoke = chance.random(), False
            try:
                if talk.holder is Holder.QUEUED and move < 0.7:
                    result = await talk.release(chance.choice(["released", "closed", "left_queue"]))
                elif move < 0.7:
                    result, spoke = await talk.say(*chance.sample(said, chance.choice([1, 1, 1, 3]))), True
                else:
                    result = await (talk.decide(chance.choice(list(Verdict))) if move < 0.95 else talk.wait(DAY))
            except NotNow:
                continue
            assert "flow_failed" not in result.trace.flags, result.trace
            assert result.replies or not spoke
            assert kinds(result).count("handoff") <= 1
            for ticket in (ticket.outline() for ticket in talk.tickets.values()):
                assert ticket.live or ticket.status in ("closed", "cancelled", "approved", "rejected", "with_person")
