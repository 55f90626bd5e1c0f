"""Model codes and product names match exactly: QH-200 looks like QH-300 to every measure of likeness."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from kb.entry import Entry
from kb.kinds import Heading, Kinds
from kb.prefilter import prefiltered
from kb.text import has_chinese, normalise
from kb.words import Thesaurus, Word, any_of

_EDITIONS = "pro|max|plus|ultra|mini|lite|se|air"
# More than five digits make an order or a parcel number, not a model.
_CODE = prefiltered(
    r"(?<![a-z0-9])(?P<series>[a-z]{1,12})(?P<gap>[-_]| - | ?)(?P<number>\d{1,5}(?!\d)(?:\.\d(?!\d))?"
    rf"(?:[a-z][a-z0-9]{{0,7}})?(?:-[a-z0-9]{{1,3}}(?![a-z0-9]))?(?:[ -]?(?:{_EDITIONS})(?![a-z]))*\+?)(?![a-z0-9])"
)
# "iPhone 15" and "Pixel 8" name a series where "within 7 days" and "Over 99" do not.
_NAMED_SERIES = re.compile(r"(?<![A-Za-z])([A-Za-z]+[A-Z][A-Za-z]*|(?<=[a-z,] )[A-Z][a-z]+) \d")
# A code beside these words is a fault's, and says nothing of which product is meant.
_FAULT = re.compile(r"(?:显示|提示|出现|报错?|错误|故障|代?码|闪烁?|error|code|shows?)[ :\"']*$")
_FAULT_AFTER = re.compile(r"[ \"']*(?:错误|故障|代码|报[错警]|是?什么(?:意思|故障)|error)")
_CURRENCIES = frozenset({"rmb", "cny", "usd", "eur", "gbp", "hkd", "inr", "rs"})
_SHOP_NAMES = ""
# One kind in this many entries, and no other, is what the whole shop sells.
_ENTRIES_OF_AN_ONLY_KIND = 3


class ModelCode(NamedTuple):
    series: str
    model: str


class Fit(Enum):
    # It is about the goods that the question names, and about the same thing.
    AGREES = auto()
    FINE = auto()
    # It may be about another product: worth offering, not worth asserting.
    DOUBTFUL = auto()
    # It asks about other goods, another number or attribute, or the opposite: unlikely to be worth offering.
    DIFFERS = auto()
    OTHER_PRODUCT = auto()


class _Mentions(NamedTuple):
    in_question: frozenset[ModelCode]
    stated: frozenset[ModelCode]
    anywhere: frozenset[ModelCode]


class Products:
    def __init__(self, entries: Sequence[Entry], words: Sequence[Word], thesaurus: Thesaurus) -> None:
        self._entries = entries
        self._thesaurus = thesaurus
        self._names = any_of(normalise(word.text) for word in words if word.product)
        self._series = {series for entry in entries for series in _series_of(entry)} - _CURRENCIES
        self._mentions: dict[int, _Mentions] = {}
        self._spellings: dict[ModelCode, str] = {}
        self._written = {ModelCode(_SHOP_NAMES, normalise(word.text)): word.text for word in words if word.product}
        self._kind_of_series: dict[str, set[str]] = defaultdict(set)
        headings = [Heading(thesaurus.standardise(e.question), thesaurus.standardise(e.category)) for e in entries]
        self.kinds = Kinds([heading for heading, entry in zip(headings, entries, strict=True) if not entry.is_passage])
        kinds = [self.kinds.named_in(f"{question} {category}") for question, category in headings]
        times = Counter(kind for named in kinds for kind in named)
        self._sells_one_kind = len(times) == 1 and times.total() >= _ENTRIES_OF_AN_ONLY_KIND
        self._of_a_kind = [bool(named) and not self._sells_one_kind for named in kinds]
        for entry, (question, _), named in zip(entries, headings, kinds, strict=True):
            for found in _CODE.finditer(question):
                if product := self._product(found):
                    self._spellings.setdefault(product, found[0])
                    if not (_FAULT.search(question[: found.start()]) or _FAULT_AFTER.match(question, found.end())):
                        written = re.search(re.escape(found[0]), unicodedata.normalize("NFKC", entry.question), re.I)
                        self._written.setdefault(product, written[0] if written else found[0])
                        self._kind_of_series[product.series].update(named)

    def subjects(self, text: str) -> tuple[str, ...]:
        """The FAQ's models and kinds of goods that a standardised text names, as the FAQ spells them."""
        models = sorted(self._written[product] for product in self.named_in(text) if product in self._written)
        return (*models, *self.kinds.named_in(text))

    def kinds_in(self, text: str, models: frozenset[ModelCode]) -> frozenset[str]:
        """The kinds of goods that a standardised text names, or else that its models are of."""
        implied = (kind for model in models for kind in self._kind_of_series.get(model.series, ()))
        return frozenset(self.kinds.named_in(text) or implied)

    def without_subjects(self, text: str) -> str:
        text = _CODE.sub(lambda found: " " if self._product(found) in self._written else found[0], text)
        return self.kinds.without(self._names.sub(" ", text))

    def without_only_kind(self, text: str) -> str:
        return self.kinds.without(text) if self._sells_one_kind else text

    def is_about_one(self, position: int) -> bool:
        """Whether the entry is about one model, code or kind of goods among others."""
        question = self._thesaurus.standardise(self._entries[position].question)
        return self._of_a_kind[position] or bool(self.named_in(question))

    def named_in(self, text: str) -> frozenset[ModelCode]:
        """`text` is standardised."""
        codes = {product for found in _CODE.finditer(text) if (product := self._product(found))}
        return frozenset(codes | {ModelCode(_SHOP_NAMES, name) for name in self._names.findall(text)})

    def respell(self, text: str) -> str:
        """Write "qh200" and "qh 200" as the FAQ writes them, and a kind of goods in full."""
        text = self.kinds.respell(text)
        return _CODE.sub(lambda found: self._spellings.get(self._product(found) or ModelCode("", ""), found[0]), text)

    def fit(self, asked: frozenset[ModelCode], position: int) -> Fit:
        """How the entry at `position` suits a question that names these products."""
        if not asked:
            return Fit.FINE
        mentions = self._mentioned(position)
        if not (missing := asked - mentions.anywhere):
            # "The QH-300 has 1500 W, more than the QH-200" is still an answer about the QH-300.
            subjects = {product.series for product in mentions.in_question} if not asked & mentions.in_question else ()
            return Fit.DOUBTFUL if any(product.series in subjects for product in asked) else Fit.FINE
        answered = {product.series for product in asked & mentions.anywhere}
        series = {product.series for product in missing}
        if any(product.series in series - answered for product in mentions.stated):
            return Fit.OTHER_PRODUCT
        if any(product.series in series for product in mentions.anywhere) or (mentions.in_question and not answered):
            return Fit.DOUBTFUL
        return Fit.FINE

    def _product(self, found: re.Match[str]) -> ModelCode | None:
        if found["series"] in _CURRENCIES or (" " in found["gap"] and found["series"] not in self._series):
            return None
        return ModelCode(found["series"], re.sub("[ -]", "", found["number"]).replace("plus", "+"))

    def _mentioned(self, position: int) -> _Mentions:
        if position not in self._mentions:
            entry = self._entries[position]

            def named(*texts: str) -> frozenset[ModelCode]:
                return self.named_in(self._thesaurus.standardise(" ; ".join(texts)))

            stated = named(entry.question, entry.answer, entry.answer_en, *entry.keywords)
            self._mentions[position] = _Mentions(named(entry.question), stated, stated | named(*entry.similar))
        return self._mentions[position]


def _series_of(entry: Entry) -> set[str]:
    """The words that a number may follow after a space and still make a code."""
    found: set[str] = set()
    for text in (*entry.phrasings, *entry.keywords, entry.answer):
        text = unicodedata.normalize("NFKC", text)
        found.update(series.lower() for series in _NAMED_SERIES.findall(text))
        chinese = has_chinese(text)
        for code in _CODE.finditer(text.lower()):
            if chinese or (" " not in code["gap"] and code["series"] not in ("a", "i")):
                found.add(code["series"])
    return found
