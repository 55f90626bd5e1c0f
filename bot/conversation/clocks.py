"""Keeping SLA clocks in step with their conversations and tickets, in the transaction that changes those."""

import secrets
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlalchemy import Connection

from bot.events import ALL_STAFF, Event
from bot.settings import Settings
from bot.settings.hours import ALWAYS_OPEN, Calendar
from bot.store import conversations, deadlines
from bot.store.conversations import ConversationRow
from bot.store.deadlines import OF_CONVERSATIONS, Clock
from bot.store.tickets import StoredTicket
from bot.wire.deadlines import DeadlineTarget
from bot.wire.desk import SlaPolicy
from graph.values import Holder, TicketStatus, Tier

# The share of the time to a hand-set due time after which it is near.
_WARN_SHARE = 0.8
# A ticket's clock starts when it first needs a person.
NEEDS_A_PERSON = (TicketStatus.REVIEW, TicketStatus.WITH_PERSON)


class TimedWork(NamedTuple):
    """What a deadline is for."""

    conversation_id: str | None
    ticket_id: str | None
    team: str | None
    staff_id: str | None
    tier: str
    priority: int


@dataclass(frozen=True, slots=True)
class Clocks:
    conn: Connection
    settings: Settings
    now: float
    events: list[Event]

    def follow_conversation(self, conversation: ConversationRow) -> None:
        row = conversation
        subject = TimedWork(row.id, None, row.team, row.agent_id, row.tier, row.priority)
        clocks = deadlines.open_for(self.conn, row.id, *OF_CONVERSATIONS)
        first_reply, resolution = map(clocks.get, OF_CONVERSATIONS)
        replied = row.holder is Holder.AGENT
        if row.on_the_desk and row.queued_at:
            self._run(DeadlineTarget.FIRST_REPLY, first_reply, subject)
        elif first_reply:
            self.end(first_reply, counts=replied)
        if row.on_the_desk:
            self._run(DeadlineTarget.RESOLUTION, resolution, subject)
        elif resolution:
            self.end(resolution, counts=resolution.staff_id is not None and first_reply is None)

    def may_time(self, stored: StoredTicket, before: StoredTicket | None) -> bool:
        """Spares a turn the queries of `follow_ticket`. A paused clock has no due time to give it away."""
        if any(one and one.due_at is not None for one in (stored, before)):
            return True
        may_have_begun = before is not None or stored.outline.status in NEEDS_A_PERSON
        return may_have_begun and any(policy.ticket_s for policy in self.settings.desk.policies)

    def follow_ticket(self, stored: StoredTicket, before: StoredTicket | None) -> StoredTicket:
        """Returns it with its due time, which is its policy's unless somebody has chosen one."""
        outline, target = stored.outline, DeadlineTarget.TICKET
        old = deadlines.open_for(self.conn, outline.id, target).get(target)
        if stored.closed_at:
            if old:
                self.end(old, counts=outline.status is not TicketStatus.CANCELLED)
            return stored
        conversation = conversations.find(self.conn, stored.conversation_id) if stored.conversation_id else None
        tier = conversation.tier if conversation else Tier.STANDARD
        subject = TimedWork(
            stored.conversation_id, outline.id, outline.team, stored.assignee_id, tier, outline.priority
        )
        # Neither the policy's own time, nor one that is left from before it was reopened.
        inherited = (old.policy and old.due_at) if old else (before and before.closed_at and before.due_at)
        if stored.due_at is not None and stored.due_at != inherited:
            self._run_until(stored.due_at, old, subject)
            return stored
        if old and not old.policy:
            self.end(old, counts=False)
            old = None
        paused = outline.status is TicketStatus.ASKING
        clock = self._run(target, old, subject, paused=paused) if old or outline.status in NEEDS_A_PERSON else None
        return stored._replace(due_at=clock.due_at if clock and clock.running else None)

    def _run(
        self, target: DeadlineTarget, old: Clock | None, subject: TimedWork, *, paused: bool = False
    ) -> Clock | None:
        """Under the policy that covers the subject now. Where none does, a clock keeps the one that it has."""
        able = [policy for policy in self.settings.desk.policies if _limit(policy, target)]
        kept = [policy for policy in able if old and policy.name == old.policy]
        policy = next((policy for policy in able if _covers(policy, subject)), next(iter(kept), None))
        if policy is None:
            if old:
                self.end(old, counts=False)
            return None
        clock = self._held(old or self._new(target, subject), subject)
        calendar = Calendar(self.settings.desk, self.settings.timezone) if policy.business_hours else ALWAYS_OPEN
        if paused and clock.since is not None:
            clock.spent_s, clock.since = clock.spent_s + calendar.between(clock.since, self.now), None
        elif not paused:
            clock.since = clock.since or self.now
            if not clock.missed:
                limit, clock.policy = _limit(policy, target), policy.name
                clock.due_at = calendar.after(clock.since, limit - clock.spent_s)
                clock.warn_at = calendar.after(clock.since, limit * policy.warn_percent / 100 - clock.spent_s)
        return self._save(clock, old)

    def _run_until(self, due_at: float, old: Clock | None, subject: TimedWork) -> None:
        """A ticket's due time that somebody chose. A deadline that was missed stays missed, and this is a new one."""
        if old and (old.policy or old.due_at != due_at):
            self.end(old, counts=False)
            old = None
        warn_at = min(due_at, self.now + (due_at - self.now) * _WARN_SHARE)
        clock = old or replace(self._new(DeadlineTarget.TICKET, subject), due_at=due_at, warn_at=warn_at)
        self._save(self._held(clock, subject), old)

    def end(self, old: Clock, *, counts: bool) -> None:
        """Work that went away unserved, and in time, counts neither as met nor as missed."""
        clock = replace(old, open_for=None, missed=old.missed or (old.running and old.due_at < self.now))
        if not old.missed:
            clock.counted_team, clock.counted_staff_id = old.team, old.staff_id
        if counts or clock.missed:
            deadlines.save(self.conn, clock)
        else:
            deadlines.remove(self.conn, clock.id)
        self.events.append(Event("deadline", (ALL_STAFF,), clock.view()))

    def _new(self, target: DeadlineTarget, subject: TimedWork) -> Clock:
        conversation_id, ticket_id = subject.conversation_id, subject.ticket_id
        key = secrets.token_hex(8)
        return Clock(key, target, conversation_id, ticket_id, self.now, ticket_id or conversation_id, since=self.now)

    def _held(self, clock: Clock, subject: TimedWork) -> Clock:
        return replace(clock, conversation_id=subject.conversation_id, team=subject.team, staff_id=subject.staff_id)

    def _save(self, clock: Clock, old: Clock | None) -> Clock:
        if clock != old:
            deadlines.save(self.conn, clock, new=old is None)
            self.events.append(Event("deadline", (ALL_STAFF,), clock.view()))
        return clock


def _limit(policy: SlaPolicy, target: DeadlineTarget) -> float:
    return getattr(policy, f"{target}_s") or 0


def _covers(policy: SlaPolicy, subject: TimedWork) -> bool:
    return (
        (not policy.teams or subject.team in policy.teams)
        and (not policy.tiers or subject.tier in policy.tiers)
        and subject.priority >= policy.min_priority
    )
