"""The board, the staff report and the look for passed deadlines, on a store with many deadlines."""

import statistics
import tempfile
import time
from dataclasses import asdict
from pathlib import Path

from sqlalchemy import insert

from bot.desk.board import board
from bot.insight.period import Period
from bot.insight.staff_report import staff_report
from bot.settings import Settings
from bot.staff.accounts import add_account
from bot.store import deadlines
from bot.store.connect import open_database
from bot.store.deadlines import Clock
from bot.store.tables.desk import deadlines as table
from bot.wire.reports import ReportQuery
from bot.wire.staff import NewStaff

CLOCKS, DAYS, AGENTS = 100_000, 30, 12
TEAMS = ("frontline", "experts", "management")


def row(number, agents, now):
    """A fifth are still running, and half of those are late."""
    key, began, running = str(number), now - DAYS * 86_400 * number / CLOCKS, number % 5 == 0
    late, team, agent = number % 10 == 0, TEAMS[number % len(TEAMS)], agents[number % AGENTS].id
    due = began + 60 if late or not running else now + 3600
    clock = Clock(key, "ticket", None, key, began, key if running else None, "Usual", team, agent, began, 0, due, due)
    clock.missed, clock.counted_team, clock.counted_staff_id = late, team, agent
    return asdict(clock) | {"next_at": clock.next_at}


def main(settings):
    now, month = time.time(), Period.of(ReportQuery(days=DAYS), settings.timezone)
    with open_database(settings) as db:
        new = (NewStaff(name=f"lead {number}", password="x" * 8, role="supervisor") for number in range(AGENTS))
        agents = [db.write_now(add_account, one, "") for one in new]
        db.write_now(lambda conn: conn.execute(insert(table), [row(number, agents, now) for number in range(CLOCKS)]))
        for name, *read in [
            ("a look for passed deadlines", deadlines.come_due, now, 200),
            ("an inbox's deadlines", deadlines.in_the_inbox),
            ("the board", board, agents[0]),
            ("a month's report", staff_report, month, agents[0], "en"),
        ]:
            taken = []
            for _ in range(7):
                began = time.process_time()
                db.read_now(*read)
                taken.append(time.process_time() - began)
            print(f"{name:30}{1000 * statistics.median(taken):8.1f} ms")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Settings(data=Path(temporary)))
