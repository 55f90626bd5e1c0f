import asyncio

from tests.support.clients import Refused, refusal, until

ORDER = "0055500001111222333"
REFUND = f"请把订单{ORDER}的钱退给我"


async def test_a_paused_ticket_resumes_after_a_restart_and_a_doubled_answer_opens_one_ticket(start_server):
    server = await start_server()
    customer = await server.customer()
    assert (await customer.ask("这个茶壶我想申请退款"))[-1]["kind"] == "ask"
    await customer.send(ORDER, "answer")
    await server.crash_and_restart()

    await customer.connect()
    await customer.send(ORDER, "answer")
    await customer.sees(ORDER, kind="ticket")
    agent = await server.agent()
    (review,) = agent.got("snapshot")[0]["reviews"]
    assert ORDER in review["summary"]["entities"].values()
    await agent.decide(review, "approve", "今天内处理")
    await customer.sees("今天内处理", kind="ticket")
    assert len((await agent.about("open", customer))["tickets"]) == 1


async def test_a_decision_is_applied_once(server):
    first, second, customer = await server.agent(), await server.agent(), await server.customer()
    await customer.ask(REFUND)
    review = await first.gets("review", session_id=customer.session_id)
    results = await asyncio.gather(
        first.decide(review, "approve", "备注甲"), second.decide(review, "reject", "备注乙"), return_exceptions=True
    )
    assert [result.code for result in results if isinstance(result, Refused)] == ["stale_review"]
    await second.gets("review_closed", pause_id=review["pause_id"])
    await customer.sees("备注")
    await customer.settled()
    assert len([message for message in customer.messages if "备注" in message["text"]]) == 1


async def test_an_outcome_reaches_a_customer_who_is_with_a_person(server):
    agent, customer = await server.agent(), await server.customer()
    await customer.ask(REFUND)
    await agent.about("claim", customer)
    await agent.decide(await agent.review_of(customer), "reject", "不符合条件")
    assert (await customer.sees("不符合条件", kind="ticket"))["role"] == "system"


async def test_an_escalated_review_belongs_to_the_next_team(server):
    front, expert = await server.agent(teams=["frontline"]), await server.agent(teams=["experts"])
    customer = await server.customer()
    await customer.ask(REFUND)
    first = await front.review_of(customer)
    assert await refusal(front.decide(first, "request_info")) == "note_needed"
    await front.decide(first, "escalate")

    second = await expert.gets("review", session_id=customer.session_id)
    assert second["pause_id"] != first["pause_id"]
    assert await refusal(front.decide(second, "approve")) == "wrong_team"
    assert await refusal(expert.decide(first, "approve")) == "stale_review"


async def test_old_state_plus_events_equals_a_fresh_snapshot(server):
    watcher, agent = await server.agent(), await server.agent()
    customers = [await server.customer() for _ in range(4)]
    for customer in customers:
        await customer.ask(REFUND)
        await customer.press_button()
    await agent.decide(await agent.review_of(customers[0]), "approve")
    await agent.decide(await agent.review_of(customers[1]), "escalate")
    await agent.about("claim", customers[1])
    await agent.about("release", customers[2])
    await customers[3].send("还在吗")

    async def agree():
        snapshot = watcher.got("snapshot")[0]
        rows = {row["session_id"]: row for row in snapshot["conversations"]}
        reviews = {review["ticket_id"]: review for review in snapshot["reviews"]}
        for name, data in watcher.events:
            if name == "conversation":
                rows[data["session_id"]] = data
            elif name in ("review", "review_changed"):
                reviews[data["ticket_id"]] = data
            elif name == "review_closed":
                reviews.pop(data["ticket_id"], None)
        fresh = await watcher.call("sync")
        held = {key: row for key, row in rows.items() if row["status"] in ("queued", "agent")}
        return held == {row["session_id"]: row for row in fresh["conversations"]} and reviews == {
            review["ticket_id"]: review for review in fresh["reviews"]
        }

    assert await until(agree)
