"""A run of whole days in the shop's time zone."""

from datetime import date, datetime, time, timedelta
from typing import NamedTuple, Self
from zoneinfo import ZoneInfo

from bot.refusal import Refusal
from bot.wire.reports import ReportQuery

LONGEST_DAYS = 731


class Period(NamedTuple):
    start: date
    end: date
    zone: ZoneInfo
    channel: str | None = None

    @classmethod
    def of(cls, query: ReportQuery, zone: ZoneInfo) -> Self:
        end = query.end or datetime.now(zone).date()
        start = query.start or end - timedelta(query.days - 1)
        if start > end:
            raise Refusal("bad_period", f"the period starts on {start}, after its end on {end}")
        if (end - start).days >= LONGEST_DAYS:
            raise Refusal("bad_period", f"a period has at most {LONGEST_DAYS} days")
        return cls(start, end, zone, query.channel)

    @property
    def days(self) -> list[date]:
        return [self.start + timedelta(number) for number in range((self.end - self.start).days + 1)]

    @property
    def before(self) -> "Period":
        return self._replace(start=self.start - timedelta(len(self.days)), end=self.start - timedelta(1))

    @property
    def moments(self) -> tuple[float, float]:
        """Its first moment, and the first one after it."""
        first, after = (datetime.combine(day, time(), self.zone) for day in (self.start, self.end + timedelta(1)))
        return first.timestamp(), after.timestamp()
