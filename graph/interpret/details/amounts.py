"""Money that the customer says is owed. A price that was merely paid is no amount."""

import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from graph.interpret.details.spans import WORDS, Span, ends_with
from graph.reading import EntityKind

# With no currency, a longer number after "refund" is more likely an order's.
_LARGEST_BARE = 1000
_FARTHEST_PRICES = 40

_MONEY = WORDS.compile(
    r"""(?:(?P<sign><<currency_before>>\ ?)|(?<![\w.\#-]))
    (?P<number>(?:\d{1,3}(?:,\d{3}){1,2}|\d{1,6})(?:\.\d\d?)?(?![\d%]|[.:/-]\d)|<<spelled_number>>(?!<<spelled_number>>))
    (?:\ ?(?P<currency><<currency_after>>)(?P<change><<small_change>>)?|(?![A-Z]|\ ?<<not_money>>))"""
)
_OWED = WORDS.compile(r"<<owed>>[\ :]*$")
_ASKED_BACK = WORDS.compile(r"<<asked_back>>[\ :]*$")
_MAYBE_OWED = WORDS.compile(r"<<maybe_owed>>[\ :]*$")
_THEN = WORDS.compile(r"<<price_then>>\ ?$")
_NOW = WORDS.compile(r"<<price_now>>\ ?$")
_NOTHING_ELSE = WORDS.compile(r"(?:<<around_amount>>|[\ ,.!。]){0,6}")


class _Money(NamedTuple):
    start: int
    end: int
    value: Decimal
    has_currency: bool


def amount_spans(text: str) -> Iterator[Span]:
    sums = list(_sums(text))
    owed = [money for money in sums if _is_owed(text, money)]
    for money in owed:
        yield _span(money.start, money.end, money.value)
    for then, now in pairwise(() if owed else sums):
        paid = ends_with(_THEN, text, then.start) or WORDS["price_then_after"].match(text, then.end)
        near = now.start - then.end <= _FARTHEST_PRICES
        if paid and near and then.value > now.value and ends_with(_NOW, text, now.start):
            yield _span(then.start, now.end, then.value - now.value)


def _span(start: int, end: int, value: Decimal) -> Span:
    return Span(start, end, EntityKind.AMOUNT, f"{value.normalize():f}")


def _sums(text: str) -> Iterator[_Money]:
    for match in _MONEY.finditer(text):
        spelled = not match["number"][0].isascii()
        value = _spelled(match["number"]) if spelled else Decimal(match["number"].replace(",", ""))
        if match["change"]:
            value += _spelled(match["change"][0]) / 10
        # A lone numeral is mostly part of a word.
        if value and not (spelled and value <= 10 and not match["currency"]):
            yield _Money(*match.span(), value, bool(match["sign"] or match["currency"]))


def _is_owed(text: str, money: _Money) -> bool:
    if WORDS["price_of_goods"].match(text, money.end):
        return False
    if ends_with(_OWED, text, money.start):
        return True
    if ends_with(_ASKED_BACK, text, money.start):
        return money.has_currency or money.value < _LARGEST_BARE
    if not money.has_currency:
        return False
    alone = _NOTHING_ELSE.fullmatch(text, 0, money.start) and _NOTHING_ELSE.fullmatch(text, money.end)
    return bool(alone or ends_with(_MAYBE_OWED, text, money.start) or WORDS["owed_after"].match(text, money.end))


def _spelled(numerals: str) -> Decimal:
    """A last digit straight after a hundred or more counts in the next lower place, as it does in speech."""
    total, digit, place = 0, 0, 1
    for value in (int(unicodedata.numeric(numeral)) for numeral in WORDS["two"].sub("2", numerals)):
        if value >= 10_000:
            total, digit, place = (total + digit) * value, 0, value
        elif value >= 10:
            total, digit, place = total + (digit or 1) * value, 0, value
        else:
            digit, place = value, place if value else 1
    return Decimal(total + digit * max(1, place // 10))
