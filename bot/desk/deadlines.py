"""Telling of deadlines as they come near and pass, escalating, and applying changed rules to work under way."""

import hashlib
import time

from sqlalchemy import Connection, select

from bot.background import Lease
from bot.conversation import holding, ticketing
from bot.conversation.clocks import NEEDS_A_PERSON
from bot.conversation.transcript import Line, notify, say
from bot.conversation.work import Work
from bot.events import Event, member_room
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store import conversations, deadlines, shared_state, staff
from bot.store.conversations import ConversationRow
from bot.store.deadlines import Clock
from bot.store.tables.conversations import tickets
from bot.store.tables.desk import deadlines as clocks
from bot.store.tickets import StoredTicket
from bot.texts import team_name, text
from bot.turns.committer import Committer
from bot.wire.deadlines import DeadlinePassed, DeadlineTarget
from bot.wire.desk import SlaPolicy
from graph.values import Holder, Kind, Role

BATCH = 200
# From here on the console calls work urgent.
URGENT = 90
_PLANNED = "deadlines_planned"


async def tell_passed(committer: Committer) -> None:
    """Every worker makes this pass, and the unit checks again under the lock."""
    for clock in await committer.db.read(deadlines.come_due, time.time(), BATCH):
        await committer.commit(clock.conversation_id or clock.id, _pass, clock)


def _pass(work: Work, seen: Clock) -> None:
    if (subject := _brought_up_to_date(work, seen.conversation_id, seen.ticket_id)) is None:
        deadlines.remove(work.conn, seen.id)
        return
    clock = deadlines.find(work.conn, seen.id)
    if clock is None or clock.next_at is None or clock.next_at > work.now:
        return
    clock.warned, clock.missed = True, clock.due_at <= work.now
    if clock.missed:
        clock.counted_team, clock.counted_staff_id = clock.team, clock.staff_id
    deadlines.save(work.conn, clock)
    policy = next((one for one in work.settings.desk.policies if clock.missed and one.name == clock.policy), None)
    if isinstance(subject, StoredTicket):
        moved_to = _mark_ticket(work, subject, clock, policy)
    else:
        moved_to = _escalate_conversation(work, subject, clock, policy) if policy else None
    passed = DeadlinePassed(**dict(clock.view()), stage="missed" if clock.missed else "near", escalated_to=moved_to)
    rooms = (
        *(ticketing.team_rooms(work, clock.team) if clock.team else ()),
        *([member_room(clock.staff_id)] if clock.staff_id else []),
    )
    work.events.append(Event("deadline_passed", rooms, passed))


def _brought_up_to_date(
    work: Work, conversation_id: str | None, ticket_id: str | None
) -> ConversationRow | StoredTicket | None:
    """The ticket, or else the conversation, locked and with its clocks under the present rules. None if it is gone."""
    try:
        subject = ticketing.lock(work, ticket_id) if ticket_id else work.open(conversation_id or "")
    except Refusal:
        return None
    if isinstance(subject, ConversationRow):
        work.clocks.follow_conversation(subject)
    elif (timed := work.clocks.follow_ticket(subject, subject)) != subject:
        return ticketing.save(work, timed, subject, "")
    return subject


def _mark_ticket(work: Work, stored: StoredTicket, clock: Clock, policy: SlaPolicy | None) -> str | None:
    stored = ticketing.record(work, stored, "", {"event": "deadline_missed" if clock.missed else "deadline_near"})
    if policy is None:
        return None
    team, outline = _next_team(work, clock, policy), stored.outline
    priority = max(outline.priority, URGENT) if policy.make_urgent else outline.priority
    ticketing.edit(work, stored, "", team=team or outline.team, priority=priority)
    return team


def _next_team(work: Work, clock: Clock, policy: SlaPolicy) -> str | None:
    return policy.escalate_to if policy.escalate_to in set(staff.team_names(work.conn)) - {clock.team} else None


def _escalate_conversation(work: Work, conversation: ConversationRow, clock: Clock, policy: SlaPolicy) -> str | None:
    """A customer is not taken from an agent who has begun to talk with them."""
    if policy.make_urgent:
        conversation.priority = max(conversation.priority, URGENT)
    team = _next_team(work, clock, policy) if conversation.queued_at else None
    if team and conversation.holder is Holder.BOT:
        # Their message waits, and they go on talking to the bot.
        conversation.team = team
    elif team:
        if conversation.holder is Holder.AGENT:
            notify(work, conversation, "transferred", Kind.HANDOFF)
        offered = conversation.offered
        holding.to_queue(work, conversation, holding.desk_handoff(work, conversation, "deadline_missed", team))
        conversation.offered = offered
    language = work.settings.language
    target = text(language, f"deadline.{DeadlineTarget(clock.target)}")
    note = text(language, "deadline.note", target=target, policy=policy.name)
    if team:
        note += text(language, "deadline.escalated", team=team_name(language, team))
    say(work, conversation, Line(Role.SYSTEM, Kind.NOTE, note))
    return team


class Replanner:
    """After hours or policies change, in the console or in the file, gives work under way its new deadlines."""

    def __init__(self, committer: Committer) -> None:
        self._committer = committer
        self._lease = Lease(committer.db, "replanning", committer.worker)
        self._settings: Settings | None = None
        self._seen_at = 0.0
        self._done = False

    async def catch_up(self) -> None:
        committer, settings = self._committer, self._committer.settings
        if settings is not self._settings:
            self._settings, self._seen_at, self._done = settings, time.time(), False
        # By then no worker is still using the rules from before.
        if self._done or time.time() - self._seen_at < 2 * settings.timing.sweep_s:
            return
        plan = _fingerprint(settings)
        if (await committer.db.read(shared_state.get, _PLANNED) or "") != plan:
            if not await self._lease.held():
                return
            await replan(committer)
            await committer.db.write(shared_state.put, _PLANNED, plan)
        self._done = True


async def replan(committer: Committer) -> None:
    for conversation_id, ticket_id in await committer.db.read(_under_way):
        await committer.commit(conversation_id or "", _brought_up_to_date, conversation_id, ticket_id)


def _fingerprint(settings: Settings) -> str:
    rules = settings.desk.model_dump_json(include={"hours", "holidays", "workdays", "policies"})
    return hashlib.sha256(f"{settings.timezone.key} {rules}".encode()).hexdigest() if settings.desk.policies else ""


def _under_way(conn: Connection) -> set[tuple[str | None, str | None]]:
    """Work that has a clock, or may need one."""
    c, t = clocks.c, tickets.c
    timed = select(c.conversation_id, c.ticket_id).where(c.open_for.is_not(None))
    for_people = select(t.conversation_id, t.id).where(t.closed_at.is_(None), t.status.in_(NEEDS_A_PERSON))
    found = {(key, ticket_id) for key, ticket_id in conn.execute(timed.union(for_people))}
    return found | {(conversation.id, None) for conversation in conversations.on_the_desk(conn)}
