"""SLA clocks of conversations, on a real store and with the time in the test's hands."""

import asyncio

import pytest

from bot import privacy
from bot.conversation import customer
from bot.desk import actions, board, deadlines
from bot.insight.digest import digest_some
from bot.staff.accounts import get_account
from bot.store import deadlines as stored
from bot.store import log
from bot.wire.agent import StaffSend, Transfer
from bot.wire.chat import Action, LeaveMessage, Send

USUAL = {"name": "Usual", "first_reply_s": 600, "resolution_s": 3600}
on_sqlite = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)


async def reply(desk, agent, key):
    await desk.do(actions.claim, agent, key)
    await desk.do(actions.send, agent, StaffSend(session_id=key, client_id=str(desk.clock.now), text="Hello"))


def outcomes(row):
    return {target: (counts.met, counts.missed) for target, counts in row.deadlines.items()}


@on_sqlite
async def test_each_target_comes_from_the_first_policy_that_covers_the_work_and_sets_it(office):
    desk = office(
        policies=[
            {"name": "VIP", "tiers": ["vip"], "first_reply_s": 60},
            {"name": "Urgent", "min_priority": 90, "first_reply_s": 120},
            USUAL | {"teams": ["frontline"]},
        ]
    )
    usual, urgent, uncovered, vip = [await desk.waiting(*how) for how in [(50,), (95,), (50, "experts"), (95,)]]
    await desk.do(lambda work: setattr(work.open(vip), "tier", "vip"))
    assert [desk.due(key).get("first_reply") for key in (usual, urgent, uncovered, vip)] == [600, 120, None, 60]
    assert desk.due(vip)["resolution"] == 3600


@on_sqlite
async def test_a_holiday_does_not_count_unless_the_policy_runs_round_the_clock(office, clock):
    clock.set("2026-09-30 17:55")
    desk = office(
        hours=[{"start": "9:00", "end": "18:00"}],
        holidays=[{"first": "2026-10-01", "last": "2026-10-07"}],
        policies=[USUAL | {"name": "Danger", "min_priority": 90, "business_hours": False}, USUAL],
    )
    usual, danger = await desk.waiting(), await desk.waiting(95)
    assert desk.due(usual)["first_reply"] == clock.at("2026-10-08 09:05") - clock.now
    assert desk.due(danger)["first_reply"] == 600


async def test_two_workers_tell_of_each_stage_once_and_escalate_once(office):
    policies = [USUAL | {"escalate_to": "experts", "make_urgent": True}]
    one, two = office(policies=policies), office(policies=policies)
    key, admin = await one.waiting(), one.agent("boss", role="admin")
    for seconds, told in [(479, 0), (1, 1), (119, 1), (1, 2), (60, 2)]:
        await asyncio.gather(one.after(seconds), two.after(0))
        assert len(one.told + two.told) == told
    row = one.row(key)
    assert (row.holder, row.team, row.priority, row.holds) == ("queued", "experts", 90, 2)
    notes = [entry.text for entry in one.store.read_now(log.after_position, key, 0, 9) if entry.kind == "note"]
    assert notes == ["首次回复已超时（Usual）。已升级到专家组。"]

    expert = one.agent("expert", teams=["experts"])
    await reply(one, expert, key)
    await one.do(actions.close, expert, key)
    teams = {row.team: outcomes(row) for row in one.report(admin).teams}
    assert teams == {"frontline": {"first_reply": (0, 1)}, "experts": {"resolution": (1, 0)}, "management": {}}
    assert [outcomes(row) for row in one.report(expert).agents] == [{"resolution": (1, 0)}]


@on_sqlite
async def test_escalation_takes_a_customer_from_a_silent_agent_but_not_from_one_who_is_talking(office):
    desk = office(policies=[USUAL | {"escalate_to": "experts"}])
    agent, ignored, served, left = desk.agent("one"), await desk.waiting(), await desk.waiting(), await desk.waiting()
    await desk.do(actions.claim, agent, ignored)
    await reply(desk, agent, served)
    await desk.do(customer.leave_message, left, LeaveMessage(client_id="a", text="Call me"))
    await desk.after(600)
    await desk.after(3000)
    places = [(desk.row(key).holder, desk.row(key).team) for key in (ignored, served, left)]
    assert places == [("queued", "experts"), ("agent", "frontline"), ("bot", "experts")]
    assert outcomes(desk.report(agent).agents[0]) == {"first_reply": (1, 1), "resolution": (0, 1)}


@on_sqlite
async def test_a_transfer_keeps_the_time_already_waited_and_cannot_shed_a_deadline(office):
    experts = {"name": "Experts", "teams": ["experts"], "first_reply_s": 300}
    desk = office(policies=[experts, USUAL | {"teams": ["frontline"]}])
    agent, key = desk.agent("one"), await desk.waiting()
    await desk.after(100)
    for team in ("experts", "management"):
        await desk.do(actions.transfer, agent, Transfer(session_id=key, team=team))
        assert desk.due(key) == {"first_reply": 200, "resolution": 3500}


@on_sqlite
async def test_a_customer_who_leaves_in_time_counts_for_nothing_and_a_late_reply_is_late_between_passes(office, clock):
    desk = office(policies=[USUAL])
    admin, gone, late = desk.agent("boss", role="admin"), await desk.waiting(), await desk.waiting()
    await desk.do(customer.leave_queue, gone, Action(client_id="a"))
    clock.now += 601
    await reply(desk, admin, late)
    await desk.after(0)
    report = desk.report(admin)
    assert (desk.told, outcomes(report.teams[1])) == ([], {"first_reply": (0, 1)})
    assert [one.session_id for one in report.missed] == [late]


async def test_changed_rules_reach_work_under_way_and_a_first_policy_makes_nothing_late(office, clock):
    async def apply(**rules):
        replanner = deadlines.Replanner(office(**rules).committer)
        for _ in range(2):
            await replanner.catch_up()
            clock.now += 20

    desk = office()
    key = await desk.waiting()
    clock.now += 5000
    await apply(policies=[USUAL])
    assert desk.due(key)["first_reply"] == 580
    await apply(policies=[{"name": "Quick", "first_reply_s": 300}])
    assert desk.due(key) == {"first_reply": 240}
    await apply()
    assert desk.store.read_now(stored.where) == []


@on_sqlite
async def test_a_pressing_deadline_is_assigned_before_a_higher_priority(office):
    desk = office(auto_assign=True, policies=[USUAL])
    pressing = await desk.waiting(10)
    await desk.after(500)
    urgent, agent = await desk.waiting(95), desk.agent("one", capacity=1)
    await desk.keep_up()
    assert (desk.row(pressing).agent_id, desk.row(urgent).agent_id) == (agent, None)


async def test_erasure_takes_the_deadlines_and_an_export_has_them(office):
    desk = office(policies=[USUAL])
    key = await desk.waiting()
    assert len(desk.store.read_now(privacy.export, [key]).rows["deadlines"]) == 2
    await desk.do(privacy.erase, [key])
    assert desk.store.read_now(stored.where) == []


async def test_the_board_and_the_report_show_a_supervisor_their_teams_and_an_agent_themselves(office, clock):
    desk = office(policies=[USUAL])
    lead = desk.agent("lead", role="supervisor", teams=["frontline"])
    mine, other = desk.agent("mine", teams=["frontline"]), desk.agent("other", teams=["experts"])
    began, (waits, held, elsewhere) = clock.now, [await desk.waiting(team=t) for t in ["frontline"] * 2 + ["experts"]]
    for key in (waits, held, elsewhere):
        await desk.do(customer.send, key, Send(client_id="a", text="Hello?"))
    await desk.after(30)
    await reply(desk, mine, held)
    await desk.after(470)
    await desk.do(customer.send, held, Send(client_id="b", text="And?"))

    seen = desk.store.read_now(board.board, desk.store.read_now(get_account, lead))
    [team] = seen.teams
    assert (team.team, team.waiting, team.waiting_since, team.conversations) == ("frontline", 1, began, 1)
    assert (team.online, team.near, team.missed) == (2, 1, 0)
    loads = {one.staff.name: (one.conversations, one.waiting, one.waiting_since) for one in seen.agents}
    assert loads == {"lead": (0, 0, None), "mine": (1, 1, clock.now)}
    assert [one.session_id for one in seen.pressing] == [waits]

    await desk.after(200)
    digest_some(desk.store, desk.committer.settings.timezone, clock.now)
    report = desk.report(lead)
    assert [(row.team, row.conversations, row.wait.median, row.unanswered) for row in report.teams] == [
        ("frontline", 2, 30, 1)
    ]
    assert [(row.name, row.messages) for row in report.agents] == [("mine", 1), ("lead", 0)]
    assert [one.session_id for one in report.missed] == [waits]
    own = desk.report(other)
    assert ([row.name for row in own.agents], own.teams, own.missed) == (["other"], [], [])


@on_sqlite
async def test_looking_for_deadlines_reads_no_more_for_a_long_queue_and_the_bot_reads_none(office, clock):
    """Counts SQLite's own steps, which do not depend on the machine."""
    desk = office(policies=[USUAL])

    def steps(conn):
        counted = []
        conn.connection.driver_connection.set_progress_handler(lambda: counted.append(1), 1)
        stored.come_due(conn, clock.now, deadlines.BATCH)
        conn.connection.driver_connection.set_progress_handler(None, 1)
        return len(counted)

    measured = []
    for more in (2, 100):
        keys = await asyncio.gather(*(desk.waiting() for _ in range(more)))
        await desk.after(600)
        measured.append(min(desk.store.read_now(steps) for _ in range(3)))
    assert measured[1] <= measured[0]

    def statements_of_a_message(work):
        run = []
        work.conn.connection.driver_connection.set_trace_callback(run.append)
        customer.send(work, keys[0], Send(client_id="a", text="Hello"))
        work.finish()
        work.conn.connection.driver_connection.set_trace_callback(None)
        return run

    await desk.do(customer.leave_queue, keys[0], Action(client_id="b"))
    assert (run := await desk.do(statements_of_a_message))
    assert not [statement for statement in run if "deadlines" in statement]
