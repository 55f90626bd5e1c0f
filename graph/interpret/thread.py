"""Makes a question stand alone, with the subject and the last messages. A new topic is not dragged back to an old."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.interpret.acts import is_question
from graph.interpret.courtesy import core_of
from graph.interpret.message import ParsedMessage
from graph.interpret.phrases import PHRASES
from graph.lang.languages import traits
from kb.match import Decision, Match
from kb.text import normalise, squeeze

STRENGTH = {Decision.NONE: 0, Decision.CHOICES: 1, Decision.ANSWER: 2}

_EARLIER_MESSAGES = 3
_LONGEST = 120
_FRAGMENT = 0.5
# A model, an error code or a size.
_CODE = re.compile(r"(?<![a-z\d])(?:[a-z]{1,6}-?)?\d+(?:\.\d+)?[a-z]{0,4}")
_DIGITS = re.compile(r"\d+")
_SENTENCE_END = re.compile(r"(?<=[。！？\n])(?=\w)|(?<=[.!?]) (?=[A-Z])")


class Asked(NamedTuple):
    """What to look up, and what that finds."""

    question: str
    match: Match
    continues: bool = False


async def in_context(message: ParsedMessage, view: View, comprehension: Comprehension) -> Asked:
    alone = Asked(message.text, message.match)
    if not message.troubled and (question := await without_background(alone, comprehension)) is not alone:
        return question
    if message.match.exact or len(message.text) > _LONGEST:
        return alone
    if fallback := PHRASES["second_choice"].search(message.normalised):
        first = message.normalised[: fallback.start()]
        if (match := await comprehension.match(first)).decision is Decision.ANSWER:
            return Asked(first, match)
    if (rest := PHRASES["rewording"].sub("", message.normalised)) != message.normalised and squeeze(rest):
        alone = Asked(rest, await comprehension.match(rest))
    subject = view.dialogue.subject
    if subject.question and (swapped := await _swapped(message, subject.question, comprehension)):
        asked = Asked(swapped, await comprehension.match(swapped), continues=True)
        return alone if _only_repeats(asked.match, message, view) else asked
    sure = alone.match.decision is Decision.ANSWER
    if sure and not await _is_about_other_goods(alone.match, view, comprehension):
        return alone
    best = None if sure else alone
    for before, is_goods in dict.fromkeys(_contexts(message, alone, view)):
        joined = f"{before} {alone.question}"
        match = await comprehension.match(joined)
        if is_goods and not sure and not _is_about(before, match):
            continue
        if (sure and is_goods) or (best and _settles(match, best, alone.match, is_goods, message, view)):
            best = Asked(joined, match, continues=True)
        if best and (sure or best.match.decision is Decision.ANSWER):
            break
    return best or alone


async def without_background(whole: Asked, comprehension: Comprehension) -> Asked:
    """A letter tells its story and then asks. Its question may settle which of the whole's entries is meant."""
    sentences = _SENTENCE_END.split(whole.question)
    if whole.match.decision is Decision.ANSWER or len(sentences) < 2:
        return whole
    questions = [sentence for sentence in sentences if is_question(normalise(sentence))]
    if len(questions) != 1 or (match := await comprehension.match(questions[0])).decision is not Decision.ANSWER:
        return whole
    # Goods that only the story names may be what tells the entries apart.
    names_all_goods = set(whole.match.subjects) <= set(match.subjects)
    pointed_to = [one.entry.id for one in whole.match.candidates[: None if names_all_goods else 1]]
    return Asked(questions[0], match) if match.candidates[0].entry.id in pointed_to else whole


def _contexts(message: ParsedMessage, alone: Asked, view: View) -> Iterator[tuple[str, bool]]:
    """What may be missing from the message, likeliest first, and whether that is the goods."""
    reading, subject, in_hand = message.reading, view.dialogue.subject, view.in_hand
    if subject.goods and not alone.match.subjects:
        named = subject.goods[-2:] if message.says("both") else subject.goods[-1:]
        yield " ".join(dict.fromkeys(name for names in named for name in names)), True
    if in_hand and reading.question:
        # "Who pays the postage?" is about the return that is being made.
        yield view.context(in_hand).text("{ticket.title}", in_hand), False
    # Each try costs an embedding. After an answer, only a fragment is likely to be a piece of the last question.
    length = _length(message, view)
    is_piece = length <= (_FRAGMENT if view.dialogue.answered else 1)
    # Joined to the question, a report on how its answer went would only find that answer again.
    if subject.question and (reading.follow_up or is_piece) and not message.says("reports_back"):
        yield subject.question, False
    if subject.question and length <= _FRAGMENT:
        cores = (core_of(text) for text in view.earlier_messages[-_EARLIER_MESSAGES:])
        earlier = [core.text for core in cores if not core.only_courtesy and len(core.text) <= _LONGEST]
        yield from ((" ".join(earlier[-count:]), False) for count in range(2, len(earlier) + 1))


def _is_about(goods: str, match: Match) -> bool:
    """Goods that the best entry never mentions have told the entries apart only by chance."""
    entries = (candidate.entry for candidate in match.candidates[:1])
    said = normalise(" ".join(text for entry in entries for text in (entry.question, entry.category, *entry.similar)))
    return any(name in said for name in normalise(goods).split())


def _length(message: ParsedMessage, view: View) -> float:
    """As a share of the longest message that only names a topic."""
    return len(message.text) / traits()[message.reading.language or view.context().language].topic_length


def _settles(match: Match, best: Asked, own: Match, is_goods: bool, message: ParsedMessage, view: View) -> bool:
    """What came before may only settle which of the entries that the message's own words point to is meant."""
    if match.decision is Decision.NONE:
        return False
    entry = match.candidates[0].entry
    gain = STRENGTH[match.decision] - STRENGTH[best.match.decision]
    if entry.id == view.dialogue.answered:
        # "And to Tibet?" may be in the answer just given.
        new = squeeze(PHRASES["around_ellipsis"].sub("", message.normalised))
        in_answer = (
            message.reading.follow_up and bool(new) and new in squeeze(normalise(entry.answer + entry.answer_en))
        )
        if in_answer or entry.id not in [each.entry.id for each in own.candidates[:1]]:
            return in_answer and gain > 0
    leans = _length(message, view) <= _FRAGMENT or (
        is_goods and (message.reading.follow_up or message.troubled or message.says("both"))
    )
    if own.decision is Decision.NONE and match.decision is Decision.CHOICES and not leans:
        return False
    narrows = entry.id in [each.entry.id for each in own.choices]
    pointed_to = own.candidates if is_goods or leans or own.decision is Decision.NONE else own.choices
    return entry.id in [each.entry.id for each in pointed_to] and (gain > 0 or (gain == 0 and is_goods and narrows))


async def _is_about_other_goods(match: Match, view: View, comprehension: Comprehension) -> bool:
    goods = view.dialogue.subject.goods
    if not goods or match.subjects:
        return False
    its = (await comprehension.match(match.candidates[0].entry.question)).subjects
    return bool(its) and set(its).isdisjoint(goods[-1])


async def _swapped(message: ParsedMessage, last: str, comprehension: Comprehension) -> str | None:
    """The last question with other goods or another code in it, if the message holds no more than those."""
    last, new = normalise(last), PHRASES["around_ellipsis"].sub(" ", PHRASES["rewording"].sub("", message.normalised))
    codes, goods = _CODE.findall(new), [normalise(name) for name in message.match.subjects]
    kinds = [name for name in goods if not _CODE.fullmatch(name)]
    rest = squeeze(_CODE.sub("", new))
    # Goods may be called by a part of their name, and a size comes with its unit.
    known = squeeze(" ".join(kinds)) + (squeeze(last) if codes else "")
    if not (codes or kinds) or (rest and rest not in known) or message.reading.numbered:
        return None
    if kinds:
        before = [normalise(name) for name in (await comprehension.match(last)).subjects]
        leans = message.reading.follow_up or message.says("rewording")
        if not leans and not codes and any(not _CODE.fullmatch(name) for name in before):
            # Other goods, named alone, begin a new question.
            return None
        for name in before:
            last = last.replace(name, " ")
        last = " ".join((*kinds, last.strip()))
    for code in codes:
        if (swapped := _with_code(last, code)) is None and not kinds:
            return None
        last = swapped or f"{last} {code}"
    return last


def _with_code(question: str, code: str) -> str | None:
    """In place of the code that is most like it: E3 for E1, and 300 for the 500 of AF-500."""
    shape = _DIGITS.sub("0", code).replace("-", "")
    olds = list(_CODE.finditer(question))
    if alike := [old for old in olds if _DIGITS.sub("0", old[0]).replace("-", "") == shape]:
        return question[: alike[-1].start()] + code + question[alike[-1].end() :]
    numbers = [old for old in _DIGITS.finditer(question) if len(old[0]) == len(code)] if code.isdecimal() else []
    if numbers:
        return question[: numbers[-1].start()] + code + question[numbers[-1].end() :]
    return None


def _only_repeats(match: Match, message: ParsedMessage, view: View) -> bool:
    """Whether it finds the entry just given, though that says nothing of the code now asked about."""
    if not match.candidates or (entry := match.candidates[0].entry).id != view.dialogue.answered:
        return False
    said = normalise(" ".join((entry.question, *entry.similar, entry.answer, entry.answer_en)))
    return any(code not in said for code in _CODE.findall(message.normalised))
