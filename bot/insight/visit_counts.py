"""What one visit adds to the figures.

A count is named `figure:key`, and holds how many times it happened and a total. A report adds counts up, and a
figure's conversations are the visits that carry its count, so the two cannot disagree.
"""

from collections.abc import Iterator
from datetime import datetime
from typing import TypeAlias

from bot.insight import delays
from bot.insight.sentiments import sentiment_in
from bot.insight.story import Visit
from bot.store.conversations import WITH_PEOPLE
from bot.wire.reports import Outcome
from graph.values import Holder, Kind, Role

Counts: TypeAlias = dict[str, tuple[int, float]]
_Count: TypeAlias = tuple[str, float]

TAKEOVER = "takeover"
UNCLEAR = "unclear"


def counts_of(visit: Visit, outcome: Outcome, began: datetime) -> Counts:
    counts: Counts = {}
    for name, amount in (*_overall(visit, outcome, began), *_people(visit), *_teams(visit), *_bot(visit)):
        times, total = counts.get(name, (0, 0))
        counts[name] = times + 1, round(total + amount, 3)
    return counts


def intent_of(visit: Visit) -> str | None:
    """The first request, passing over a call for a person if the customer also said what it was about."""
    requests = [facts for facts in visit.turns.values() if facts.intent]
    intents = [facts.intent for facts in requests if not facts.guessed]
    called = "human" in intents or visit.inputs("button")
    otherwise = "human" if called else UNCLEAR if requests else None
    return next((intent for intent in intents if intent != "human"), otherwise)


def reason_of(visit: Visit) -> str | None:
    if visit.handoff is None:
        return None
    return visit.handoff.cause if visit.handoff.holder == Holder.QUEUED else TAKEOVER


def _overall(visit: Visit, outcome: Outcome, began: datetime) -> Iterator[_Count]:
    yield f"outcome:{outcome}", 0
    yield f"hour:{began.hour}", 0
    yield f"sentiment:{sentiment_in(visit)}", 0
    if intent := intent_of(visit):
        yield f"intent:{outcome}:{intent}", 0
    for request in dict.fromkeys(request for facts in visit.turns.values() for request in facts.requests):
        yield f"request:{request}:{outcome}", 0
    if visit.closed_at is None:
        yield "open:", 0
    if visit.rating:
        yield f"rating:{visit.rating[0]}", 0
    if (seconds := delays.first_response(visit)) is not None:
        yield f"first_response:{_rounded(seconds)}", 0
    for entry in visit.messages:
        if entry.role != Role.SYSTEM:
            yield f"messages:{entry.role}", 0


def _people(visit: Visit) -> Iterator[_Count]:
    for decided in visit.inputs("decided"):
        yield f"agent_decision:{decided['by']}", 0
    if (reason := reason_of(visit)) is None:
        return
    yield f"reason:{reason}", 0
    if (seconds := delays.wait_for_person(visit)) is not None:
        yield f"wait:{_rounded(seconds)}", 0
    elif reason != TAKEOVER:
        yield "unanswered:", 0
    held: dict[str, float] = {}
    for agent, seconds in delays.time_held(visit):
        held[agent] = held.get(agent, 0) + seconds
    yield from ((f"agent:{agent}", seconds) for agent, seconds in held.items())
    for delay in delays.delays(visit):
        if delay.author in held:
            yield f"agent_reply:{delay.author}", delay.seconds
    authors = [entry.staff_id for entry in visit.messages if entry.staff_id]
    yield from ((f"agent_message:{author}", 0) for author in authors)
    if authors and visit.rating:
        yield f"agent_rating:{authors[-1]}", visit.rating[0]


def _teams(visit: Visit) -> Iterator[_Count]:
    spells = [move for move in visit.moves if move.holder in WITH_PEOPLE and move.team]
    yield from ((f"team:{team}", 0) for team in {move.team for move in spells})
    for team, seconds in delays.waits_for_teams(visit):
        yield f"team_unanswered:{team}" if seconds is None else f"team_wait:{_rounded(seconds)}:{team}", 0
    if spells and visit.rating:
        yield f"team_rating:{spells[-1].team}", visit.rating[0]


def _bot(visit: Visit) -> Iterator[_Count]:
    for entry in visit.messages:
        if entry.kind == Kind.ANSWER and entry.entry_id:
            yield f"entry:{entry.entry_id}", entry.helpful is False
    for facts in visit.turns.values():
        if facts.model_ms is not None:
            yield f"model:{_rounded(facts.model_ms / 1000)}", facts.tokens
        yield from ((f"{flag}:", 0) for flag in facts.flags if flag in ("model_failed", "guard_blocked"))


def _rounded(seconds: float) -> float:
    """Two significant figures, so that a day's durations are a few dozen tallies and still give a median."""
    return float(f"{round(seconds, 2):.2g}")
