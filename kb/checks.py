"""Hold a question against an entry that it resembles."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import pairwise

from kb.content import content_runs, content_units
from kb.contrast.alternatives import Alternative, alternatives, other_alternative
from kb.contrast.negation import Polarity, polarity
from kb.contrast.numbers import Number, numbers, other_number, without_numbers
from kb.entry import Entry
from kb.kinds import goods_in
from kb.pinyin import sound
from kb.products import Fit, ModelCode, Products
from kb.related_terms import related_terms
from kb.topics import library
from kb.words import Thesaurus

# Past this many, more of an entry's phrasings only cost time.
_MOST_PHRASINGS = 60
_LONGEST_SWAP = 4
_TELLING_WORDS, _THIN = 3, 4


class ParsedQuestion:
    """What a standardised text says, each part worked out when it is first needed."""

    def __init__(self, text: str, products: Products) -> None:
        self.text = text
        self._products = products

    @cached_property
    def models(self) -> frozenset[ModelCode]:
        return self._products.named_in(self.text)

    @cached_property
    def kinds(self) -> frozenset[str]:
        return self._products.kinds_in(self.text, self.models)

    @cached_property
    def numbers(self) -> frozenset[Number]:
        return numbers(self.text)

    @cached_property
    def polarity(self) -> Polarity:
        return polarity(self.text)

    @cached_property
    def alternatives(self) -> frozenset[Alternative]:
        return alternatives(self.text)

    @cached_property
    def rest(self) -> str:
        """Without its models and kinds of goods."""
        return self._products.without_subjects(self.text)

    @cached_property
    def words(self) -> set[str]:
        """The `content_units` of the rest: what it asks about its goods."""
        return set(content_units(self.rest))

    @cached_property
    def ideas(self) -> set[object]:
        """The same, in a form that survives a change of words."""
        return _ideas(self.rest) | _ideas("".join(content_runs(self.rest))) | self.codes

    @cached_property
    def codes(self) -> set[object]:
        """Such as E1 and 429."""
        return {*self._products.named_in(self.rest), *(number for number in self.numbers if number.is_code)}

    @property
    def is_only_goods(self) -> bool:
        return self.rest != self.text and not self.words


class _Claims:
    """What an entry says."""

    def __init__(self, entry: Entry, thesaurus: Thesaurus, products: Products, is_about_one: bool) -> None:
        self.is_about_one = is_about_one
        texts = [thesaurus.standardise(text) for text in (*entry.phrasings[:_MOST_PHRASINGS], *entry.keywords)]
        self.phrasings = [ParsedQuestion(text, products) for text in texts]
        self.question = self.phrasings[0]
        self.asks = ParsedQuestion(" ; ".join(texts), products)
        self.whole = ParsedQuestion(
            thesaurus.standardise(f"{self.asks.text} ; {entry.answer} ; {entry.answer_en}"), products
        )
        self.kinds = self.question.kinds or ParsedQuestion(thesaurus.standardise(entry.category), products).kinds


class Checks:
    def __init__(self, entries: Sequence[Entry], thesaurus: Thesaurus, products: Products) -> None:
        self._entries = entries
        self._thesaurus = thesaurus
        self._products = products
        self._claims: dict[int, _Claims] = {}

    def fit(self, asked: ParsedQuestion, position: int) -> Fit:
        """How the entry at `position` suits the question, by what the two state outright."""
        if (fit := self._products.fit(asked.models, position)) is Fit.OTHER_PRODUCT:
            return fit
        entry = self._claimed(position)
        differs = (
            (asked.kinds and entry.kinds and not asked.kinds & (entry.kinds | entry.asks.kinds))
            or (asked.numbers and _other_number(asked, entry))
            or (
                asked.alternatives
                and other_alternative(asked.alternatives, entry.question.alternatives, entry.whole.alternatives)
            )
            or (asked.polarity.mirrors(entry.question.polarity) and not _also_asks(entry, asked.polarity))
        )
        if differs:
            return Fit.DIFFERS
        if fit is not Fit.FINE or not asked.words or not entry.is_about_one:
            return fit
        if self.is_about(asked, position):
            return _fit_apart_from_goods(asked, entry)
        # Such an entry borrows nothing, so a thin one is underrated when a customer leaves its goods unnamed.
        if entry.kinds and len(entry.phrasings) <= _THIN and not entry.question.models - entry.question.codes:
            shared = len(asked.words & entry.asks.words)
            if 2 * shared > len(asked.words) and shared + bool(asked.ideas & entry.asks.ideas) >= _TELLING_WORDS:
                return Fit.AGREES
        return fit

    def doubts(self, asked: ParsedQuestion, position: int, topics: Sequence[str], rivals: Sequence[int]) -> bool:
        """Whether the entry, which borrows from `topics`, should only be offered, however likely it is."""
        entry = self._claimed(position)
        if asked.is_only_goods or _other_polarity(asked.polarity, entry, topics):
            return True
        if entry.kinds and not asked.kinds:
            twins = (self._claimed(rival) for rival in rivals)
            if any(t.kinds - entry.kinds and t.question.words == entry.question.words for t in twins):
                return True
            if (goods := goods_in(asked.text)) and goods not in entry.whole.text:
                return True
        return _swaps_a_word(asked, entry, topics)

    def is_about(self, asked: ParsedQuestion, position: int) -> bool:
        """Whether the entry is about the goods that the question names."""
        entry = self._claimed(position)
        return bool(asked.kinds & entry.kinds or asked.models & entry.question.models)

    def _claimed(self, position: int) -> _Claims:
        if position not in self._claims:
            about_one = self._products.is_about_one(position)
            self._claims[position] = _Claims(self._entries[position], self._thesaurus, self._products, about_one)
        return self._claims[position]


def _fit_apart_from_goods(asked: ParsedQuestion, entry: _Claims) -> Fit:
    """Goods and a model make most of a short question's wording, and say nothing of what is asked about them."""
    if asked.ideas & entry.asks.ideas or any(
        2 * len(asked.words & said.words) > min(len(asked.words), max(len(said.words), 2)) for said in entry.phrasings
    ):
        return Fit.AGREES
    pairs = ("".join(pair) for run in content_runs(asked.rest) if not run.isascii() for pair in pairwise(run))
    if 2 * len(asked.words & entry.whole.words) > len(asked.words) or any(pair in entry.asks.rest for pair in pairs):
        return Fit.FINE
    return Fit.DOUBTFUL


def _other_number(asked: ParsedQuestion, entry: _Claims) -> bool:
    """An error's number may stand anywhere in its entry."""
    if any(number.is_code for number in asked.numbers):
        new, known = (
            {number for number in found if number.is_code}
            for found in (asked.numbers - entry.whole.numbers, entry.whole.numbers - asked.numbers)
        )
        if new and known:
            return True
    return other_number(asked.numbers, entry.question.numbers, entry.asks.numbers)


def _also_asks(entry: _Claims, asked: Polarity) -> bool:
    return any(asked.agrees(phrasing.polarity) for phrasing in entry.phrasings[1:])


def _other_polarity(asked: Polarity, entry: _Claims, topics: Sequence[str]) -> bool:
    """怎么还不发货 denies what 多久发货 affirms, and is how customers ask it."""
    if not asked.opposes(entry.question.polarity) or _also_asks(entry, asked):
        return False
    return not any(asked.agrees(borrowed) for topic in topics for borrowed in _polarities(topic))


def _swaps_a_word(asked: ParsedQuestion, entry: _Claims, topics: Sequence[str]) -> bool:
    """Whether it is the entry's question with one word changed for one that nothing ties to the entry."""
    if asked.codes & entry.question.codes:
        return False
    named = bool(asked.kinds & entry.kinds or asked.models & entry.question.models)
    new, old = (content_units(without_numbers(said.rest if named else said.text)) for said in (asked, entry.question))
    kept = 0
    for end in (0, -1):
        while new and old and new[end] == old[end]:
            del new[end], old[end]
            kept += 1
    if not named and kept < 2:
        return False
    if not (len(new) == len(old) == 1 or all(1 < len(units) <= _LONGEST_SWAP for units in (new, old))):
        return False
    if set(map(_sound, new)) & set(map(_sound, old)):
        return False
    if asked.ideas & entry.question.ideas - _ideas(re.sub("|".join(map(re.escape, old)), " ", entry.question.text)):
        return False
    word = "".join(new)
    if not word.isascii() and word not in asked.text:
        return False
    return word not in "".join(content_units(entry.whole.text)) and not any(word in _words(topic) for topic in topics)


def _ideas(text: str) -> set[object]:
    return {*(set(related_terms(text)) - _question_words()), *alternatives(text)}


@cache
def _question_words() -> frozenset[str]:
    return frozenset(related_terms("多久 哪里 为什么 怎么 什么"))


def _sound(unit: str) -> str:
    return sound(unit) if len(unit) == 1 else unit


@cache
def _polarities(topic: str) -> list[Polarity]:
    return [polarity(text.casefold()) for text in library()[topic].phrasings]


@cache
def _words(topic: str) -> str:
    texts = (*library()[topic].headings, *library()[topic].phrasings)
    return " ".join("".join(content_units(text.casefold())) for text in texts)
