"""Changing a ticket, in a turn or by hand: its row, its timeline, and the events that the change owes."""

from collections.abc import Mapping
from typing import Any

from bot.conversation import views
from bot.conversation.work import Work
from bot.events import ALL_STAFF, Event, member_room, rooms_serving, watch_room
from bot.refusal import Refusal
from bot.staff.roles import serves
from bot.store import staff, tickets
from bot.store.tickets import StoredTicket
from bot.wire.agent import TicketChanged
from graph.state.ticket import Ticket, TicketOutline
from graph.values import OPEN_STATUSES, TicketStatus

# What staff may change of a run's outcome. The flow goes on from there.
_OF_THE_RUN = ("team", "priority", "status")


def lock(work: Work, ticket_id: str) -> StoredTicket:
    """Its conversation is locked first, as in a turn."""
    if unlocked := tickets.find(work.conn, ticket_id):
        if unlocked.conversation_id:
            work.open(unlocked.conversation_id)
        else:
            tickets.lock(work.conn, ticket_id)
        if stored := tickets.find(work.conn, ticket_id):
            # A sign-in may have moved it to another conversation meanwhile.
            return stored if stored.conversation_id == unlocked.conversation_id else lock(work, ticket_id)
    raise no_such_ticket()


def no_such_ticket() -> Refusal:
    return Refusal("not_found", "there is no such ticket")


def edit(work: Work, before: StoredTicket, author: str, **changes: Any) -> StoredTicket:
    """`changes` are fields of the stored ticket or of its outline. A new `status` ends the flow's run."""
    columns = {name: changes.pop(name) for name in StoredTicket._fields if name in changes}
    outline, state = before.outline.but(**changes), None
    if not before.internal and outline != before.outline:
        state = tickets.state_of(work.conn, outline.id)
        state = state.but(outcome=state.outcome.but(**{name: getattr(outline, name) for name in _OF_THE_RUN}))
        if outline.status is not before.outline.status:
            state = state.but(control=state.control.but(pause=None))
            columns |= {"review_since": None, "wake_at": None}
        outline = state.outline()
    if outline.team != before.outline.team:
        columns.setdefault("assignee_id", None)
    stored = before._replace(outline=outline, **columns)
    return before if stored == before else save(work, stored, before, author, state)


def record(work: Work, stored: StoredTicket, author: str, happened: Mapping[str, object]) -> StoredTicket:
    """A line in its timeline, and no other change."""
    return save(work, stored, stored, author, happened=happened)


def save_run(work: Work, conversation_id: str, ticket: Ticket, before: StoredTicket | None, author: str) -> None:
    """As a turn has left it."""
    conversation, outline = work.open(conversation_id), ticket.outline()
    stored = before._replace(outline=outline) if before else StoredTicket(outline, conversation.id, work.now, work.now)
    if not before or before.outline.pause_id != outline.pause_id:
        # Something has happened, so whoever snoozed it is reminded now.
        stored = stored._replace(review_since=work.now, wake_at=outline.wake_at, snoozed_until=None)
    elif before.outline.wake_at != outline.wake_at:
        # Otherwise a timer that has fired stays fired.
        stored = stored._replace(wake_at=outline.wake_at)
    if not outline.review:
        stored = stored._replace(review_since=None)
    if before and before.outline.team != outline.team:
        stored = stored._replace(assignee_id=None)
    elif not before and ticket.input.staff_id:
        starter = staff.find(work.conn, ticket.input.staff_id, work.now)
        stored = stored._replace(assignee_id=starter.id if starter and serves(starter, outline.team) else None)
    conversation.has_tickets = True
    save(work, stored, before, author, ticket, _timeout_line(outline, before))


def _timeout_line(outline: TicketOutline, before: StoredTicket | None) -> dict[str, str]:
    if not before or outline.timed_out == before.outline.timed_out:
        return {}
    return {"event": "approved_by_timeout" if outline.result is TicketStatus.APPROVED else "review_timed_out"}


def save(
    work: Work,
    stored: StoredTicket,
    before: StoredTicket | None,
    author: str,
    state: Ticket | None = None,
    happened: Mapping[str, object] | None = None,
) -> StoredTicket:
    """Every change of a ticket comes through here."""
    stored = stored._replace(revision=stored.revision + 1, updated_at=work.now)
    if stored.outline.status in OPEN_STATUSES:
        stored = stored._replace(closed_at=None)
    else:
        stored = stored._replace(closed_at=stored.closed_at or work.now, snoozed_until=None, remind_id=None)
    if work.clocks.may_time(stored, before):
        stored = work.clocks.follow_ticket(stored, before)
    customer_name = work.open(stored.conversation_id).name_for_staff if stored.conversation_id else None
    tickets.save(work.conn, stored, state, customer_name, is_new=before is None)
    if stored.conversation_id and not (before and (before.outline, before.tags) == (stored.outline, stored.tags)):
        work.touch(stored.conversation_id)
    tickets.record_change(work.conn, stored, before, author, happened or {})
    watchers = (watch_room(stored.conversation_id),) if stored.conversation_id else ()
    view = views.ticket(stored, customer_name)
    work.events += [Event("ticket", watchers, view), changed_event(stored)]
    if (reminded := _reminded(stored)) and not (before and _reminded(before)):
        work.events.append(Event("reminder", (member_room(reminded),), views.reminder(stored)))
    _announce_reviews(work, stored, before)
    return stored


def changed_event(stored: StoredTicket) -> Event:
    whose = {"reminds": _reminded(stored), "followed_up_by": tickets.followed_up_by(stored)}
    return Event("ticket_changed", (ALL_STAFF,), TicketChanged(ticket_id=stored.outline.id, **whose))


def team_rooms(work: Work, team: str) -> tuple[str, ...]:
    """Where a team's new work is announced. Work that nobody serves is everybody's."""
    return rooms_serving(team) if staff.is_served(work.conn, team) else (ALL_STAFF,)


def _reminded(stored: StoredTicket) -> str | None:
    return None if stored.snoozed_until else stored.remind_id


def _announce_reviews(work: Work, stored: StoredTicket, before: StoredTicket | None) -> None:
    now, was = stored.outline, before.outline if before else None
    same = bool(was and stored.review_since and (was.pause_id, was.team) == (now.pause_id, now.team))
    if before and before.review_since and not same:
        work.events.append(Event("review_closed", (ALL_STAFF,), views.review_closed(before)))
    # A review warns of its order's other tickets, so theirs change with this one.
    orders = {outline.order_id for outline in (now, was) if outline and outline.order_id}
    others = [one for one in tickets.of_orders(work.conn, orders) if one.outline.id != now.id]
    for review in views.reviews(work.conn, [one for one in (stored, *others) if one.review_since]):
        name = "review" if review.ticket_id == now.id and not same else "review_changed"
        work.events.append(Event(name, team_rooms(work, review.team), review))
