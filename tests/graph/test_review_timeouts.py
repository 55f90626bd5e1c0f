"""A review's own time-out: where the ticket goes, and what may be written afterwards."""

from decimal import Decimal

import pytest

from bot.settings.tools import ToolSettings
from graph.flow.load import FlowInvalid, load_flow
from graph.state.inputs import Decided, RequestStarted, TimerFired
from graph.state.turn import Customer
from graph.tools import ToolSpec
from graph.values import Verdict
from tests.graph.stage import ORDER, only_ticket, words
from tests.shop.running import CUSTOMER, DELIVERED, connected, demo_api, settings_for

HOUR = 3600
REFUND = f"给订单{ORDER}退款"
PERSON = "overdue: {type: handoff, reason: needs_person, team: experts}"


def flow_with(review, *nodes):
    return f"extends: shop\nnodes:\n  review: {{timeout_hours: 2, {review}}}\n" + "".join(f"  {n}\n" for n in nodes)


@pytest.fixture(scope="module")
async def shop(tmp_path_factory):
    """Ports on the demo shop. A rehearsal only lists its writes."""
    async with demo_api(tmp_path_factory.mktemp("shop")) as (url, _):
        free = ToolSettings(url=f"{url}/free", method="POST")
        async with connected(settings_for(url), {"free": free}) as (tools, shop):
            yield {"tools": tools, "shop": shop}


async def in_review(stage, shop, flow, request="refund", **details):
    talk = stage.talk(flow, Customer(id=CUSTOMER), **shop)
    details |= {"order": DELIVERED}
    await talk.take(RequestStarted(ticket_id="t", request=request, details=details, by="agent", staff_id="1"))
    assert only_ticket(talk).review
    return talk


async def test_it_follows_its_edge_after_its_own_time(stage):
    talk = stage.talk(flow_with("next: {timed_out: overdue}", PERSON))
    await talk.say(REFUND)
    assert not (await talk.wait(1.9 * HOUR)).tickets
    assert (await talk.wait(0.2 * HOUR)).handoff.team == "experts"
    assert (only_ticket(talk).status, only_ticket(talk).review) == ("with_person", None)


async def test_with_no_edge_it_escalates_and_never_takes_the_default(stage):
    talk = stage.talk(flow_with("next: {default: approved}"))
    await talk.say(REFUND)
    assert "升级" in words(await talk.wait(2 * HOUR))
    assert (only_ticket(talk).status, only_ticket(talk).team) == ("review", "experts")


async def test_the_last_team_has_a_time_out_too(stage):
    talk = stage.talk(flow_with("next: {timed_out: overdue}", PERSON))
    await talk.say(REFUND)
    for _ in range(3):
        await talk.decide(Verdict.ESCALATE)
    assert (await talk.wait(2 * HOUR)).handoff


async def test_a_ticket_that_lapses_says_so_and_can_be_asked_for_again(stage):
    talk = stage.talk(flow_with("next: {timed_out: end}"))
    await talk.say(REFUND)
    (reply,) = (await talk.wait(2 * HOUR)).replies
    assert "超时关闭" in reply.text and reply.ticket.status == "closed" and reply.lasting
    await talk.say(REFUND)
    assert [ticket.outcome.status for ticket in talk.tickets.values()] == ["closed", "review"]


async def test_a_second_review_is_no_new_ticket_and_no_card_calls_it_closed(stage):
    sorry = "sorry: {type: reply, kind: ticket, say: 久等了, next: again}"
    talk = stage.talk(flow_with("next: {timed_out: sorry}", sorry, "again: {type: review, next: approved}"))
    await talk.say(REFUND)
    result = await talk.wait(2 * HOUR)
    assert "仍在等待" in words(result) and {reply.ticket.status for reply in result.replies} == {"review"}


@pytest.mark.parametrize(("first", "status"), [(0, "rejected"), (1, "closed")])
async def test_of_a_decision_and_a_time_out_only_the_first_counts(stage, first, status):
    talk = stage.talk(flow_with("next: {timed_out: end}"))
    await talk.say(REFUND)
    ids = {"ticket_id": only_ticket(talk).id, "pause_id": only_ticket(talk).pause_id}
    both = [Decided(**ids, verdict="reject", note="", by="agent"), TimerFired(**ids)]
    result = await talk.take(both[first], both[1 - first])
    assert [reply.ticket.status for reply in result.replies if reply.ticket] == [status]


@pytest.mark.parametrize("edge", ["who_acts", "act", "own"])
def test_an_edge_to_a_write_is_a_fault(edge):
    text = flow_with(f"next: {{timed_out: {edge}}}", "own: {type: tool, tool: pay, next: end}")
    tools = {name: ToolSpec(name=name, description="", writes=True) for name in ("pay", "shop.action")}
    with pytest.raises(FlowInvalid, match=r"line 3: .*no approval.*timeout_approves_up_to"):
        load_flow(text, tools=tools)


def test_a_node_cannot_excuse_the_requests_own_write():
    with pytest.raises(FlowInvalid, match="no approval"):
        load_flow(flow_with("next: {timed_out: act}", "act: {after_timeout: true}"))


@pytest.mark.parametrize(("excused", "written"), [("false", []), ("true", ["free"])])
async def test_a_write_that_the_check_did_not_see_runs_only_if_excused(stage, shop, excused, written):
    free = f"free: {{type: tool, tool: free, after_timeout: {excused}, next: end}}"
    talk = await in_review(stage, shop, flow_with("next: {timed_out: free}", free))
    said = words(await talk.wait(2 * HOUR))
    assert [effect.tool for effect in talk.effects] == written
    if written:
        assert not said
        said = words(await talk.finish_effect())
    assert "超时关闭" in said and (only_ticket(talk).status, only_ticket(talk).result) == ("closed", None)


@pytest.mark.parametrize(
    ("asked", "details", "approved"),
    [
        ("refund", {"amount": "20"}, True),
        ("refund", {"amount": "20.01"}, False),
        ("refund", {}, False),
        ("exchange", {}, False),
    ],
)
async def test_it_approves_only_within_its_own_limit(stage, shop, asked, details, approved):
    talk = await in_review(stage, shop, flow_with("timeout_approves_up_to: 20"), asked, **details)
    await talk.wait(2 * HOUR)
    sent = [(Decimal(effect.arguments["amount"]), effect.arguments["approved_by"]) for effect in talk.effects]
    assert sent == [(20, None)] * approved
    assert only_ticket(talk).status == ("working" if approved else "review")


@pytest.mark.parametrize("doubt", [Verdict.ESCALATE, Verdict.REQUEST_INFO])
async def test_it_does_not_approve_what_a_reviewer_has_doubted(stage, shop, doubt):
    talk = await in_review(stage, shop, flow_with("timeout_approves_up_to: 20"), amount="5")
    await talk.decide(doubt, "有照片吗")
    for _ in range(3):
        await talk.wait(24 * HOUR)
    assert not talk.effects and only_ticket(talk).status == "review"


async def test_it_does_not_approve_what_nobody_would_carry_out(stage):
    talk = stage.talk(flow_with("timeout_approves_up_to: 20"))
    await talk.take(
        RequestStarted(ticket_id="t", request="refund", details={"order": ORDER, "amount": "5"}, by="a", staff_id="1")
    )
    await talk.wait(2 * HOUR)
    assert only_ticket(talk).status == "review"


@pytest.mark.parametrize(("verdict", "told"), [(Verdict.APPROVE, "已通过"), (Verdict.REJECT, "未通过")])
async def test_a_decision_is_told_though_its_path_says_nothing(stage, verdict, told):
    talk = stage.talk(flow_with("next: {approved: end, rejected: end}"))
    await talk.say(REFUND)
    (reply,) = (await talk.decide(verdict)).replies
    assert told in reply.text and reply.ticket.status == only_ticket(talk).status


async def test_a_plain_reply_after_a_time_out_brings_the_card_up_to_date(stage):
    talk = stage.talk(flow_with("next: {timed_out: sorry}", "sorry: {type: reply, say: 久等了, next: end}"))
    await talk.say(REFUND)
    (reply,) = (await talk.wait(2 * HOUR)).replies
    assert (reply.text, reply.ticket.status) == ("久等了", "closed")
