"""The desk's upkeep, on a real store with no sockets."""

import asyncio
import time
from datetime import datetime, timedelta

import pytest

from bot.conversation import customer
from bot.desk import actions, upkeep
from bot.refusal import Refusal
from bot.sockets import reminders
from bot.staff.accounts import change_account
from bot.store import conversations, queues, staff
from bot.wire.agent import StaffSend
from bot.wire.chat import Action, LeaveMessage
from bot.wire.staff import StaffChange
from tests.support.office import Office


@pytest.fixture
def office(store, store_settings):
    return lambda **desk: Office(store, store_settings, **desk)


async def test_freed_capacity_serves_the_highest_priority_and_then_the_longest_wait(office):
    desk = office(auto_assign=True)
    agent = desk.agent("one", capacity=1)
    first, second, urgent, third = [await desk.waiting(priority) for priority in (50, 50, 95, 50)]
    places = [desk.store.read_now(queues.place_of, desk.row(key)) for key in (first, second, urgent, third)]
    assert places == [2, 3, 1, 4]

    for served in (urgent, first, second, third):
        await desk.keep_up()
        assert [key for key in (first, second, urgent, third) if desk.row(key).agent_id] == [served]
        await desk.do(actions.close, agent, served)


async def test_assignment_is_even_and_passes_over_other_teams_and_those_who_are_away(office):
    desk = office(auto_assign=True)
    one, two, away = desk.agent("one"), desk.agent("two"), desk.agent("away")
    desk.agent("expert", teams=["experts"])
    desk.store.write_now(staff.change, away, away=True)
    for _ in range(4):
        await desk.waiting()
    await desk.keep_up()
    assert desk.store.read_now(conversations.loads) == {one: 2, two: 2}


async def test_a_left_message_is_assigned_after_those_who_are_waiting_and_only_in_its_team(office):
    desk = office(auto_assign=True)
    left, waiting = await desk.waiting(), await desk.waiting()
    await desk.do(customer.leave_message, left, LeaveMessage(client_id="a", text="Call me"))
    agent = desk.agent("one", capacity=1)
    with pytest.raises(Refusal, match="team"):
        await desk.do(actions.claim, desk.agent("expert", teams=["experts"]), left)
    for served in (waiting, left):
        await desk.keep_up()
        assert [key for key in (left, waiting) if desk.row(key).agent_id] == [served]
        await desk.do(actions.close, agent, served)


async def test_a_claim_beyond_capacity_is_refused(office):
    desk = office()
    agent = desk.agent("one", capacity=1)
    await desk.do(actions.claim, agent, await desk.waiting())
    with pytest.raises(Refusal, match="already has 1"):
        await desk.do(actions.claim, agent, await desk.waiting())


async def test_a_vanished_agents_customer_goes_back_after_the_grace_period_but_not_right_after_a_restart(office):
    desk = office(grace_s=60)
    agent, key = desk.agent("one"), await desk.waiting()
    await desk.do(actions.claim, agent, key)
    for gone_for, up_for, holder in [(30, 3600, "agent"), (90, 10, "agent"), (90, 3600, "queued")]:
        desk.store.write_now(staff.change, agent, seen_at=time.time() - gone_for)
        await desk.keep_up(up_for)
        assert desk.row(key).holder == holder


async def test_with_nobody_in_the_team_online_one_offer_is_made_and_a_message_stays_in_the_queue(office):
    desk = office()
    desk.agent("expert", teams=["experts"])
    desk.store.write_now(staff.change, desk.agent("away", teams=["frontline"]), away=True)
    served, alone = await desk.waiting(team="experts"), await desk.waiting()
    await desk.keep_up()
    await desk.keep_up()
    assert desk.offers(served) == []
    assert ["nobody is online" in offer for offer in desk.offers(alone)] == [True]

    await desk.do(customer.leave_message, alone, LeaveMessage(client_id="a", text="Call me", contact="a@shop.example"))
    row = desk.row(alone)
    assert (row.holder, row.left_message, row.contact, row.preview) == ("bot", True, "a@shop.example", "Call me")

    await desk.store.write(conversations.save, alone, {"updated_at": 1, "lease_owner": None})
    await upkeep.close_idle(desk.committer)
    assert (desk.row(alone).holder, desk.row(alone).queued_at) == ("bot", row.queued_at)


async def test_an_agent_who_reloads_or_awaits_a_restart_is_not_nobody(office):
    desk = office(grace_s=60)
    agent, key = desk.agent("one"), await desk.waiting()
    desk.store.write_now(staff.change, agent, seen_at=time.time() - 30)
    desk.store.write_now(staff.set_present, "one", set(), time.time() + 60, 0)
    await desk.keep_up()
    desk.store.write_now(staff.change, agent, seen_at=time.time() - 30)
    await desk.keep_up(up_for=0)
    assert desk.offers(key) == []
    await desk.keep_up()
    assert len(desk.offers(key)) == 1


async def test_a_long_wait_gets_an_offer_until_a_person_has_replied(office):
    desk = office(max_wait_s=0.001)
    agent, silent, answered = desk.agent("one"), await desk.waiting(), await desk.waiting()
    for key in (silent, answered):
        await desk.do(actions.claim, agent, key)
    await desk.do(actions.send, agent, StaffSend(session_id=answered, client_id="a", text="Hello"))
    await desk.keep_up()
    assert (len(desk.offers(silent)), len(desk.offers(answered))) == (1, 0)

    await desk.do(customer.leave_queue, silent, Action(client_id="b"))
    assert desk.row(silent).holder == "bot"


async def test_outside_business_hours_in_the_shops_time_zone_the_customer_is_told(office, store_settings):
    now = datetime.now(store_settings.timezone)
    hour = {offset: f"{now + timedelta(hours=offset):%H:%M}" for offset in (-1, 1)}
    opened = office(hours=[{"start": hour[-1], "end": hour[1]}])
    opened.agent("one")
    key = await opened.waiting()
    await opened.keep_up()
    assert opened.offers(key) == []

    await office(hours=[{"start": hour[1], "end": hour[-1]}]).keep_up()
    assert "outside our service hours" in opened.offers(key)[0]


async def test_only_an_idle_conversation_with_the_bot_closes_by_itself(office):
    desk = office(close_idle_after_s=60)
    idle, recent, waiting = await desk.waiting(), await desk.waiting(), await desk.waiting()
    for key, holder, age in [(idle, "bot", 90), (recent, "bot", 30), (waiting, "queued", 90)]:
        desk.store.write_now(conversations.save, key, {"holder": holder, "updated_at": time.time() - age})
    await upkeep.close_idle(desk.committer)
    assert [desk.row(key).holder for key in (idle, recent, waiting)] == ["closed", "bot", "queued"]


def test_the_last_admin_cannot_be_disabled(office):
    desk = office()
    with pytest.raises(Refusal, match="only admin"):
        desk.store.write_now(change_account, desk.agent("one", role="admin"), StaffChange(disabled=True), None)


async def test_the_front_of_a_queue_is_in_serving_order_for_each_team(office):
    desk = office()
    low, first, urgent, second = [await desk.waiting(priority) for priority in (10, 50, 95, 50)]
    other = await desk.waiting(99, "billing")

    def front(team, most):
        return [waiting.id for waiting in desk.store.read_now(queues.front, team, most)]

    assert desk.store.read_now(queues.teams) == ["billing", "frontline"]
    assert front("frontline", None) == [urgent, first, second, low]
    assert (front("frontline", 2), front("billing", 2), front("nobody", 2)) == ([urgent, first], [other], [])


@pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)
async def test_an_idle_desk_reads_no_more_for_a_long_queue(office):
    """Counts SQLite's own steps, which do not depend on the machine."""
    desk = office()
    desk.agent("one", capacity=1)
    await desk.do(actions.claim, desk.agent("two", capacity=1), await desk.waiting())

    def steps(conn):
        counted = []
        conn.connection.driver_connection.set_progress_handler(lambda: counted.append(1), 1)
        upkeep._owed_offers(conn, desk.committer.settings, time.time(), 0)
        reminders._places(conn, reminders.FRONT)
        conn.connection.driver_connection.set_progress_handler(None, 1)
        return len(counted)

    measured = []
    for more in (reminders.FRONT, 300):
        await asyncio.gather(*(desk.waiting() for _ in range(more)))
        measured.append(min(desk.store.read_now(steps) for _ in range(2)))
    assert measured[1] <= measured[0] * 1.05
