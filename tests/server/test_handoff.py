import asyncio
import uuid

from tests.support.clients import Refused, refusal, until
from tests.support.provider import UNCLEAR, SlowProvider

QUESTION = "运费怎么算"


def said_by(customer, role):
    return [message["text"] for message in customer.messages if message["role"] == role]


async def test_a_person_takes_over_with_a_summary_and_gives_the_customer_back(server):
    agent, customer = await server.agent(display_name="晚班客服"), await server.customer()
    await customer.ask(QUESTION)
    await customer.ask("订单号555500001111，请帮我接人工客服")
    summary = (await agent.gets("handoff", session_id=customer.session_id))["summary"]
    assert "555500001111" in summary["entities"].values()
    assert QUESTION in str(summary)
    assert summary["suggested_action"]

    spoken = len(said_by(customer, "bot"))
    await customer.send(QUESTION)
    await agent.about("claim", customer)
    await agent.about("claim", customer)
    assert (await customer.gets("status", status="agent"))["agent_name"] == "晚班客服"
    await agent.say(customer, "<b>您好</b>")
    assert (await customer.sees("<b>您好</b>"))["sender"] == "晚班客服"
    await customer.send("你好")
    await agent.gets("message", session_id=customer.session_id, text="你好")

    await agent.about("release", customer)
    assert [reply["kind"] for reply in await customer.ask("用什么快递")] == ["answer"]
    assert len(said_by(customer, "bot")) == spoken + 1
    assert len(agent.got("handoff", session_id=customer.session_id)) == 1


async def test_many_triggers_at_once_give_one_notice_and_one_queue_entry(server):
    agent, customer = await server.agent(), await server.customer()
    presses = [customer.call("handoff", client_id=uuid.uuid4().hex) for _ in range(5)]
    await asyncio.gather(*presses, customer.send("转人工"))
    await customer.sees(kind="handoff")
    await agent.about("claim", customer)
    await customer.settled()
    assert len(customer.got("message", kind="handoff")) == 1
    assert len(agent.got("handoff", session_id=customer.session_id)) == 1


async def test_a_button_press_that_is_sent_again_after_the_handoff_has_ended_does_nothing(server):
    agent, customer = await server.agent(), await server.customer()
    await customer.call("handoff", client_id="press")
    await customer.sees(kind="handoff")
    await agent.about("release", customer)
    await customer.call("handoff", client_id="press")
    assert [reply["kind"] for reply in await customer.ask(QUESTION)] == ["answer"]
    assert customer.status == "bot"


async def test_a_takeover_while_the_model_is_thinking_yields_no_bot_message(start_server):
    async with SlowProvider() as provider:
        server = await start_server(env=provider.env)
        agent, customer = await server.agent(), await server.customer()
        await customer.send(UNCLEAR)
        await until(provider.asked.is_set)
        await agent.about("claim", customer)
        provider.may_answer.set()
        await customer.gets("typing", on=False)
        await customer.settled()
        assert said_by(customer, "bot") == []


async def test_a_claim_has_one_winner(server):
    customer = await server.customer()
    agents = [await server.agent() for _ in range(3)]
    await customer.press_button()
    results = await asyncio.gather(*(agent.about("claim", customer) for agent in agents), return_exceptions=True)
    losers = [agent for agent, result in zip(agents, results, strict=True) if isinstance(result, Refused)]
    assert [result.code for result in results if isinstance(result, Refused)] == ["already_claimed"] * 2
    assert await refusal(losers[0].say(customer, "hello")) == "not_yours"
    assert await refusal(losers[0].about("release", customer)) == "not_yours"


async def test_a_private_note_never_reaches_the_customer_and_leaves_no_gap(server):
    agent, customer = await server.agent(), await server.customer()
    await agent.about("claim", customer)
    assert "seq" not in await agent.say(customer, "内部备注", note=True)
    for _ in range(2):
        await agent.say(customer, "回复", client_id="once")
    await customer.sees("回复")
    assert "内部备注" not in str(customer.events) + str(await customer.call("history"))
    assert [message["seq"] for message in customer.messages] == [1, 2]
    assert [m["kind"] for m in (await agent.about("history", customer))["messages"]] == ["text", "note", "text"]


async def test_a_transfer_goes_to_an_agent_or_to_one_teams_queue(server):
    first, expert = await server.agent(teams=["frontline"]), await server.agent(teams=["experts"])
    customer = await server.customer()
    await customer.press_button()
    assert await refusal(expert.about("claim", customer)) == "wrong_team"
    await first.about("claim", customer)

    await first.about("transfer", customer, team="experts", note="需要鉴定")
    assert (await expert.gets("handoff", session_id=customer.session_id))["reason"] == "transfer"
    assert len(expert.got("handoff", session_id=customer.session_id)) == 1
    await expert.about("claim", customer)
    await expert.about("transfer", customer, agent_id=first.id)
    await first.say(customer, "我回来了")

    await expert.close()
    await until(lambda: not next(s for s in first.got("roster")[-1]["staff"] if s["id"] == expert.id)["connected"])
    assert await refusal(first.about("transfer", customer, agent_id=expert.id)) == "agent_offline"


async def test_a_closed_conversation_is_rated_and_reopens_with_the_next_message(server):
    agent, customer = await server.agent(), await server.customer()
    await customer.press_button()
    await agent.about("claim", customer)
    await agent.about("close", customer)
    request = await customer.sees(kind="rating")
    await customer.call("rate", seq=request["seq"], score=4, comment="很耐心")

    detail = await agent.about("open", customer)
    assert (detail["rating"], detail["conversation"]["status"]) == (4, "closed")
    assert (await customer.ask(QUESTION))[-1]["kind"] == "answer"
    assert customer.status == "bot"


async def test_typing_shows_both_ways(server):
    agent, customer = await server.agent(), await server.customer()
    await agent.about("claim", customer)
    await agent.about("open", customer)
    await customer.call("typing", on=True)
    await agent.gets("typing", session_id=customer.session_id, on=True)
    await agent.about("typing", customer, on=True)
    await customer.gets("typing", on=True)


async def test_search_finds_a_word_inside_a_sentence_and_takes_wildcards_as_text(server):
    agent, customer = await server.agent(), await server.customer()
    await customer.ask("请问那只青花缠枝莲的盖碗 Teacup 还有吗")

    async def found(query):
        return [row["session_id"] for row in (await agent.call("browse", query=query))["conversations"]]

    assert await found("缠枝莲") == await found("teacup 纏枝") == [customer.session_id]
    assert await found("青花%盖碗") == await found("缠_莲") == []


async def test_an_agent_is_offered_answers_to_the_question_before_the_handoff(server):
    agent, customer = await server.agent(), await server.customer()
    await customer.ask(QUESTION)
    await customer.press_button()
    assert "99元" in (await agent.about("suggest", customer))["suggestions"][0]["answer"]
