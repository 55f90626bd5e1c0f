"""An agent takes a closed conversation up again."""

QUESTION = "运费怎么算"


async def closed_and_rated(server):
    agent, customer = await server.agent(), await server.customer()
    await customer.ask("订单号555500001111，请帮我接人工客服")
    await agent.about("claim", customer)
    handed_off = await agent.about("open", customer)
    await agent.about("close", customer)
    await customer.call("rate", seq=(await customer.sees(kind="rating"))["seq"], score=4)
    return agent, customer, handed_off


async def test_the_summary_stays_and_closing_again_asks_for_no_second_rating(server):
    agent, customer, before = await closed_and_rated(server)
    await agent.about("claim", customer)
    after = await agent.about("open", customer)
    assert after["summary"] == before["summary"]
    assert after["conversation"]["reason"] == before["conversation"]["reason"]
    await agent.say(customer, "补充一句")
    await agent.about("close", customer)
    # Its answer comes after whatever the close led to.
    await customer.ask(QUESTION)
    assert len(customer.got("message", kind="rating")) == 1


async def test_a_new_visit_has_neither_the_old_summary_nor_its_rating(server):
    agent, customer, _ = await closed_and_rated(server)
    await customer.ask(QUESTION)
    await agent.about("claim", customer)
    assert "summary" not in await agent.about("open", customer)
    await agent.about("close", customer)
    await customer.ask(QUESTION)
    assert len(customer.got("message", kind="rating")) == 2
