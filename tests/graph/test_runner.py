"""Edges, limits, failures, tools and node types of a shop's own."""

import asyncio
from functools import partial

import pytest

from bot.settings.tools import ToolSettings
from graph.extend import Go, Node
from graph.flow.load import load_flow
from graph.nodes.builtin import BUILT_IN
from graph.rehearsal import Rehearsal
from graph.state.turn import Customer
from graph.turn import failed_turn, take_turn
from graph.values import Verdict
from tests.graph.stage import ORDER, kinds, only_ticket, words
from tests.llm.endpoint import Endpoint
from tests.shop.running import connected, settings_for

ANYTHING = "运费怎么算"


class Broken(Node):
    name = "broken"

    async def run(self, ticket, context):
        raise RuntimeError("a secret detail")


class Astray(Node):
    name = "astray"

    async def run(self, ticket, context):
        return Go("undeclared")


class Sets(Node):
    name = "sets"
    key: str
    value: str

    async def run(self, ticket, context):
        await asyncio.sleep(0.01 if self.value == "1" else 0)
        return Go(findings=ticket.findings.but(results={self.key: self.value}))


def flow_of(*nodes):
    types = {**BUILT_IN, "broken": Broken, "astray": Astray, "sets": Sets}
    return load_flow("name: x\nstart: a\nlimits: {steps: 12}\nnodes:\n" + "".join(f"  {n}\n" for n in nodes), types)


def tools_at(url, **tools):
    declared = {
        name: ToolSettings(**{"url": f"{url}/{name}", "retry_after_s": ()} | more) for name, more in tools.items()
    }
    return connected(settings_for(""), declared)


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ("a: {type: broken, next: end}", "a secret detail"),
        ("a: {type: astray, next: {done: end}}", "no edge for `undeclared`"),
        ("a: {type: condition, max_visits: 3, next: a}", "more than 3 times"),
        ("a: {type: condition, max_visits: 99, next: a}", "more than 12 steps"),
        ("a: {type: condition, next: end}", "without a reply"),
    ],
)
async def test_a_run_that_cannot_go_on_ends_with_a_person_who_is_told_why(stage, node, cause):
    result = await stage.talk(flow_of(node)).say(ANYTHING)
    assert kinds(result) == ["handoff"] and cause not in words(result)
    assert result.handoff.reason == "error" and cause in result.handoff.summary.suggested_action


async def test_a_flow_can_test_the_channel_and_use_its_fields(stage):
    flow = flow_of(
        "a: {type: condition, cases: {wx: {channel: wechat}}, next: {wx: b, default: c}}",
        "b: {type: reply, say: 'at {fields.store}', next: end}",
        "c: {type: reply, say: elsewhere, next: end}",
    )
    customers = [Customer(channel="wechat", fields={"store": "杭州"}), Customer()]
    assert [words(await stage.talk(flow, one).say(ANYTHING)) for one in customers] == ["at 杭州", "elsewhere"]


async def test_a_failure_follows_its_own_edge_when_it_has_one(stage):
    flow = flow_of("a: {type: broken, on_failure: b, next: end}", "b: {type: reply, say: later, next: end}")
    assert words(await stage.talk(flow).say(ANYTHING)) == "later"


async def test_a_ticket_whose_flow_fails_after_approval_is_kept_for_a_person(stage):
    talk = stage.talk(flow_of("a: {type: review, next: b}", "b: {type: broken, next: end}"))
    await talk.say(ANYTHING)
    assert (await talk.decide(Verdict.APPROVE)).handoff
    assert (only_ticket(talk).status, only_ticket(talk).live) == ("with_person", True)


async def test_a_turn_that_failed_outright_keeps_the_decided_ticket_for_a_person(stage, talk):
    await talk.say(f"给订单{ORDER}退款")
    broken = Rehearsal(partial(failed_turn, flow=stage.flow, ports=stage.ports, why="out of memory"))
    broken.tickets = talk.tickets
    assert "out of memory" in (await broken.decide(Verdict.APPROVE)).handoff.summary.suggested_action
    assert only_ticket(broken).status == "with_person"


@pytest.mark.parametrize(
    ("merge", "second_key", "said"),
    [("fail", "y", "1+2"), ("first", "x", "1+"), ("last", "x", "2+"), ("fail", "x", "clash")],
)
async def test_parallel_branches_merge_by_the_declared_rule_whichever_ends_first(stage, merge, second_key, said):
    flow = flow_of(
        f"a: {{type: condition, on_failure: e, next: {{parallel: [b, c], join: d, merge: {merge}}}}}",
        "b: {type: sets, key: x, value: 1, next: d}",
        f"c: {{type: sets, key: {second_key}, value: 2, next: d}}",
        "d: {type: reply, say: '{results.x}+{results.y}', next: end}",
        "e: {type: reply, say: clash, next: end}",
    )
    assert words(await stage.talk(flow).say(ANYTHING)) == said


SAGA = (
    "a: {type: tool, tool: reserve, arguments: {who: '{customer.id}', count: 2}, next: {done: b, failed: c}}",
    "b: {type: tool, tool: charge, next: {done: end, failed: c}}",
    "c: {type: review, next: end}",
)


@pytest.mark.parametrize(("outcome", "undone"), [("failed", ["unreserve"]), ("unknown", [])])
async def test_earlier_writes_are_undone_after_a_sure_failure_only(stage, outcome, undone):
    post = {"method": "POST"}
    tools = {"reserve": post | {"compensate": "unreserve"}, "unreserve": post, "charge": post}
    async with Endpoint({}) as api, tools_at(api.url, **tools) as (tools, _):
        talk = stage.talk(flow_of(*SAGA), Customer(id="007"), tools=tools)
        opening = await talk.say(ANYTHING)
        first = opening.effects
        assert kinds(opening) == ["ticket"] and not api.calls
        second = (await talk.finish_effect()).effects
        undoing = (await talk.finish_effect(outcome, error="card declined")).effects
    assert [effect.tool for effect in (*first, *second, *undoing)] == ["reserve", "charge", *undone]
    assert all(effect.arguments == {"who": "007", "count": 2} for effect in (*first, *undoing))
    assert len({effect.idempotency_key for effect in (*first, *second, *undoing)}) == 2 + len(undone)
    if undone:
        await talk.finish_effect()
    assert any("card declined" in line for line in only_ticket(talk).review.tried)


async def test_a_paused_ticket_finishes_on_the_version_that_it_began_with(stage):
    old, new = (
        flow_of("a: {type: review, next: b}", f"b: {{type: reply, say: {n}, next: end}}") for n in ("one", "two")
    )
    before = stage.talk(old)
    await before.say(ANYTHING)
    for older, said in (({old.version: old}, "one"), ({}, "人工")):
        after = Rehearsal(partial(take_turn, flow=new, ports=stage.ports, older=older))
        after.tickets = dict(before.tickets)
        assert said in words(await after.decide(Verdict.APPROVE))
