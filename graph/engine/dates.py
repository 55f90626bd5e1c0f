"""Dates that no calendar has, such as 2月30日."""

import calendar
import re
from collections.abc import Iterator

from graph.model.numerals import lone_number
from kb.text import normalise

_COUNT = r"\d{1,2}|[一二两三四五六七八九十]{1,3}"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"\b(?P<month>{'|'.join(_MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\b\.?"
_DAY = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th)?(?![\d:])"
_YEAR = r"(?:,? (?P<year>\d{4}))?"
_NAMED = [
    re.compile(pattern)
    for pattern in (
        rf"(?:(?P<year>\d{{4}}) ?年 ?)?(?<!\d)(?P<month>{_COUNT}) ?月 ?(?P<day>{_COUNT})(?![\d点时:])",
        rf"(?:^|月)(?P<day>{_COUNT})[日号]",
        r"(?<!\d)(?P<year>\d{4})[-/.](?P<month>\d\d?)[-/.](?P<day>\d\d?)(?!\d)",
        rf"{_MONTH} (?:the )?{_DAY}{_YEAR}",
        rf"{_DAY} (?:of )?{_MONTH}{_YEAR}",
    )
]
_EITHER_WAY = re.compile(r"(\d\d?)([-/])(\d\d?)(?:\2(\d{4}|\d\d))?")
# Any of its months may have thirty days.
_LUNAR = re.compile("[农阴旧]历")
_LEAP_YEAR = 2000
_HOURS = 24


def names_no_real_day(text: str) -> bool:
    """Whether a date in it cannot be, however it is read. With no year, February has 29 days."""
    text = normalise(text)
    return not _LUNAR.search(text) and not all(_dates_exist(text))


def _dates_exist(text: str) -> Iterator[bool]:
    for pattern in _NAMED:
        for found in pattern.finditer(text):
            parts = found.groupdict()
            month, day = _number(parts.get("month") or "1"), _number(parts["day"])
            yield month is None or day is None or _exists(parts.get("year"), month, day)
    if pair := _EITHER_WAY.fullmatch(text):
        first, second, year = int(pair[1]), int(pair[3]), pair[4]
        may_be_hours = pair[2] == "-" and not year and first < second <= _HOURS
        yield may_be_hours or _exists(year, first, second) or _exists(year, second, first)


def _number(word: str) -> int | None:
    if word in _MONTHS:
        return _MONTHS.index(word) + 1
    digits = lone_number(word)
    return int(digits) if digits else None


def _exists(year: str | None, month: int, day: int) -> bool:
    return 1 <= month <= len(_MONTHS) and 1 <= day <= calendar.monthrange(int(year or _LEAP_YEAR), month)[1]
