import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.alerts import recipients
from bot.desk import deadlines
from bot.insight.period import Period
from bot.insight.staff_report import staff_report
from bot.staff.accounts import get_account
from bot.store import deadlines as stored
from tests.support.office import Office

SHANGHAI = ZoneInfo("Asia/Shanghai")


class Time:
    """Stands still at ten on a Monday morning, until it is moved."""

    def __init__(self):
        self.set("2026-09-28 10:00")

    def at(self, moment):
        return datetime.fromisoformat(moment).replace(tzinfo=SHANGHAI).timestamp()

    def set(self, moment):
        self.now = self.at(moment)


@pytest.fixture
def clock(monkeypatch):
    made = Time()
    monkeypatch.setattr(time, "time", lambda: made.now)
    return made


class TimedOffice(Office):
    def __init__(self, store, settings, clock, **desk):
        super().__init__(store, settings, **desk)
        self.clock, self.events = clock, []
        self.committer.publish, self.committer.before_commit = self.events.extend, [recipients.enqueue]

    async def after(self, seconds):
        self.clock.now += seconds
        await deadlines.tell_passed(self.committer)

    def due(self, key):
        """By target, the seconds that are left."""
        running = self.store.read_now(stored.where, *stored.RUNNING)
        return {one.target: one.due_at - self.clock.now for one in running if one.open_for == key}

    @property
    def told(self):
        return [(event.payload.target, event.payload.stage) for event in self.events if event.name == "deadline_passed"]

    def report(self, viewer):
        day = datetime.fromtimestamp(self.clock.now, SHANGHAI).date()
        period = Period(day.replace(day=1), day, SHANGHAI)
        return self.store.read_now(staff_report, period, self.store.read_now(get_account, viewer), "en")


@pytest.fixture
def office(store, store_settings, clock):
    return lambda **desk: TimedOffice(store, store_settings, clock, **desk)
