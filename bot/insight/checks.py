"""The quality checks that need no model, on one closed visit."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.insight.delays import BOT, QUEUE, delays
from bot.insight.story import Visit
from bot.store.log import LogEntry
from bot.wire.quality import FindingKind, QualityRules
from graph.model.guards import MAX_REPLY, check_reply
from graph.model.values import Passage, Sources
from graph.values import Kind, Role
from kb.text import normalise, phrasing_key

# The knowledge base's passages for a text.
LookUp = Callable[[str], Sequence[Passage]]

# People rightly say "one moment" more than once.
_SHORTEST_REPEAT = 12
_REPEATABLE = {Role.BOT: (Kind.ANSWER, Kind.MISS), Role.AGENT: (Kind.TEXT,)}
# The guards forbid these to a model, which can do nothing. From a person they are everyday speech.
_EVERYDAY = re.compile(
    r"立即|立刻|马上|即刻|即时|实时|随时|任何|所有|全部|无论|不论|不管|优先|immediate|instant|right |at once|any ?time"
    r"|always|everything|no matter|collect|priorit"
)


class QualityFault(NamedTuple):
    kind: FindingKind
    author: str
    entry: LogEntry
    found: str = ""
    amount: float | None = None


def check(visit: Visit, rules: QualityRules, look_up: LookUp) -> list[QualityFault]:
    every = {
        FindingKind.SLOW_REPLY: _slow_replies(visit, rules),
        FindingKind.FORBIDDEN_WORD: _forbidden_words(visit, rules),
        FindingKind.UNSOURCED_PROMISE: _promises(visit, look_up),
        FindingKind.REPEATED_ANSWER: _repeats(visit),
        FindingKind.LOW_RATING: _low_rating(visit, rules),
    }
    return [one for kind, found in every.items() if kind in rules.checks for one in found]


def answerable_for(visit: Visit) -> str:
    """Whom a verdict on the whole visit falls to: the last agent who spoke, else the queue or the bot."""
    agents = [entry.staff_id for entry in visit.messages if entry.staff_id]
    return agents[-1] if agents else QUEUE if visit.handoff else BOT


def _ours(visit: Visit) -> list[LogEntry]:
    return [entry for entry in visit.messages if entry.role in (Role.BOT, Role.AGENT)]


def _slow_replies(visit: Visit, rules: QualityRules) -> Iterator[QualityFault]:
    for author, seconds, entry in delays(visit):
        if seconds > {BOT: rules.slow_bot_s, QUEUE: rules.slow_queue_s}.get(author, rules.slow_agent_s):
            yield QualityFault(FindingKind.SLOW_REPLY, author, entry, amount=round(seconds))


def _forbidden_words(visit: Visit, rules: QualityRules) -> Iterator[QualityFault]:
    spellings = _spellings(tuple(rules.forbidden_words))
    for entry in _ours(visit):
        text = normalise(entry.text)
        used = [word for word, spelling in spellings if spelling in text and _stands_alone(spelling, text)]
        if used:
            yield QualityFault(FindingKind.FORBIDDEN_WORD, entry.staff_id or BOT, entry, ", ".join(used))


@lru_cache(maxsize=1)
def _spellings(words: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(word, spelling) for word in words if (spelling := normalise(word))]


def _stands_alone(spelling: str, text: str) -> bool:
    """An English word inside another, as "ass" in "glass", does not count."""
    before, after = (r"(?<![a-z])" * _is_latin(spelling[0]), r"(?![a-z])" * _is_latin(spelling[-1]))
    return re.search(before + re.escape(spelling) + after, text) is not None


def _is_latin(character: str) -> bool:
    return "a" <= character <= "z"


def _promises(visit: Visit, look_up: LookUp) -> Iterator[QualityFault]:
    """The bot's other replies are the shop's own words, or a tool's, and so are their own source."""
    told: list[Passage] = []
    asked = ""
    for entry in visit.messages:
        worded = entry.kind == Kind.ANSWER and entry.turn in visit.turns and visit.turns[entry.turn].worded
        if entry.role == Role.CUSTOMER:
            asked = entry.text[:MAX_REPLY] or asked
        elif entry.role == Role.AGENT or worded:
            if _unsourced(entry.text, ()):
                passages = (*told, *look_up(entry.text[:MAX_REPLY]), *(look_up(asked) if asked else ()))
                if promises := _unsourced(entry.text, passages):
                    yield QualityFault(FindingKind.UNSOURCED_PROMISE, entry.staff_id or BOT, entry, ", ".join(promises))
        elif entry.kind in (Kind.ANSWER, Kind.TICKET):
            told = [*told[-4:], Passage(id=str(entry.position), title="", text=entry.text)]


def _unsourced(text: str, passages: Sequence[Passage]) -> list[str]:
    sources = Sources(passages=tuple(passages))
    pieces = (text[start : start + MAX_REPLY] for start in range(0, len(text), MAX_REPLY))
    blocks = (block for piece in pieces for block in check_reply(piece, sources) if block.guard == "promise")
    return list(dict.fromkeys(block.found for block in blocks if not _EVERYDAY.match(block.found)))


def _repeats(visit: Visit) -> Iterator[QualityFault]:
    said: dict[tuple[str, str], list[LogEntry]] = defaultdict(list)
    for entry in _ours(visit):
        if entry.role and entry.kind in _REPEATABLE[entry.role]:
            said[entry.staff_id or BOT, phrasing_key(entry.text)].append(entry)
    for (author, key), entries in said.items():
        if len(entries) > 1 and (author == BOT or len(key) >= _SHORTEST_REPEAT):
            yield QualityFault(FindingKind.REPEATED_ANSWER, author, entries[1], amount=len(entries))


def _low_rating(visit: Visit, rules: QualityRules) -> Iterator[QualityFault]:
    if visit.rating and visit.rating[0] <= rules.low_rating:
        score, request = visit.rating
        comment = next((rated["comment"] for rated in reversed(visit.inputs("rated"))), "")
        earlier = [entry for entry in _ours(visit) if entry.position < request.position]
        yield QualityFault(
            FindingKind.LOW_RATING, answerable_for(visit), earlier[-1] if earlier else request, comment, score
        )
