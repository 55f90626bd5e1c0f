"""Guards against a reply that uses a source's own words to say something else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graph.model.evidence import Source
from graph.model.figures import Figure
from graph.model.statements import NOT, PERMITS, Statement, runs_of, words_of
from graph.model.values import Block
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
_OPPOSITES = [
    (re.compile(one), re.compile(other))
    for one, other in (
        (
            r"(?:发货|签收|付款|支付|收货|下单|开封|拆封|出库)[之以]?前",
            r"(?:发货|签收|付款|支付|收货|下单|开封|拆封|出库)[之以]?后",
        ),
        (r"\b(?:before|until)\b", r"\b(?:after|once)\b"),
        (
            r"最[多高长晚迟]|(?<=[天日时月年元周])[以之]?内|不超过|\b(?:at most|up to|within)\b",
            r"最[少低短]|至少|(?<!不)超过|\b(?:at least|more than)\b",
        ),
    )
]


@dataclass(frozen=True, slots=True)
class _Fact:
    """A figure or a payer, with the words that say what it applies to."""

    kind: str
    figure: Figure
    about: frozenset[str]
    # The part of `about` that limits it.
    condition: frozenset[str]


def flipped(reply: Sequence[Statement], sources: Sequence[Source], question: str) -> Iterator[Block]:
    """A statement is flipped when it is closer to one that says the opposite than to any that agrees with it."""
    said = [statement for source in sources if source.passage for statement in source.statements]
    for statement in reply:
        words, negative = statement.plain_words, statement.negative
        opening = statement.text.partition(",")[0]
        if statement is reply[0] and (_YES.fullmatch(opening) or _NO.fullmatch(opening)):
            # A bare yes or no says the question.
            if _contradicts(words_of(question), bool(_NO.fullmatch(opening)), said):
                yield Block(guard="negation", found=opening)
            if opening == statement.text:
                continue
        contradicts = not statement.conditional and _contradicts(words, negative, said)
        if contradicts or _allows_the_denied(statement, said) or _reverses(statement, said):
            yield Block(guard="negation", found=statement.text)


def swapped(reply: Sequence[Statement], sources: Sequence[Source], question: str) -> Iterator[Block]:
    """A figure or a payer must keep to the case that its source gives it for."""
    known = [(source, fact) for source in sources if source.passage for fact in _facts(source.statements)]
    mentioned = words_of(question).union(*(statement.words for statement in reply))
    for fact in _facts(reply):
        alike = [(source, other) for source, other in known if other.kind == fact.kind]
        own = [(source, other) for source, other in alike if fact.figure.follows_from(other.figure)]
        rivals = [(source, other) for source, other in alike if not fact.figure.follows_from(other.figure)]
        if (fact.kind == "payer" and rivals and not own) or (
            own and all(any(_fits_better(fact, rival, match) for _, rival in rivals) for _, match in own)
        ):
            yield Block(guard="swap", found=fact.figure.written)
        elif own and all(_is_cut_loose(source, match, rivals, mentioned) for source, match in own):
            yield Block(guard="condition", found=fact.figure.written)


def strangers(reply: Sequence[Statement], vocabulary: frozenset[str], question: str) -> Iterator[Block]:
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
                yield Block(guard="unsourced", found=word)


def _contradicts(words: frozenset[str], negative: bool, said: Sequence[Statement]) -> bool:
    yes = [words_of(s.topic) if s.negative else s.plain_words for s in said if not s.conditional]
    no = [s.plain_words for s in said if s.negative]
    agreeing, against = (max((len(words & other) for other in side), default=0) for side in (yes, no))
    if negative:
        agreeing, against = against, agreeing
    return against > agreeing and (against >= 3 or against >= len(words) / 2)


def _allows_the_denied(statement: Statement, said: Sequence[Statement]) -> bool:
    """Also when it is one item in a list that is otherwise true."""
    permits = None if statement.negative or statement.conditional else PERMITS.search(statement.text)
    if not permits:
        return False
    affirmed = frozenset().union(*(s.plain_words - s.denied_words for s in said))
    allowed = words_of(statement.text[permits.end() :]) - affirmed
    return any(len(allowed & s.denied_words) >= (2 if statement.chinese else 1) for s in said)


def _reverses(statement: Statement, said: Sequence[Statement]) -> bool:
    """Before for after, at least for at most, opened for unopened."""
    agreeing = [other for other in said if other.negative == statement.negative]

    def shared(other: Statement) -> tuple[int, int]:
        return len(statement.plain_words & other.plain_words), len(statement.words & other.words)

    nearest = max(agreeing, key=shared, default=None)
    if nearest is None or len(statement.plain_words & nearest.plain_words) < max(2, len(statement.words) / 2):
        return False
    for pair in _OPPOSITES:
        ours, theirs = ([bool(side.search(s.text)) for side in pair] for s in (statement, nearest))
        if sum(ours) == sum(theirs) == 1 and ours != theirs:
            return True
    everywhere = frozenset().union(*(other.words for other in said))
    return not statement.negative and any(_turned(w) in nearest.words and w not in everywhere for w in statement.words)


def _facts(statements: Sequence[Statement]) -> Iterator[_Fact]:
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
            yield _Fact(kind, figure, earlier | lead | tail | later, condition)


def _figures(statement: Statement) -> list[Figure]:
    payers = [
        Figure("payer", found[0], found.start(), payer)
        for payer, pattern in _PAYERS.items()
        if not statement.negative and (found := pattern.search(statement.text))
    ]
    return [*payers, *(figure for figure in statement.figures if figure.kind not in ("", "code", "link"))]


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
    if any(_turned(word) in match.about for word in for_rival):
        return True
    if any(_turned(word) in rival.about for word in for_match):
        return False
    by_condition = len(for_rival & rival.condition) - len(for_match & match.condition)
    return by_condition > 0 and (not for_match & match.condition or by_condition > 2)


def _is_cut_loose(
    source: Source, match: _Fact, rivals: Sequence[tuple[Source, _Fact]], mentioned: frozenset[str]
) -> bool:
    """Its source gives another value for another case, and nothing says which case this is."""
    cases = [match.condition - rival.about for other, rival in rivals if other is source and rival.condition]
    return bool(cases) and all(case and not case & mentioned for case in cases)


def _turned(word: str) -> str:
    return word[1:] if word.startswith(NOT) else NOT + word
