"""Counting time in business hours."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from bot.wire.desk import WEEKDAYS, DeskRules, Opening

# Where hours are so few that a target would take longer, it is due then.
HORIZON_S = 2 * 366 * 86_400
_ALL_DAY = (Opening(start=time(0), end=time(0)),)
_DAY = timedelta(1)


class Calendar(NamedTuple):
    rules: DeskRules
    zone: ZoneInfo

    def is_open(self, moment: float) -> bool:
        return any(start <= moment for start, _ in self._spans(moment, moment + 1))

    def between(self, start: float, end: float) -> float:
        """The open seconds."""
        return sum(closes - opens for opens, closes in self._spans(start, end))

    def after(self, start: float, seconds: float) -> float:
        """The moment by which so many open seconds have passed."""
        if seconds <= 0:
            return start
        for opens, closes in self._spans(start, start + HORIZON_S):
            if seconds <= closes - opens:
                return opens + seconds
            seconds -= closes - opens
        return start + HORIZON_S

    def _spans(self, start: float, end: float) -> Iterator[tuple[float, float]]:
        """In order and without overlaps. Yesterday's night shift may still be on."""
        day, last = (datetime.fromtimestamp(moment, self.zone).date() for moment in (start, end))
        day -= _DAY
        while day <= last:
            for opens, closes in self._shifts(day):
                opens, closes = max(opens, start), min(closes, end)
                if opens < closes:
                    yield opens, closes
                    start = closes
            day += _DAY

    def _shifts(self, day: date) -> list[tuple[float, float]]:
        rules = self.rules
        like = next((workday.like for workday in rules.workdays if workday.day == day), None)
        if like is None and any(off.first <= day <= (off.last or off.first) for off in rules.holidays):
            return []
        weekday = like or WEEKDAYS[day.weekday()]
        return sorted(
            (self._moment(day, shift.start), self._moment(day if shift.start < shift.end else day + _DAY, shift.end))
            for shift in rules.hours or _ALL_DAY
            if weekday in shift.days
        )

    def _moment(self, day: date, clock: time) -> float:
        return datetime.combine(day, clock, self.zone).timestamp()


ALWAYS_OPEN = Calendar(DeskRules(), ZoneInfo("UTC"))
