"""Guards against a reply that uses a source's own words to say something else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest

from graph.model.evidence import EvidenceSource
from graph.model.figures import Figure
from graph.model.statements import NOT, PERMITS, Statement, runs_of, turned, words_of
from graph.model.values import BlockReason
from kb.text import has_chinese

_PAYS = r"(?:自[己行])?来?(?:承担|负担|支付|出|付|自理|负责)"
_PAYS_EN = r"(?:'ll| will| must| would| have to| need to)? (?:pay|cover|bear|(?:is|are) responsible)s?\b"
_PAYERS = {
    "shop": re.compile(
        rf"(?:商家|卖家|我们|本店|店铺|平台){_PAYS}|\b(?:we|seller|shop|store){_PAYS_EN}"
        r"|\b(?:paid|covered|borne) by (?:us|the (?:seller|shop|store))"
    ),
    "customer": re.compile(
        rf"(?:买家|顾客|客户|用户|[您你])需?要?{_PAYS}|自[己行]{_PAYS}|自理|自付|\b(?:you|buyer|customer){_PAYS_EN}"
        r"|\b(?:paid|covered|borne) by (?:you|the (?:buyer|customer))"
    ),
}
_YES = re.compile(
    r"(?:当然)?(?:可以|能|支持|行|是|有|对|没问题|当然)[的呀哦啊呢]*|yes|sure|of course|absolutely|certainly"
)
_NO = re.compile(r"(?:不可以|不能|不支持|不行|没有)[的呀哦啊呢]*|no")
_STEP = "(?:发货|签收|付款|支付|收货|下单|开封|拆封|出库|使用)"
_OPPOSITES = [
    (re.compile(one), re.compile(other))
    for one, other in (
        (rf"{_STEP}[之以]?前|(?:未|没有?){_STEP}", rf"{_STEP}(?:[之以]?后|[了过])|已经?{_STEP}"),
        (r"\b(?:before|until)\b", r"\b(?:after|once)\b"),
        (r"最[多高长晚迟]|[天日时月年元周][以之]?内|不超过", r"最[少低短]|至少|(?<!不)超过"),
        (r"\b(?:at most|up to|within)\b", r"\b(?:at least|more than)\b"),
    )
]
_SHORT_OF = re.compile(r"(?:[不未][满足到]|below |under )$")


@dataclass(frozen=True, slots=True)
class _Fact:
    """A figure or a payer, with the words that say what it applies to."""

    kind: str
    figure: Figure
    about: frozenset[str]
    # The part of `about` that limits it.
    condition: frozenset[str]
    source: EvidenceSource | None


def flipped(reply: Sequence[Statement], sources: Sequence[EvidenceSource], question: str) -> Iterator[BlockReason]:
    """A statement is flipped when it is closer to one that says the opposite than to any that agrees with it."""
    said = [statement for source in sources if source.passage for statement in source.statements]
    for previous, statement in zip([None, *reply], reply, strict=False):
        condition = previous.text if previous and previous.conditional else ""
        words, negative = statement.plain_words, statement.negative
        opening = statement.text.partition(",")[0]
        if statement is reply[0] and (_YES.fullmatch(opening) or _NO.fullmatch(opening)):
            # A bare yes or no says the question.
            if _contradicts(words_of(question), bool(_NO.fullmatch(opening)), said):
                yield BlockReason(guard="negation", found=opening)
            if opening == statement.text:
                continue
        contradicts = not statement.conditional and _contradicts(words, negative, said)
        if contradicts or _allows_the_denied(statement, said) or _reverses(statement, condition, said):
            yield BlockReason(guard="negation", found=statement.text)


def swapped(reply: Sequence[Statement], sources: Sequence[EvidenceSource], question: str) -> Iterator[BlockReason]:
    """A figure or a payer must keep to the case that its source gives it for."""
    passages = [source for source in sources if source.passage]
    yield from (BlockReason(guard="swap", found=s.text) for s in reply if not s.negative and _crosses(s, passages))

    known = [fact for source in passages for fact in _facts(source.statements, source)]
    stated = list(_facts(reply))
    mentioned = words_of(question).union(*(statement.words for statement in reply))
    for fact in stated:
        alike = [other for other in known if other.kind == fact.kind]
        own = [other for other in alike if fact.figure.follows_from(other.figure)]
        rivals = [other for other in alike if not fact.figure.follows_from(other.figure)]
        if not own and fact.kind != "payer":
            # The guard on figures reports it.
            continue
        unstated = [rival for rival in rivals if not any(f.figure.follows_from(rival.figure) for f in stated)]
        if rivals and all(any(_fits_better(fact, rival, match) for rival in rivals) for match in own):
            yield BlockReason(guard="swap", found=fact.figure.written)
        elif own and all(_is_cut_loose(match, unstated, mentioned) for match in own):
            yield BlockReason(guard="condition", found=fact.figure.written)


def strangers(reply: Sequence[Statement], vocabulary: frozenset[str], question: str) -> Iterator[BlockReason]:
    """Allowing or ruling out a thing that no source names, such as the oven when they speak of the dishwasher."""
    asked = words_of(question)
    for statement in reply:
        permits = PERMITS.search(statement.text)
        if not permits or statement.conditional:
            continue
        rest = statement.text[permits.end() :]
        for word in words_of(rest):
            word = word.removeprefix(NOT)
            unknown = not set(word) & vocabulary and len(word) == 2 if has_chinese(word) else word not in vocabulary
            listed = re.search(rf"(?:^|[、和或及]|, |\b(?:and|or) ){word}\w{{0,3}}(?:$|[、和或及等,]| and| or)", rest)
            if unknown and (word in asked or (listed and len(runs_of(rest)) > 1) or rest == word):
                yield BlockReason(guard="unsourced", found=word)


def _contradicts(words: frozenset[str], negative: bool, said: Sequence[Statement]) -> bool:
    yes = [words_of(s.topic) if s.negative else s.plain_words for s in said if not s.conditional]
    no = [s.plain_words for s in said if s.negative]
    agreeing, against = (max((len(words & other) for other in side), default=0) for side in (yes, no))
    if negative:
        agreeing, against = against, agreeing
    return against > agreeing and (against >= 3 or against >= len(words) / 2)


def _allows_the_denied(statement: Statement, said: Sequence[Statement]) -> bool:
    """Also when it is one item in a list that is otherwise true."""
    if statement.negative or statement.conditional or not PERMITS.search(statement.text):
        return False
    affirmed = frozenset().union(*(words_of(s.topic) if s.negative else s.plain_words for s in said))
    for denial, following in zip_longest(said, said[1:]):
        # What follows in its sentence may allow its subject something else.
        goes_on = following is not None and following.sentence == denial.sentence
        denied = denial.denied_words if goes_on or not denial.negative else denial.plain_words
        if len(statement.plain_words & denied - affirmed) >= (2 if statement.chinese else 1):
            return True
    return False


def _reverses(statement: Statement, condition: str, said: Sequence[Statement]) -> bool:
    """Before for after, at least for at most, opened for unopened."""

    def shared(other: Statement) -> tuple[int, int]:
        return len(statement.plain_words & other.plain_words), len(statement.words & other.words)

    nearest = max((other for other in said if other.negative == statement.negative), key=shared, default=None)
    if nearest is None or shared(nearest)[0] < max(2, len(statement.words) / 2):
        return False
    for first, second in _OPPOSITES:
        ours, theirs = (_side(text, first, second) for text in (condition + statement.text, nearest.text))
        if ours * theirs < 0:
            return True
    everywhere = frozenset().union(*(other.words for other in said))
    return not statement.negative and any(turned(w) in nearest.words and w not in everywhere for w in statement.words)


def _side(text: str, first: re.Pattern[str], second: re.Pattern[str]) -> int:
    return bool(first.search(text)) - bool(second.search(first.sub("", text)))


def _crosses(statement: Statement, sources: Sequence[EvidenceSource]) -> bool:
    """Of two parallel statements, it has the start of one and the end of the other."""
    clauses = statement.text.split(", ")
    for source in sources:
        parallel = [clause for s in source.statements if not s.negative for clause in s.text.split(", ")]
        for one, other in (pair for neighbours in pairwise(parallel) for pair in (neighbours, neighbours[::-1])):
            start, other_start, size = SequenceMatcher(None, one, other, autojunk=False).find_longest_match()
            if size < (3 if statement.chinese else 8):
                continue
            pivot = one[start : start + size]
            heads = words_of(one[:start]), words_of(other[:other_start])
            tails = words_of(one[start + size :]), words_of(other[other_start + size :])
            for head, found, tail in (clause.partition(pivot) for clause in clauses):
                if found and _picks(words_of(head), *heads) and _picks(words_of(tail), *reversed(tails)):
                    return True
    return False


def _picks(words: frozenset[str], chosen: frozenset[str], passed: frozenset[str]) -> bool:
    return bool(words & chosen - passed) and bool(passed - chosen) and not words & passed - chosen


def _facts(statements: Sequence[Statement], source: EvidenceSource | None = None) -> Iterator[_Fact]:
    held = [_figures(statement) for statement in statements]
    for index, statement in enumerate(statements):
        for figure in held[index]:
            kind = "duration" if figure.kind in ("seconds", "workdays", "months") else figure.kind
            before = _neighbours(statements, held, index, figure.kind, -1)
            after = _neighbours(statements, held, index, figure.kind, 1)
            # A condition comes before its fact, except at a sentence's end or in an English "when".
            last = all(s.sentence != statement.sentence for s in statements[index + 1 + len(after) :])
            after = [s for s in after if (s.conditional and not s.chinese) or (last and not statement.chinese)]
            text = statement.text
            lead = words_of(text[: figure.start], conditional=statement.conditional)
            tail = words_of(text[figure.start + len(figure.written) :], conditional=statement.conditional)
            earlier, later = (frozenset().union(*(s.words for s in side)) for side in (before, after))
            condition = earlier | lead if statement.chinese else later or earlier | lead | tail
            yield _Fact(kind, figure, earlier | lead | tail | later, condition, source)


def _figures(statement: Statement) -> list[Figure]:
    payers = [
        Figure("payer", found[0], found.start(), payer)
        for payer, pattern in _PAYERS.items()
        if not statement.negative and (found := pattern.search(statement.text))
    ]
    # "Under 99" only repeats a threshold.
    stated = (figure for figure in statement.figures if not _SHORT_OF.search(statement.text[: figure.start]))
    return [*payers, *(figure for figure in stated if figure.kind not in ("", "code", "link"))]


def _neighbours(
    statements: Sequence[Statement], held: Sequence[Sequence[Figure]], index: int, kind: str, step: int
) -> list[Statement]:
    """The statements of the same sentence on one side, as far as the next figure of this kind."""
    found = []
    for other in range(index + step, len(statements) if step > 0 else -1, step):
        if statements[other].sentence != statements[index].sentence or any(f.kind == kind for f in held[other]):
            break
        found.append(statements[other])
    return found


def _fits_better(fact: _Fact, rival: _Fact, match: _Fact) -> bool:
    for_rival, for_match = fact.about & (rival.about - match.about), fact.about & (match.about - rival.about)
    # A fact from another passage has to fit better all round.
    if rival.source is not match.source and len(for_rival) <= len(for_match):
        return False
    if any(turned(word) in match.about for word in for_rival):
        return True
    if any(turned(word) in rival.about for word in for_match):
        return False
    by_condition = len(for_rival & rival.condition) - len(for_match & match.condition)
    return by_condition > 0 and (not for_match & match.condition or by_condition > 2)


def _is_cut_loose(match: _Fact, rivals: Sequence[_Fact], mentioned: frozenset[str]) -> bool:
    """Its source gives another value for another case, and nothing says which case this is."""
    cases = [match.condition - rival.about for rival in rivals if rival.source is match.source and rival.condition]
    return bool(cases) and all(case and not case & mentioned for case in cases)
