"""How long a visit's customer waited, and for whom."""

from collections.abc import Iterator
from heapq import merge
from operator import attrgetter
from typing import NamedTuple

from bot.insight.story import HolderChange, Visit
from bot.store.conversations import WITH_PEOPLE
from bot.store.log import LogEntry
from graph.values import Holder, Role

BOT = "bot"
QUEUE = "queue"


class Delay(NamedTuple):
    # `BOT`, `QUEUE` or an account's id.
    author: str
    seconds: float
    # The reply that ended it, or else the last message before it ended.
    entry: LogEntry


def first_response(visit: Visit) -> float | None:
    reply = next((entry for entry in visit.messages if entry.role in (Role.BOT, Role.AGENT)), None)
    return _since(visit.entries[0].at, reply.at) if reply else None


def wait_for_person(visit: Visit) -> float | None:
    """From entering the queue to an agent's first word. None without either."""
    reply = next((entry for entry in visit.messages if entry.role == Role.AGENT), None)
    queued = visit.handoff and visit.handoff.holder == Holder.QUEUED
    return _since(visit.handoff.at, reply.at) if visit.handoff and queued and reply else None


def waits_for_teams(visit: Visit) -> Iterator[tuple[str, float | None]]:
    """Each time that it came to a team's queue: the team, and how long it took to reply, if it did."""
    queued = (move for move in visit.moves if move.holder == Holder.QUEUED and move.team)
    replies = [entry.at for entry in visit.messages if entry.role == Role.AGENT]
    team, since = "", 0.0
    for at, next_team in merge(((move.at, move.team or "") for move in queued), ((at, "") for at in replies)):
        if team and next_team != team:
            yield team, None if next_team else _since(since, at)
        if next_team != team:
            team, since = next_team, at
    if team:
        yield team, None


def delays(visit: Visit) -> Iterator[Delay]:
    """An agent's clock starts when they take the conversation. The time before that is the queue's."""
    owed_since: float | None = None
    holder: str = Holder.BOT
    last = visit.entries[0]
    events: Iterator[HolderChange | LogEntry] = merge(visit.messages, visit.moves, key=attrgetter("at"))
    for event in events:
        if isinstance(event, HolderChange):
            if holder == Holder.QUEUED and owed_since is not None:
                yield Delay(QUEUE, _since(owed_since, event.at), last)
            holder = event.holder
            owed = holder == Holder.QUEUED or (holder in WITH_PEOPLE and owed_since is not None)
            owed_since = event.at if owed else None
        elif event.role == Role.CUSTOMER:
            owed_since, last = owed_since or event.at, event
        elif event.role != Role.SYSTEM:
            if owed_since is not None:
                yield Delay(event.staff_id or BOT, _since(owed_since, event.at), event)
            owed_since = None


def time_held(visit: Visit) -> Iterator[tuple[str, float]]:
    """Each spell that an agent had it. One that has not ended lasts until the latest message."""
    ends = [*(move.at for move in visit.moves[1:]), visit.entries[-1].at]
    for move, end in zip(visit.moves, ends, strict=False):
        if move.holder == Holder.AGENT and move.staff_id:
            yield move.staff_id, _since(move.at, end)


def _since(start: float, end: float) -> float:
    """Workers' clocks may disagree a little."""
    return max(end - start, 0)
