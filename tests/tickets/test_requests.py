"""Requests that an agent makes for a customer, and what reviewers can do with an amount."""

import asyncio

import pytest

from tests.shop.running import PAID, SHIPPED
from tests.support.clients import Refused, refusal
from tests.support.shop_desk import change, decide, once, start, timeline


async def test_an_agents_refund_is_reviewed_approved_in_part_and_paid_once(desk):
    agent, customer = await desk.server.agent(approval_limit=100), await desk.buyer()
    await agent.about("claim", customer)
    results = await asyncio.gather(*(start(agent, customer, client_id="one") for _ in range(3)))
    ticket = results[0]["ticket"]
    assert {result["ticket"]["ticket_id"] for result in results} == {ticket["ticket_id"]}
    assert (ticket["status"], ticket["amount"], ticket["assignee_id"]) == ("review", "300.00", agent.id)
    await customer.sees(ticket["reference"], kind="ticket")

    for amount in ("0", "300.01"):
        assert await refusal(decide(agent, ticket, amount=amount)) == "bad_amount"
    assert await decide(agent, ticket, amount="80.5", note="补偿一只杯子") == {"decision": "approve"}
    done = await once(agent, ticket, status="done")
    assert (done["amount"], done["asked_amount"]) == ("80.5", "300.00")
    (action,) = desk.asked(customer.order)
    assert (action["amount"], action["note"], action["approved_by"]) == ("80.5", "补偿一只杯子", agent.name)
    assert action["details"]["reason"] == "杯子有裂纹"
    assert desk.ledger.order(customer.order).refunded == 80.5
    await customer.sees("¥80.50", kind="ticket")
    assert not [message for message in customer.messages if message["kind"] in ("ask", "choices")]
    assert [event.get("author") for event in await timeline(agent, ticket)][:2] == [agent.name] * 2


async def test_an_amount_that_the_customer_named_does_not_reach_the_shop_once_less_is_approved(desk):
    agent, customer = await desk.server.agent(), await desk.buyer()
    ticket = (await start(agent, customer, amount="200"))["ticket"]
    await decide(agent, ticket, amount="50")
    await once(agent, ticket, status="done")
    assert [(action["amount"], action["details"]["amount"]) for action in desk.asked(customer.order)] == [("50", "50")]
    found = await agent.http("GET", "/tickets", params={"q": f"访客 {customer.session_id[-4:].upper()} 退款"})
    assert ticket["ticket_id"] in [one["ticket_id"] for one in found["items"]]


async def test_a_cancellation_that_is_approved_in_part_pays_no_more(desk):
    agent, customer = await desk.server.agent(), await desk.buyer(like=PAID)
    ticket = (await start(agent, customer, "cancel"))["ticket"]
    await decide(agent, ticket, amount="250")
    await once(agent, ticket, status="done")
    assert desk.ledger.order(customer.order).refunded == 250


async def test_what_fails_the_flows_checks_is_told_to_the_agent_alone(desk):
    agent, customer = await desk.server.agent(), await desk.buyer(like=SHIPPED)
    await agent.about("claim", customer)
    await customer.sees("已接入")
    for request, details, why in [
        ("cancel", {}, customer.order),
        ("refund", {"order": (theirs := desk.order("somebody else"))}, theirs),
        ("repair", {}, "还需要填写"),
    ]:
        with pytest.raises(Refused, match=f"request_refused.*{why}"):
            await start(agent, customer, request, **details)
    desk.down = True
    with pytest.raises(Refused, match=r"request_refused.*shop\.order"):
        await start(agent, customer)
    assert await refusal(start(agent, customer, amount="很多")) == "bad_detail"
    assert await refusal(start(agent, customer, "gift")) == "invalid"
    assert await refusal(start(await desk.server.agent(), customer)) == "not_yours"
    await customer.settled()
    assert len(customer.messages) == 1
    assert not (await agent.about("open", customer))["tickets"]


async def test_a_guests_order_needs_its_proof_from_an_agent_too(desk):
    agent, guest = await desk.server.agent(), await desk.server.customer()
    guest.order = desk.order(None)
    for proof, why in [("", "后四位"), ("9999", "不匹配")]:
        with pytest.raises(Refused, match=why):
            await start(agent, guest, proof=proof)
    ticket = (await start(agent, guest, proof=desk.ledger.order(guest.order).phone[-4:]))["ticket"]
    assert ticket["details"] == {"order": guest.order}


async def test_a_request_with_no_approval_is_carried_out_and_a_look_up_is_told(desk):
    agent, customer = await desk.server.agent(), await desk.buyer(like=SHIPPED)
    await agent.about("claim", customer)
    await once(agent, (await start(agent, customer, "reschedule", time="周六上午"))["ticket"], status="done")
    assert [action["details"]["time"] for action in desk.asked(customer.order)] == ["周六上午"]
    result = await start(agent, customer, "track")
    assert "ticket" not in result
    await customer.sees(result["told"], kind="answer")


async def test_an_open_request_is_not_doubled_and_a_declined_one_can_be_taken_up_again(desk):
    agent, customer = await desk.server.agent(), await desk.buyer()
    first = (await start(agent, customer))["ticket"]
    with pytest.raises(Refused, match=first["reference"]):
        await start(agent, customer)
    assert (await once(agent, first))["revision"] == first["revision"]
    await decide(agent, first, "reject")
    await once(agent, first, status="rejected")
    second = await once(agent, (await start(agent, customer))["ticket"])
    assert second["review"]["same_order"] == []


async def test_a_second_refund_on_one_order_warns_both_reviews_whatever_the_conversation(desk):
    agent, order = await desk.server.agent(), desk.order(None)
    guests, proof = [await desk.server.customer() for _ in range(2)], desk.ledger.order(order).phone[-4:]
    first = (await start(agent, guests[0], "refund", order=order, proof=proof))["ticket"]
    second = (await start(agent, guests[1], "return", order=order, proof=proof))["ticket"]
    for event, one, other in [("review", second, first), ("review_changed", first, second)]:
        review = await agent.gets(event, ticket_id=one["ticket_id"])
        assert [earlier["reference"] for earlier in review["same_order"]] == [other["reference"]]
    await decide(agent, first, amount="20")
    await once(agent, first, status="done")
    (earlier,) = (await agent.review_of(guests[1]))["same_order"]
    assert (earlier["result"], earlier["amount"]) == ("done", "20")


async def test_an_escalations_message_reaches_the_customer_at_every_tier(desk):
    agent, customer = await desk.server.agent(), await desk.buyer()
    ticket = (await start(agent, customer))["ticket"]
    for note in ("已转专家", "已转主管", "仍在核实"):
        await decide(agent, await once(agent, ticket), "escalate", note=note)
        await customer.sees(note, kind="ticket")


@pytest.mark.parametrize(("amount", "told"), [("200", True), ("150", False)])
async def test_a_message_above_the_limit_waits_until_that_amount_is_approved(desk, amount, told):
    junior, senior = await desk.server.agent(approval_limit=100), await desk.server.agent(teams=["experts"])
    customer = await desk.buyer()
    ticket = (await start(junior, customer))["ticket"]
    assert await decide(junior, ticket, amount="200", note="退您两百") == {"decision": "escalate"}
    ticket = await once(senior, ticket, team="experts", assignee_id=None, amount="300.00")
    assert ticket["review"]["proposal"] == {"by": junior.name, "amount": "200", "note": "退您两百"}
    await customer.settled()
    assert "退您两百" not in str(customer.messages)
    await decide(senior, ticket, amount=amount)
    await once(senior, ticket, status="done")
    await customer.settled()
    assert ("退您两百" in str(customer.messages)) is told


async def test_a_transferred_customers_refund_goes_with_them(desk):
    front, expert = await desk.server.agent(teams=["frontline"]), await desk.server.agent(teams=["experts"])
    boss, customer = await desk.server.agent(teams=["management"]), await desk.buyer()
    asked = await customer.ask(f"请把订单{customer.order}的钱退给我")
    await customer.ask(asked[-1]["choices"][0]["text"])
    review = await front.review_of(customer)
    await front.about("claim", customer)
    await front.about("transfer", customer, team="experts")
    await front.gets("review_closed", ticket_id=review["ticket_id"])
    await expert.gets("review", ticket_id=review["ticket_id"], team="experts")
    await expert.about("claim", customer)
    await expert.about("transfer", customer, agent_id=boss.id)
    await boss.decide(await boss.gets("review", ticket_id=review["ticket_id"], assignee_id=boss.id), "approve")
    await once(boss, review, status="done")


async def test_a_transfer_does_not_pull_a_ticket_down_from_a_higher_team(desk):
    first, second = [await desk.server.agent(teams=["frontline"]) for _ in range(2)]
    customer = await desk.buyer()
    await first.about("claim", customer)
    ticket = (await start(first, customer))["ticket"]
    await decide(first, ticket, "escalate")
    ticket = await once(first, ticket, team="experts")
    await first.about("transfer", customer, agent_id=second.id)
    assert await refusal(decide(second, ticket)) == "wrong_team"
    assert await refusal(change(second, ticket, assignee_id=second.id)) == "wrong_team"
