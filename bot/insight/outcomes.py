"""How a visit ended. This is the one definition of resolution."""

from collections.abc import Sequence

from bot.insight.story import Visit
from bot.insight.turn_facts import TurnFacts
from bot.store.log import LogEntry
from bot.wire.reports import Outcome
from graph.state.ticket import Awaited
from graph.values import Kind

GOOD_RATING = 4
POOR_RATING = 2


def outcome_of(visit: Visit) -> Outcome:
    """Among those that the bot had alone, the last question decides. One under way counts as it stands."""
    if visit.handoff:
        return Outcome.HANDED_OFF
    if any(Awaited.REVIEW in facts.awaits for facts in visit.turns.values()):
        return Outcome.REVIEWED
    if not visit.has_request:
        return Outcome.NO_QUESTION
    outcome = Outcome.UNRESOLVED
    for turn, facts in visit.turns.items():
        outcome = _after(facts, visit.replies[turn]) or outcome
        if outcome is Outcome.LEFT and (facts.thanked or turn in visit.completions):
            outcome = Outcome.CONFIRMED
    score = visit.rating[0] if visit.rating else None
    if score and score <= POOR_RATING:
        return Outcome.UNRESOLVED
    return Outcome.CONFIRMED if score and score >= GOOD_RATING and outcome is Outcome.LEFT else outcome


def _after(facts: TurnFacts, replies: Sequence[LogEntry]) -> Outcome | None:
    """None for a turn that changes nothing, such as a greeting."""
    kinds = [reply.kind for reply in replies]
    votes = {reply.helpful for reply in replies}
    left_asking = bool(kinds) and kinds[-1] in (Kind.ASK, Kind.CHOICES) and Awaited.FEEDBACK not in facts.awaits
    if False in votes or Kind.MISS in kinds or left_asking:
        return Outcome.UNRESOLVED
    if True in votes:
        return Outcome.CONFIRMED
    if Kind.ANSWER in kinds or Kind.TICKET in kinds or (facts.intent and Kind.TEXT in kinds):
        return Outcome.LEFT
    return None if facts.solved is None else Outcome.CONFIRMED if facts.solved else Outcome.UNRESOLVED
