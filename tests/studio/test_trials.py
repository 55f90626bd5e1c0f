"""Playgrounds, single nodes, cases and replays."""

import asyncio

from sqlalchemy import func, select

from bot.store.tables import conversations as tables
from tests.llm.endpoint import Endpoint, says
from tests.support.clients import refusal, until
from tests.support.provider import UNCLEAR
from tests.support.server import identity
from tests.support.studio import Lead

REFUND = "我要退款，订单号880126000103"
SIGNED_IN = {"id": "demo-customer"}


def rows_outside(studio):
    counted = (tables.conversations, tables.log, tables.tickets, tables.outbox, tables.traces)
    with studio.store() as db:
        return db.read_now(lambda conn: [conn.scalar(select(func.count()).select_from(table)) for table in counted])


async def order_state(lead):
    run = {"node": "order_state", "request": "refund", "text": REFUND, "customer": SIGNED_IN}
    return (await lead.post("/playgrounds/node", **run))["trace"][0]["decided"]


async def test_a_playground_plays_a_refund_to_its_end_with_no_effect_outside(lead, studio):
    before, move = rows_outside(studio), await lead.playground(customer=SIGNED_IN)
    assert await refusal(move(decide="approve")) == "not_now"
    turn = await move(REFUND)
    turn = await move(turn["replies"][-1]["choices"][0])
    assert turn["awaits"] == ["decision"]
    turn = await move(decide="approve")
    assert turn["awaits"] == ["write"]
    assert "880126000103" in turn["writes"][0]["arguments"]
    turn = await move(write="ok")
    assert [ticket["status"] for ticket in turn["tickets"]] == ["done"]
    assert (await move(button=True))["awaits"] == ["release"]
    assert await refusal(move("在吗")) == "not_now"
    assert rows_outside(studio) == before
    assert await order_state(lead) == "allowed", "the shop refunded the order"


async def test_a_playground_follows_the_draft_as_it_is_edited(lead):
    move = await lead.playground()
    await move("你好")
    await lead.edit_entry("运费怎么算", answer="全场包邮。")
    turn = await move("运费怎么算")
    assert [reply["text"] for reply in turn["replies"]] == ["全场包邮。"]
    assert [step["node"] for step in turn["trace"]][-2:] == ["triage", "faq"]
    assert "99" in (await (await lead.playground(target="live"))("运费怎么算"))["replies"][0]["text"]


async def test_every_node_runs_alone(lead):
    for node in (await lead.get("/flows/draft"))["graph"]["nodes"]:
        for given in ({}, {"text": REFUND, "customer": SIGNED_IN}):
            turn = await lead.post("/playgrounds/node", node=node["name"], **given)
            assert turn["trace"][0]["node"] == node["name"]
            assert {step["node"] for step in turn["trace"]} <= {node["name"], "runner"}
            assert turn.get("handoff", {}).get("reason") != "error" or "failed" in turn["trace"][0]["decided"]
            if turn["trace"][0]["decided"].startswith("wait for"):
                assert turn["replies"] or turn["writes"], node
    assert await refusal(lead.post("/playgrounds/node", node="nowhere")) == "invalid"


async def test_a_replay_shows_only_the_replies_that_would_change(lead, studio):
    touched, untouched = await studio.customer(), await studio.customer(identity=identity("demo-customer"))
    for text in ("你好", "运费怎么算"):
        await touched.ask(text)
    await untouched.ask((await untouched.ask(REFUND))[-1]["choices"][0]["text"])
    await lead.edit_entry("运费怎么算", answer="全场包邮。")
    before = rows_outside(studio)

    first = await lead.post("/replays", of="conversations", limit=1)
    second = await lead.post("/replays", of="conversations", limit=1, cursor=first["next"])
    results = {result["id"]: result for result in first["items"] + second["items"]}
    assert not results[untouched.session_id]["changed"]
    greeting, question = results[touched.session_id]["steps"]
    assert (greeting["changed"], question["changed"]) == (False, True)
    assert question["live"]["replies"][0]["text"] == touched.messages[-1]["text"]
    assert question["draft"]["replies"][0]["text"] == "全场包邮。"
    assert rows_outside(studio) == before
    await lead.decide(await (await lead.connect()).review_of(untouched), "reject")
    await lead.close()


async def test_a_saved_conversation_passes_as_it_is_here_and_on_the_command_line(lead, studio, tmp_path):
    customer, agent = await studio.customer(), await studio.agent()
    await customer.ask("运费怎么算")
    for event in ("claim", "release"):
        await agent.about(event, customer)
    await customer.ask("我要退款")
    await customer.press_button()
    await agent.about("claim", customer)
    await customer.send("这句话是对人说的")
    await agent.about("release", customer)
    await until(lambda: customer.status == "bot")
    await customer.ask("用什么快递")

    case = await lead.post("/cases", name="一波三折", conversation_id=customer.session_id)
    said = [text for step in case["steps"] for text in step["move"]["say"]]
    assert said == ["运费怎么算", "我要退款", "用什么快递"]
    [result] = (await lead.post("/replays", of="cases"))["items"]
    assert result == {"id": case["id"], "name": "一波三折", "changed": False, "failed": False, "steps": []}

    move = await lead.playground()
    await move("运费怎么算")
    await move(button=True)
    await lead.post("/cases", name="问完转人工", playground_id=move.id)
    (path := tmp_path / "cases.yaml").write_bytes(await lead.get("/cases/export"))
    assert "2 of 2" in (await asyncio.to_thread(studio.kefu, "flow", "test", path)).stdout


async def test_a_case_fails_when_another_entry_answers_until_that_is_accepted(lead):
    move = await lead.playground()
    await move("运费怎么算")
    case = await lead.post("/cases", name="运费", playground_id=move.id)

    async def replayed():
        [result] = (await lead.post("/replays", of="cases"))["items"]
        return result["changed"], result["failed"]

    entry = await lead.edit_entry("运费怎么算", answer="全场包邮。")
    assert await replayed() == (True, False)
    await lead.delete(f"/entries/{entry['id']}", revision=entry["revision"])
    assert await replayed() == (True, True)
    await lead.post(f"/cases/{case['id']}/accept")
    assert await replayed() == (True, False)


async def test_a_conversation_in_which_the_bot_had_no_part_is_no_case(lead, studio):
    assert await refusal(lead.post("/cases", name="空", playground_id=(await lead.playground()).id)) == "empty_case"
    assert await refusal(lead.post("/cases", name="无", conversation_id="nobody")) == "not_found"


async def test_a_replay_asks_the_model_again_only_where_the_draft_asks_it_something_else(start_server):
    async with Endpoint(says({"intent": "consult", "confidence": 0.9, "reply": "", "need_human": False})) as provider:
        server = await start_server(env={"KEFU_LLM__BASE_URL": f"{provider.url}/v1", "KEFU_LLM__MODEL": "test"})
        lead = await Lead.at(server)
        await (await server.customer()).ask(UNCLEAR)
        one_play = len(provider.calls)

        async def asked(**options):
            provider.calls.clear()
            await lead.post("/replays", of="conversations", **options)
            return [str(call.body) for call in provider.calls]

        await lead.greet_with("早")
        assert len(await asked()) == one_play > 0
        assert await asked(with_model=False) == []
        for prompt in ("understand", "reply"):
            await lead.set_in_flow(["prompts", prompt, "context"], "本店只卖茶。")
        assert ["本店只卖茶。" in body for body in await asked()] == [False] * one_play + [True] * one_play
