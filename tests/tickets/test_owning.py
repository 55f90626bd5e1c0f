"""A ticket's assignee, team, snooze, comments and close, and work that nobody serves."""

import time

from tests.support.clients import Client, refusal, until
from tests.support.receiver import Receiver
from tests.support.shop_desk import change, decide, once, start, timeline


def internal(agent, **fields):
    return agent.http("POST", "/tickets", json={"title": "联系快递核实"} | fields)


async def test_a_lost_parcels_ticket_outlives_its_chat_until_somebody_closes_it(desk):
    agent, customer = await desk.server.agent(), await desk.buyer()
    await customer.ask(f"订单{customer.order}显示签收了，但是我没收到")
    (ticket,) = (await agent.about("open", customer))["tickets"]
    await agent.about("claim", customer)
    await agent.about("close", customer)
    await customer.sees(kind="rating")
    await once(agent, ticket, status="with_person", assignee_id=agent.id, closed_at=None)
    assert (await customer.ask(ticket["reference"]))[0]["ticket"]["status"] == "with_person"

    closed = await change(agent, ticket, open=False, message="包裹已在驿站找到")
    assert closed["status"] == "closed"
    assert ticket["reference"] in (await customer.sees("包裹已在驿站找到", kind="ticket"))["text"]
    assert (await customer.ask(ticket["reference"]))[0]["ticket"]["status"] == "closed"
    assert "closed_at" not in await change(agent, ticket, open=True)


async def test_a_ticket_that_is_owed_a_decision_cannot_be_closed_and_reopening_runs_nothing_again(desk):
    agent, customer = await desk.server.agent(), await desk.buyer()
    ticket = (await start(agent, customer))["ticket"]
    assert await refusal(change(agent, ticket, open=False)) == "in_progress"
    assert await refusal(agent.http("DELETE", f"/tickets/{ticket['ticket_id']}")) == "forbidden"
    await decide(agent, ticket)
    await once(agent, ticket, status="done")
    assert (await change(agent, ticket, open=True))["status"] == "with_person"
    assert await refusal(decide(agent, ticket)) == "stale_review"
    assert (await change(agent, ticket, open=False))["result"] == "done"
    assert len(desk.asked(customer.order)) == 1


async def test_an_internal_ticket_and_its_comments_never_reach_the_customer(desk):
    admin, customer = await desk.server.agent(role="admin"), await desk.buyer()
    ticket = await internal(admin, session_id=customer.session_id, order_id=customer.order, title="疑似恶意退款")
    for _ in range(2):
        await admin.http("POST", f"/tickets/{ticket['ticket_id']}/comments", json={"client_id": "1", "text": "先别退"})
    assert [event.get("comment") for event in await timeline(admin, ticket)] == [None, "先别退"]
    await customer.ask(f"工单{ticket['reference']}处理得怎么样了")
    assert not [message for message in customer.messages if message.get("ticket") or "恶意" in message["text"]]
    assert await refusal(change(admin, ticket, message="您好")) == "invalid"
    await admin.http("DELETE", f"/conversations/{customer.session_id}")
    assert await refusal(once(admin, ticket)) == "not_found"


async def test_a_key_opens_and_edits_a_ticket_and_webhooks_follow_it(server):
    admin, system = await server.agent(role="admin"), Client(server.url)
    system.token = (await admin.http("POST", "/keys", json={"name": "erp"}))["key"]
    async with Receiver() as receiver:
        events = ["ticket.created", "ticket.updated", "ticket.commented"]
        hook = await admin.http("POST", "/webhooks", json={"url": receiver.url, "events": events})
        ticket, again = [await internal(system, client_id="erp-1", tags=["仓库"]) for _ in range(2)]
        assert again == ticket
        changed = await change(system, ticket, revision=1, title="盘点", due_at=4e9, add_tags=["加急"])
        assert (changed["title"], changed["tags"]) == ("盘点", ["仓库", "加急"])
        assert await refusal(change(system, ticket, revision=1, priority=1)) == "conflict"
        await system.http("POST", f"/tickets/{ticket['ticket_id']}/comments", json={"text": "少两箱"})
        await receiver.gets("ticket.created", ticket_id=ticket["ticket_id"], internal=True)
        await receiver.gets("ticket.updated", title="盘点", due_at=4e9)
        await receiver.gets("ticket.commented", text="少两箱", author="key:erp")
        await admin.http("DELETE", f"/webhooks/{hook['id']}")
    await admin.http("DELETE", f"/tickets/{ticket['ticket_id']}")
    assert await refusal(timeline(admin, ticket)) == "not_found"


async def test_a_snooze_ends_in_a_reminder_that_waits_to_be_dismissed(server):
    agent = await server.agent()
    ticket = await internal(agent)
    assert await refusal(change(agent, ticket, snoozed_until=time.time() - 1)) == "in_the_past"
    await change(agent, ticket, snoozed_until=time.time() + 0.8)
    reminder = await agent.gets("reminder", ticket_id=ticket["ticket_id"])
    assert (await agent.call("sync"))["reminders"] == [reminder]
    await agent.http("DELETE", f"/tickets/{ticket['ticket_id']}/reminder")
    assert (await agent.call("sync"))["reminders"] == []


async def test_a_snoozed_ticket_wakes_when_its_customer_answers(desk):
    agent, customer = await desk.server.agent(), await desk.buyer()
    ticket = (await start(agent, customer))["ticket"]
    await decide(agent, ticket, "request_info", note="裂纹在哪里？")
    await customer.sees("裂纹在哪里")
    await change(agent, ticket, snoozed_until=time.time() + 3600)
    await customer.ask("在杯底")
    await once(agent, ticket, snoozed_until=None, reminded=True)


async def test_a_bulk_change_does_what_it_may_and_names_the_rest(server):
    agent, expert = await server.agent(teams=["frontline"]), await server.agent(teams=["experts"])
    own, theirs = [(await internal(agent, team=team))["ticket_id"] for team in ("frontline", "management")]
    body = {"ticket_ids": [own, theirs, "gone"], "assignee_id": expert.id, "add_tags": ["双十一"]}
    result = await agent.http("PATCH", "/tickets", json=body)
    assert result["changed"] == [own]
    assert {key: why["code"] for key, why in result["refused"].items()} == {theirs: "wrong_team", "gone": "not_found"}
    await once(agent, {"ticket_id": own}, team="experts", assignee_id=expert.id, tags=["双十一"], may_change=False)
    assert "assignee_id" not in await change(expert, {"ticket_id": own}, team="frontline")


async def test_views_are_ones_own_unless_a_supervisor_shares_them(server):
    agent, lead = await server.agent(), await server.agent(role="supervisor")
    view = {"name": "逾期", "filter": {"overdue": True}}
    assert await refusal(agent.http("POST", "/ticket-views", json=view | {"shared": True})) == "forbidden"
    own = await agent.http("POST", "/ticket-views", json=view)
    shared = await lead.http("POST", "/ticket-views", json=view | {"shared": True})
    for who, sees in [(agent, [own, shared]), (lead, [shared])]:
        assert {one["id"] for one in (await who.http("GET", "/ticket-views"))["items"]} == {one["id"] for one in sees}
    assert await refusal(agent.http("DELETE", f"/ticket-views/{shared['id']}")) == "not_found"


async def test_work_that_nobody_serves_is_everybodys(start_server):
    server = await start_server(settings="[timing]\nsweep_s = 0.2")
    admin, agent = await server.agent(role="admin", teams=["frontline"]), await server.agent(teams=["frontline"])
    expert, customer = await server.agent(teams=["experts"]), await server.customer()
    assert await refusal(admin.http("DELETE", "/teams/management")) == "team_in_flow"

    await customer.ask("请把订单555500001616的钱退给我")
    await agent.decide(await agent.review_of(customer), "escalate")
    await expert.decide(await expert.review_of(customer), "escalate")
    review = await admin.gets("review", team="management")
    assert await agent.review_of(customer) == review
    await agent.decide(review, "approve", "可以退")
    await customer.sees("可以退")

    await agent.about("claim", customer)
    await agent.about("transfer", customer, team="experts")
    assert await refusal(agent.about("claim", customer)) == "wrong_team"
    await expert.about("claim", customer)
    ticket = await internal(expert, assignee_id=expert.id)
    await admin.http("PATCH", f"/staff/{expert.id}", json={"disabled": True})
    await until(lambda: agent.got("handoff", reason="agent_left", team="experts"))
    await agent.about("claim", customer)
    await once(agent, ticket, assignee_id=None, may_change=True)

    await admin.http("POST", "/teams", json={"name": "仓库"})
    await change(agent, ticket, team="仓库")
    assert await refusal(admin.http("DELETE", "/teams/仓库")) == "in_use"
    await change(agent, ticket, open=False)
    await admin.http("DELETE", "/teams/仓库")
