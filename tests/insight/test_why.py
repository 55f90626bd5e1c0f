"""The explanation of a turn, and a ticket's timeline."""

import pytest
from sqlalchemy import Connection, select, update

from bot.insight import why
from bot.insight.timeline import timeline
from bot.insight.turn_facts import facts_of
from bot.refusal import Refusal
from bot.store import tickets
from bot.store.tables.conversations import traces
from bot.wire.paging import PageQuery
from graph.shop import OrderState
from graph.state.turn import Trace
from graph.values import Verdict
from tests.llm.endpoint import model_that, says


def explained(desk, played):
    return desk.db.read_now(why.one_trace, played.id, played.last().turn)


async def test_an_answer_is_explained(desk):
    played = await desk.asked("你好")
    await played.says("要邮费吗")
    trace = explained(desk, played)
    assert (trace.heard, trace.intent, trace.knowledge_version) == (["要邮费吗"], "consult", 1)
    assert trace.layer in ("rules", "examples") and trace.flow_version == desk.dialogues.flow.version
    assert [step.node for step in trace.steps] == ["understand", "interpret", "triage", "faq"]
    (lookup,) = trace.lookups
    assert (lookup.decision, lookup.candidates[0].question) == ("answer", "运费怎么算")
    assert [reply.entry_id for reply in trace.replies] == [lookup.candidates[0].id]

    first = desk.db.read_now(why.traces_of, played.id, PageQuery(limit=1))
    second = desk.db.read_now(why.traces_of, played.id, PageQuery(limit=1, cursor=first.next))
    assert ([one.heard for one in first.items], second.items, second.next) == ([["你好"]], [trace], None)
    with pytest.raises(Refusal, match="no such trace"):
        desk.db.read_now(why.one_trace, played.id, 999)


async def test_a_messages_commands_are_listed_with_the_flows_names(any_desk):
    played, order = await any_desk.buyer(OrderState.DELIVERED)
    await played.says(f"我要退款，订单号{order}")
    trace = why.with_request_titles(explained(any_desk, played), any_desk.dialogues.flow)
    [meaning] = trace.meanings
    [command] = meaning.commands
    assert (command.command, command.request, command.details["order"]) == ("start_request", "refund", order)
    assert (meaning.text, trace.request_titles["refund"]["zh"]) == (trace.heard[0], "退款申请")


async def test_a_trace_with_no_commands_as_0_1_0_stored_it_is_shown_and_counted_alike(any_desk):
    played = await any_desk.asked("保温杯多少钱")
    await played.says("红色保温杯多少钱")
    await played.says("谢谢，解决了")
    await played.says("5")
    turns = any_desk.db.read_now(lambda conn: conn.execute(select(traces.c.turn, traces.c.body)).all())
    found = []
    for turn, body in turns:
        new = Trace.model_validate_json(body)
        old = new.but(steps=tuple(step for step in new.steps if step.type != "interpret"))
        store_again = update(traces).where(traces.c.turn == turn).values(body=old.model_dump_json())
        any_desk.db.write_now(Connection.execute, store_again)
        assert any_desk.db.read_now(why.one_trace, played.id, turn).meanings == []
        assert facts_of(old) == facts_of(new)
        found.append((facts_of(old).picked, facts_of(old).score))
    assert found == [(False, None), (True, None), (False, None), (False, 5)]


async def test_candidates_are_named_in_the_customers_language(any_desk):
    trace = explained(any_desk, await any_desk.asked("How long is the warranty?"))
    (lookup,) = why.in_customers_language(trace, any_desk.dialogues.knowledge).lookups
    assert lookup.candidates[0].question == "How long is the warranty?"


async def test_what_a_guard_blocked_is_shown_with_its_cost(any_desk):
    draft = "保温杯只要1元，保证明天送到。"
    async with model_that(says({"intent": "consult", "confidence": 0.9, "reply": draft}, 70)) as (model, provider):
        trace = explained(any_desk, await any_desk.asked("保温杯多少钱", model=model))
    assert (trace.blocked_drafts, trace.tokens) == ([draft], 70 * len(provider.calls))
    assert {"promise", "number"} <= {block.guard for block in trace.blocks}
    assert draft not in [reply.text for reply in trace.replies]


async def test_a_timeline_tells_who_changed_what(desk):
    played, order = await desk.buyer(OrderState.DELIVERED)
    await played.says(f"我要退款，订单号{order}")
    await played.picks(0)
    await played.after(60).is_decided(desk.lin, Verdict.ESCALATE)
    await played.after(60).is_decided(desk.zhou, Verdict.REJECT, "已经用过了")
    assert explained(desk, played).inputs == ["decided"]
    (ticket,) = desk.db.read_now(tickets.of_conversation, played.id)
    events = desk.db.read_now(timeline, ticket.outline.id, PageQuery(), "zh").items
    assert [(one.author, one.decision, one.note) for one in events] == [
        (None, None, None),
        ("小林", "escalate", None),
        ("小周", "reject", "已经用过了"),
    ]
    opened, escalated, rejected = ({one.field: (one.before, one.after) for one in event.changes} for event in events)
    assert opened["details.order"] == (None, order)
    assert escalated["team"] == ("frontline", "experts")
    assert rejected["status"] == ("review", "rejected")
