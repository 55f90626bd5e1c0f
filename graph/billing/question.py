"""What a customer says of their bill: that it differs, which way, and by how much."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from graph.lang.patterns import Patterns
from graph.model.figures import find_figures
from graph.model.numerals import in_digits
from kb.text import normalise

_WORDS = Patterns("billing.toml")
_BY = _WORDS.compile("<<before_difference>>$")
_CHARGED = _WORDS.compile("<<before_charge>>$")
_ROUGHLY = _WORDS.compile("<<before_rough>>$")
_CURRENCIES = ("cny", "usd", "eur", "gbp")
_REACH = 40


class NamedSum(NamedTuple):
    value: Decimal
    # Otherwise it may as well be a total, or one line.
    is_difference: bool

    def means(self, amount: Decimal) -> bool:
        """People leave out the small change."""
        whole = self.value == self.value.to_integral_value()
        return abs(abs(amount) - self.value) < 1 if whole else abs(amount) == self.value


@dataclass(frozen=True)
class BillQuestion:
    about_change: bool
    # It names the plan, a date or the total, and no change.
    only_looks_up: bool
    # 1 for more, -1 for less, and 0 when they say neither or both.
    direction: int
    charged_twice: bool
    sums: tuple[NamedSum, ...]


def question_in(text: str) -> BillQuestion:
    words = in_digits(normalise(text))
    more, less, differs, twice = (bool(_WORDS[name].search(words)) for name in ("more", "less", "differs", "twice"))
    changed = more or less or differs
    return BillQuestion(
        changed, not changed and bool(_WORDS["look_up"].search(words)), more - less, twice, tuple(_sums(words))
    )


def _sums(words: str) -> Iterator[NamedSum]:
    for figure in find_figures(words):
        if figure.kind not in ("", *_CURRENCIES) or figure.low != figure.high:
            continue
        start = words.index(figure.written, figure.start)
        before, after = words[max(start - _REACH, 0) : start], words[start + len(figure.written) :]
        if _ROUGHLY.search(before) or _WORDS["after_rough"].match(after) or _WORDS["counted"].match(after):
            continue
        is_difference = bool(_BY.search(before) or _WORDS["after_difference"].match(after))
        if is_difference or figure.kind or _CHARGED.search(before):
            yield NamedSum(figure.low * figure.size, is_difference)
