"""Business hours."""

import re
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Annotated, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict

Day = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
DAYS: tuple[Day, ...] = get_args(Day)


def _as_day(value: object) -> object:
    return value.strip().lower()[:3] if isinstance(value, str) else value


def _as_time(value: object) -> object:
    """People write 9:00, 9：00 and 24:00."""
    if isinstance(value, str) and (typed := re.fullmatch(r"\s*(\d{1,2})[:：](\d\d)\s*", value)):
        clock = int(typed[1]), int(typed[2])
        return time(0) if clock == (24, 0) else time(*clock)
    return value


class Opening(BaseModel):
    """One shift. A shift that ends at or before its start runs past midnight, into the next day."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    days: tuple[Annotated[Day, BeforeValidator(_as_day)], ...] = DAYS
    start: Annotated[time, BeforeValidator(_as_time)]
    end: Annotated[time, BeforeValidator(_as_time)]

    def covers(self, local: datetime) -> bool:
        today, yesterday = DAYS[local.weekday()], DAYS[(local - timedelta(days=1)).weekday()]
        clock = local.time()
        if self.start < self.end:
            return today in self.days and self.start <= clock < self.end
        return (today in self.days and clock >= self.start) or (yesterday in self.days and clock < self.end)


def is_open(hours: Sequence[Opening], local: datetime) -> bool:
    return not hours or any(opening.covers(local) for opening in hours)
