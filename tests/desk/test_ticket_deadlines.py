"""Tickets' clocks: due times from policies and by hand."""

import pytest
from sqlalchemy import select

from bot.conversation import ticketing
from bot.desk import deadlines, ticket_edits
from bot.store import deadlines as stored
from bot.store import tickets
from bot.store.tables.conversations import ticket_changes
from bot.wire.tickets import NewTicket, TicketEdit
from graph.values import TicketStatus

USUAL = {"name": "Usual", "ticket_s": 1000}
on_sqlite = pytest.mark.parametrize("store_settings", ["sqlite"], indirect=True)


class OpenTicket:
    async def open(self, desk, **fields):
        self.desk, self.admin = desk, desk.agent("boss", role="admin")
        new = NewTicket(title="Lost parcel", assignee_id=self.admin, **fields)
        self.id = (await desk.do(ticket_edits.open_internal, self.admin, new)).ticket_id
        return self

    def change(self, **changes):
        return self.desk.do(ticket_edits.change, self.admin, self.id, TicketEdit(**changes))

    def becomes(self, status):
        return self.desk.do(lambda work: ticketing.edit(work, ticketing.lock(work, self.id), "", status=status))

    @property
    def row(self):
        return self.desk.store.read_now(tickets.find, self.id)

    @property
    def left_s(self):
        return self.row.due_at and self.row.due_at - self.desk.clock.now

    @property
    def outcomes(self):
        counts = self.desk.report(self.admin).agents[0].deadlines.get("ticket")
        return counts and (counts.met, counts.missed)


async def test_a_missed_ticket_escalates_once_and_counts_against_whoever_had_it(office):
    desk = office(policies=[USUAL | {"escalate_to": "management", "make_urgent": True}])
    ticket = await OpenTicket().open(desk)
    assert ticket.left_s == 1000
    for seconds in (800, 200, 5000):
        await desk.after(seconds)
    assert desk.told == [("ticket", "near"), ("ticket", "missed")]
    assert (ticket.row.outline.team, ticket.row.outline.priority, ticket.left_s) == ("management", 90, -5000)
    timeline = " ".join(desk.store.read_now(lambda conn: conn.scalars(select(ticket_changes.c.changed)).all()))
    assert (timeline.count("deadline_near"), timeline.count("deadline_missed")) == (1, 1)
    await ticket.change(open=False)
    closed = {row.team: row.tickets_closed for row in desk.report(ticket.admin).teams}
    assert (ticket.outcomes, closed["management"]) == ((0, 1), 1)


@on_sqlite
async def test_the_clock_stands_while_the_customer_owes_an_answer_and_starts_afresh_on_reopening(office):
    desk = office(policies=[USUAL])
    ticket = await OpenTicket().open(desk)
    await desk.after(300)
    await ticket.becomes(TicketStatus.ASKING)
    await desk.after(5000)
    assert (ticket.left_s, desk.told) == (None, [])
    await ticket.becomes(TicketStatus.WITH_PERSON)
    assert ticket.left_s == 700
    await ticket.change(open=False)
    await desk.after(5000)
    await ticket.change(open=True)
    assert (ticket.left_s, ticket.outcomes) == (1000, (1, 0))


@on_sqlite
async def test_a_due_time_set_by_hand_needs_no_policy_and_moving_it_does_not_undo_a_miss(office, clock):
    desk = office()
    ticket = await OpenTicket().open(desk, due_at=clock.now + 100)
    await desk.after(100)
    await ticket.change(due_at=clock.now + 100)
    await ticket.change(due_at=None)
    await desk.after(100)
    assert (desk.told, ticket.outcomes) == ([("ticket", "missed")], (0, 1))
    await ticket.change(due_at=clock.now + 100)
    await desk.do(ticket_edits.remove, ticket.id)
    assert desk.store.read_now(stored.where, *stored.RUNNING) == []


@on_sqlite
async def test_a_tickets_due_time_follows_the_policies_unless_it_was_chosen(office, clock):
    desk = office(policies=[USUAL | {"name": "Urgent", "min_priority": 90, "ticket_s": 200}, USUAL])
    ticket = await OpenTicket().open(desk)
    await ticket.change(priority=95)
    assert ticket.left_s == 200
    for policies, left_s in [([USUAL], 1000), ([], None), ([USUAL], 1000)]:
        await deadlines.replan(office(policies=policies).committer)
        assert ticket.left_s == left_s
    await ticket.change(due_at=clock.now + 50)
    await ticket.change(priority=10)
    await deadlines.replan(desk.committer)
    assert ticket.left_s == 50
