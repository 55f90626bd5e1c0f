"""A join that takes the first branch to finish, and a merge that appends."""

import asyncio

import pytest

from graph.extend import Go, Node
from graph.flow.load import load_flow
from graph.nodes.builtin import BUILT_IN
from tests.graph.stage import kinds, words
from tests.graph.test_runner import ANYTHING, Broken, tools_at
from tests.llm.endpoint import Endpoint

RACE = "a: {type: condition, next: {parallel: [b, c], join: z, wait: first}}"
SAY_RESULTS = "z: {type: reply, say: '{results.x}|{results.y}', next: end}"
stopped = []


class Finds(Node):
    name = "finds"
    outcomes = ("done", "failed")
    key: str = "x"
    value: str | list[str] = ""
    after_s: float = 0

    async def run(self, ticket, context):
        try:
            await asyncio.sleep(self.after_s)
        except asyncio.CancelledError:
            stopped.append(self.value)
            raise
        found = ticket.findings.but(results=ticket.findings.results | {self.key: self.value})
        return Go(findings=found) if self.value else Go("failed")


def flow_of(*nodes):
    text = "name: x\nstart: a\nnodes:\n" + "".join(f"  {node}\n" for node in nodes)
    return load_flow(text, {**BUILT_IN, "finds": Finds, "broken": Broken})


def verdicts(result):
    return {step.node: step.decided for step in result.trace.steps if step.type == "branch"}


async def test_a_cancelled_branch_is_stopped_and_says_and_keeps_nothing(stage):
    talk = stage.talk(
        flow_of(
            RACE,
            "b: {type: knowledge, next: b2}",
            "b2: {type: finds, key: y, value: early, next: b3}",
            "b3: {type: finds, key: y, value: never, after_s: 600, next: z}",
            "c: {type: finds, value: quick, after_s: 0.05, next: c2}",
            "c2: {type: reply, say: mine, next: z}",
            SAY_RESULTS,
        )
    )
    result = await talk.say("忘记密码了怎么办")
    assert words(result) == "mine\nquick|" and "never" in stopped
    assert talk.dialogue.answered is None and not talk.dialogue.tried
    assert verdicts(result) == {"b": "cancelled", "c": "won"}
    assert [step.read["path"] for step in result.trace.steps if step.node == "b"] == [["b → answered", "b2 → done"]]


async def test_the_winners_answer_is_remembered_as_if_it_had_run_alone(stage):
    slow = "c: {type: finds, value: slow, after_s: 600, next: z}"
    talk = stage.talk(flow_of(RACE, "b: {type: knowledge, next: z}", slow, "z: {type: condition, next: end}"))
    result = await talk.say("忘记密码了怎么办")
    assert kinds(result) == ["answer"] and talk.dialogue.answered == result.replies[0].entry_id


@pytest.mark.parametrize(
    ("quick", "said"),
    [
        ("{type: finds, next: z}", "slow|"),
        ("{type: broken, next: z}", "slow|"),
        ("{type: broken, on_failure: sorry, next: z}", "slow|"),
        ("{type: finds, next: {done: z, failed: sorry}}", "slow|"),
        ("{type: model, next: z}", "slow|"),
        ("{type: finds, next: {done: z, failed: spare}}", "spare|"),
    ],
)
async def test_a_branch_that_fails_does_not_win_unless_it_recovers(stage, quick, said):
    flow = flow_of(
        RACE,
        f"b: {quick}",
        "sorry: {type: reply, say: sorry, next: z}",
        "spare: {type: finds, value: spare, next: z}",
        "c: {type: finds, value: slow, after_s: 0.02, next: z}",
        SAY_RESULTS,
    )
    result = await stage.talk(flow).say(ANYTHING)
    assert words(result) == said
    assert verdicts(result) == ({"b": "failed", "c": "won"} if said == "slow|" else {"b": "won", "c": "cancelled"})


async def test_of_two_that_finish_together_only_the_first_speaks(stage):
    replies = (f"{name}: {{type: reply, say: from {name}, next: z}}" for name in "bc")
    assert words(await stage.talk(flow_of(RACE, *replies, SAY_RESULTS)).say(ANYTHING)) == "from b\n|"


async def test_when_all_fail_a_person_is_told_each_cause(stage):
    flow = flow_of(RACE, "b: {type: finds, next: z}", "c: {type: broken, next: z}", SAY_RESULTS)
    told = (await stage.talk(flow).say(ANYTHING)).handoff.summary.suggested_action
    assert "b: failed" in told and "a secret detail" in told


async def test_a_race_inside_a_branch_leaves_its_neighbour_alone(stage):
    flow = flow_of(
        "a: {type: condition, next: {parallel: [race, aside], join: z}}",
        "race: {type: condition, next: {parallel: [b, c], join: raced, wait: first}}",
        "b: {type: finds, value: quick, after_s: 0.02, next: raced}",
        "c: {type: finds, value: slow, after_s: 600, next: raced}",
        "raced: {type: condition, next: z}",
        "aside: {type: reply, say: aside, next: z}",
        SAY_RESULTS,
    )
    assert words(await stage.talk(flow).say(ANYTHING)) == "aside\nquick|"


async def test_the_losers_http_request_is_hung_up(stage):
    asked, connections = asyncio.Event(), []

    async def slow(reader, writer):
        await reader.readuntil(b"\r\n\r\n")
        connections.append((reader, writer))
        asked.set()

    async def quick(request):
        await asked.wait()
        return {"at": "here"}

    async with await asyncio.start_server(slow, "127.0.0.1", 0) as silent, Endpoint(quick) as api:
        url = f"http://127.0.0.1:{silent.sockets[0].getsockname()[1]}"
        async with tools_at(api.url, quick={}, slow={"url": url, "timeout_s": 60}) as (tools, _):
            calls = (f"{n}: {{type: tool, tool: {t}, save_as: x, next: z}}" for n, t in (("b", "slow"), ("c", "quick")))
            flow = flow_of(RACE, *calls, "z: {type: reply, say: '{results.x.at}', next: end}")
            assert words(await stage.talk(flow, tools=tools).say(ANYTHING)) == "here"
            ((reader, writer),) = connections
            assert await asyncio.wait_for(reader.read(), 5) == b""
            writer.close()


@pytest.mark.parametrize(
    ("first", "second", "said"),
    [("p", "q", "p、q|p"), ("[p, q]", "[r]", "p、q、r|p"), ("same", "same", "same、same|same"), ("''", "q", "q|q")],
)
async def test_append_lists_the_values_in_the_order_of_the_branches(stage, first, second, said):
    flow = flow_of(
        "a: {type: condition, next: {parallel: [b, c], join: z, merge: append}}",
        f"b: {{type: finds, value: {first}, after_s: 0.01, next: z}}",
        f"c: {{type: finds, value: {second}, next: z}}",
        "z: {type: reply, say: '{results.x}|{results.x.0}', next: end}",
    )
    assert words(await stage.talk(flow).say(ANYTHING)) == said
