from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.settings.hours import HORIZON_S, Calendar
from bot.wire.desk import DeskRules

WEEK = ["mon", "tue", "wed", "thu", "fri"]
OFFICE = {
    "hours": [{"days": WEEK, "start": "9:00", "end": "12:00"}, {"days": WEEK, "start": "13:00", "end": "18:00"}],
    "holidays": [{"first": "2026-10-01", "last": "2026-10-07", "name": "国庆节"}],
    "workdays": [{"day": "2026-10-10"}],
}
NIGHTS = {"hours": [{"start": "22:00", "end": "6:00"}], "holidays": [{"first": "2026-10-01"}]}
OVERLAPPING = {"hours": [{"start": "9:00", "end": "15:00"}, {"start": "12:00", "end": "18:00"}]}


@pytest.mark.parametrize(
    ("rules", "zone", "start", "hours", "due"),
    [
        (OFFICE, "Asia/Shanghai", "2026-09-28 11:30", 1, "2026-09-28 13:30"),
        (OFFICE, "Asia/Shanghai", "2026-09-28 17:00", 1, "2026-09-28 18:00"),
        (OFFICE, "Asia/Shanghai", "2026-09-26 03:00", 1, "2026-09-28 10:00"),
        (OFFICE, "Asia/Shanghai", "2026-09-30 17:30", 1, "2026-10-08 09:30"),
        (OFFICE, "Asia/Shanghai", "2026-10-09 17:30", 1, "2026-10-10 09:30"),
        (OFFICE, "Asia/Shanghai", "2026-10-09 17:30", 9, "2026-10-12 09:30"),
        (NIGHTS, "Asia/Shanghai", "2026-10-01 05:00", 2, "2026-10-02 23:00"),
        (OVERLAPPING, "Asia/Shanghai", "2026-10-01 09:00", 10, "2026-10-02 10:00"),
        ({"holidays": OFFICE["holidays"]}, "Asia/Shanghai", "2026-09-30 23:00", 2, "2026-10-08 01:00"),
        # The clocks go back in this night.
        (NIGHTS, "Europe/London", "2026-10-24 22:00", 9, "2026-10-25 06:00"),
    ],
)
def test_time_is_counted_only_while_the_desk_is_open(rules, zone, start, hours, due):
    calendar = Calendar(DeskRules(**rules), ZoneInfo(zone))
    start, due = (datetime.fromisoformat(one).replace(tzinfo=calendar.zone).timestamp() for one in (start, due))
    assert calendar.after(start, hours * 3600) == due
    assert calendar.between(start, due) == hours * 3600
    assert calendar.is_open(due - 1)


def test_a_desk_that_never_opens_still_gives_a_time():
    calendar = Calendar(DeskRules(hours=[{"days": [], "start": "9:00", "end": "18:00"}]), ZoneInfo("UTC"))
    assert (calendar.is_open(1e9), calendar.after(1e9, 60)) == (False, 1e9 + HORIZON_S)
