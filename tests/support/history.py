"""Conversations played at chosen times through the real graph, and a demo server that has its history."""

import contextlib
import math
from dataclasses import replace
from datetime import date, datetime
from functools import partial

from bot.conversation.admission import Identity
from bot.demo.history.playback import PlaybackSetup, Played
from bot.demo.history.shop import PastShop
from bot.insight.analyst import Jobs
from bot.insight.period import Period
from bot.insight.report import report
from bot.server.demo import DESK
from bot.staff.accounts import add_account
from bot.wire.staff import NewStaff
from graph.turn import take_turn
from tests.support.clients import until
from tests.support.server import Server

DAY = date(2026, 3, 10)
THINKING_S = 2


class Desk:
    """One store, with two agents, on which the graph's turns are played."""

    def __init__(self, db, settings, dialogues):
        self.db, self.settings, self.dialogues, self.shop = db, settings, dialogues, PastShop()
        self.lin, self.zhou = (
            db.write_now(add_account, NewStaff(name=name, password="not used here", display_name=shown), "").id
            for name, shown in [("lin", "小林"), ("zhou", "小周")]
        )

    def moment(self, clock, day=DAY):
        return datetime.fromisoformat(f"{day} {clock}").replace(tzinfo=self.settings.timezone).timestamp()

    def customer(self, clock="12:00", day=DAY, channel="web", model=None):
        ports = replace(self.dialogues.ports, model=model, shop=self.shop)
        turn = partial(take_turn, flow=self.dialogues.flow, ports=ports)
        played = Played(
            PlaybackSetup(self.settings, DESK, self.db.write_now, turn, self.shop.perform),
            self.moment(clock, day),
            channel,
            "zh",
        )
        played.thinking_s = THINKING_S
        return played

    async def asked(self, text, *where, **options):
        played = self.customer(*where, **options)
        await played.says(text)
        return played

    async def buyer(self, state, *where, **options):
        """A signed-in customer, and their order's number."""
        played = self.customer(*where, **options)
        await played.signs_in(Identity(sub=played.id))
        return played, self.shop.sell(played.id, "kettle", state, played.now)

    async def served(self, *texts, agent=None):
        """A closed conversation in which an agent said these things."""
        played, agent = self.customer(), agent or self.lin
        await played.presses_button()
        await played.after(5).is_claimed(agent)
        for text in texts:
            await played.after(5).is_told(agent, text)
        await played.after(5).is_closed(agent)
        return played

    def catch_up(self):
        """The analyst's jobs, with no rest between batches."""
        jobs = Jobs(self.db, self.settings, self.dialogues, lambda: math.inf)
        for job in (jobs.digest, jobs.group, jobs.name_topics, jobs.check):
            while job():
                pass

    def period(self, start=DAY, end=DAY, channel=None):
        return Period(start, end, self.settings.timezone, channel)

    def report(self, *period, **options):
        self.catch_up()
        return self.db.read_now(report, self.period(*period, **options), self.dialogues.knowledge.entries, "zh")


@contextlib.asynccontextmanager
async def demo_with_history(data, **options):
    """A first start with `--demo`, once its last conversation has been grouped and checked."""
    async with Server(data, faq=None, demo=True, **options) as server:
        with server.store() as db:
            await until(lambda: db.read_now(is_caught_up), 200)
        yield server


def is_caught_up(conn):
    waiting = (
        "conversations where digest_at is not null",
        "insight_questions where gap_id is null or topic is null",
        "insight_visits where check_at is not null",
    )
    counts = [conn.exec_driver_sql(f"select count(*) from {rows}").scalar() for rows in ("insight_visits", *waiting)]
    return counts[0] and not any(counts[1:])
