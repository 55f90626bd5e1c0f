"""The questions of a visit that the knowledge base did not settle."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.insight.masking import mask
from bot.insight.story import Visit
from bot.insight.turn_facts import Lookup, TurnFacts, as_kept
from bot.store.log import LogEntry
from bot.wire.gaps import GapKind
from graph.values import Kind, Role
from kb.text import normalise, squeeze

# The longest of an agent's first few messages is taken for the answer, which passes over "hello" and "one moment".
_AGENT_MESSAGES = 4
_SHORTEST_QUESTION = 2
# Room for a pick, an "oh" or two, and the verdict.
_TURNS_AFTER = 4
# Shorter words to an agent are "hello" or "are you there".
_SHORTEST_TO_AGENT = 6


class Unsettled(NamedTuple):
    position: int
    part: int
    at: float
    kind: GapKind
    text: str
    entry_id: str | None
    agent_answer: str | None = None


def unsettled_in(visit: Visit) -> list[Unsettled]:
    # Somebody who repeats a question has asked it once, and its last try tells how it ended.
    distinct = {_letters(one.text): one for one in _put_to_the_bot(visit)}
    found = [one for letters, one in distinct.items() if len(letters) >= _SHORTEST_QUESTION]
    if visit.handoff is None:
        return found
    handed_at = visit.handoff.at
    later = [entry for entry in visit.messages if entry.at > handed_at]
    answer = _agents_answer(later)
    before = [turn for turn in visit.entries if turn.position in visit.turns and turn.at <= handed_at]
    asked = [turn.position for turn in before if _is_a_request(visit.turns[turn.position])]
    if asked:
        return [one._replace(agent_answer=answer) if one.position == asked[-1] else one for one in found]
    # The customer went straight to a person, and asked there.
    told = (entry for entry in later if entry.role == Role.CUSTOMER and len(_letters(entry.text)) >= _SHORTEST_TO_AGENT)
    if first := next(told, None):
        text = as_kept(first.text)
        answer = _agents_answer([entry for entry in later if entry.position > first.position])
        if len(_letters(text)) >= _SHORTEST_TO_AGENT:
            found.append(Unsettled(first.position, 0, first.at, GapKind.HANDOFF, text, None, answer))
    return found


def _put_to_the_bot(visit: Visit) -> Iterator[Unsettled]:
    turns = [entry for entry in visit.entries if entry.position in visit.turns]
    for index, turn in enumerate(turns):
        following = [later.position for later in turns[index + 1 : index + 1 + _TURNS_AFTER]]
        for part, lookup in enumerate(_questions(visit, turn)):
            if verdict := _verdict(visit, lookup, turn.position, following):
                yield Unsettled(turn.position, part, turn.at, verdict[0], lookup.text, verdict[1])


def _questions(visit: Visit, turn: LogEntry) -> tuple[Lookup, ...]:
    """With one that the catalogue, the shop or an app answered, since that answer can be turned down too."""
    facts = visit.turns[turn.position]
    answered = any(reply.kind == Kind.ANSWER for reply in visit.replies[turn.position])
    if answered and facts.intent and not (facts.lookups or facts.picked) and turn.role == Role.CUSTOMER:
        return (Lookup(text=as_kept(turn.text), result="answered"),)
    return facts.questions


def _verdict(visit: Visit, lookup: Lookup, turn: int, following: list[int]) -> tuple[GapKind, str | None] | None:
    """What went wrong with a question, which often shows only in the turns after it, and the entry concerned."""
    after = visit.turns[following[0]] if following else TurnFacts()
    replies_after = visit.replies[following[0]] if following else []
    if lookup.result == "handed_off":
        return GapKind.HANDOFF, lookup.closest
    if lookup.result == "missed":
        return GapKind.MISS, lookup.closest
    if lookup.result == "offered":
        if picked := after.picked and next((reply for reply in replies_after if reply.entry_id), None):
            return _rejection(visit, [picked], following[1:]) or GapKind.PICKED, picked.entry_id
        if after.picked:
            # Either none of the choices fitted, or the customer chose to have something done.
            return None if after.intent else (GapKind.MISS, None)
        return GapKind.UNSURE, lookup.closest
    answers = [reply for reply in visit.replies[turn] if reply.kind == Kind.ANSWER]
    own = [reply for reply in answers if reply.entry_id == lookup.closest] or answers
    kind = _rejection(visit, own, following)
    return (kind, own[0].entry_id if own else None) if kind else None


def _rejection(visit: Visit, answers: list[LogEntry], following: list[int]) -> GapKind | None:
    """How the customer turned an answer down, if they did so before going on to something else."""
    if any(answer.helpful is False for answer in answers):
        return GapKind.UNHELPFUL
    thanked = False
    for turn in following:
        facts = visit.turns[turn]
        if facts.solved is False:
            return GapKind.UNHELPFUL
        if facts.solved or _is_a_request(facts):
            break
        thanked |= facts.thanked
        if not thanked and any(reply.kind == Kind.HANDOFF for reply in visit.replies[turn]):
            return GapKind.HANDOFF
    return None


def _is_a_request(facts: TurnFacts) -> bool:
    """Something of its own, and not a call for a person, a complaint or a word on the choices."""
    return bool(facts.questions) or facts.intent not in (None, "human", "complaint")


def _agents_answer(messages: list[LogEntry]) -> str | None:
    said = [entry.text for entry in messages if entry.role == Role.AGENT][:_AGENT_MESSAGES]
    return mask(max(said, key=len, default="")) or None


def _letters(text: str) -> str:
    return squeeze(normalise(text))
