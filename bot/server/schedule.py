"""What a worker does by the clock."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial

from bot import privacy
from bot.channels.pulling import Pullers
from bot.context import AppContext
from bot.desk import archiving, deadlines, search_index, ticket_upkeep, upkeep
from bot.insight.analyst import Analyst
from bot.outbox.worker import OutboxWorker
from bot.refusal import Refusal
from bot.sockets import reminders
from bot.sockets.chat import ChatNamespace
from bot.store import tokens
from bot.turns import sweeper

log = logging.getLogger(__name__)

HOUR_S = 3600
PeriodicJob = Coroutine[None, None, None]


def keeping_hold(context: AppContext, outbox_worker: OutboxWorker) -> list[PeriodicJob]:
    """These go on while the worker drains, so that its work is not taken from it."""
    beat_s = context.settings.timing.lease_s / 3
    return [
        every(beat_s, partial(sweeper.renew_leases, context.committer, context.runner)),
        every(beat_s, outbox_worker.renew_leases),
        every(beat_s, context.presence.record),
    ]


def finding_work(
    context: AppContext, outbox_worker: OutboxWorker, pullers: Pullers, chat: ChatNamespace
) -> list[PeriodicJob]:
    committer, timing, analyst = (
        context.committer,
        context.settings.timing,
        Analyst(context.dialogues, context.committer.worker),
    )
    return [
        every(timing.sweep_s, partial(sweeper.sweep, committer)),
        every(timing.sweep_s, outbox_worker.deliver_due, sooner=committer.outbox_waiting),
        every(timing.sweep_s, partial(upkeep.keep_up, committer, time.time())),
        every(timing.sweep_s, partial(ticket_upkeep.keep_up, committer)),
        every(timing.sweep_s, partial(reminders.tell_places, chat, reminders.FRONT)),
        every(timing.head_s, partial(reminders.tell_places, chat, None)),
        every(timing.sweep_s, context.dialogues.refresh),
        every(timing.sweep_s, context.dialogues.goods.refresh),
        every(timing.head_s / 2, partial(reminders.tell_heads, chat)),
        every(timing.sweep_s * 60, partial(upkeep.close_idle, committer)),
        every(timing.sweep_s, context.webhooks.refresh),
        every(min(timing.sweep_s, timing.lease_s / 3), pullers.keep_up, sooner=context.channels.changed),
        every(timing.sweep_s, context.rules.refresh),
        every(timing.sweep_s, context.sites.refresh),
        every(timing.sweep_s, partial(deadlines.tell_passed, committer)),
        every(timing.sweep_s, deadlines.Replanner(committer).catch_up),
        every(timing.sweep_s, analyst.catch_up),
        every(timing.sweep_s * 10, analyst.judge),
        every(timing.sweep_s * 10, partial(search_index.catch_up, context.db)),
        every(
            timing.sweep_s * 60,
            partial(archiving.archive_old, context.db, context.settings.retention.archive_days, committer.worker),
        ),
        every(HOUR_S, partial(privacy.forget_old, context.db, context.settings.retention)),
        every(HOUR_S, lambda: context.db.write(tokens.forget_expired, time.time())),
    ]


async def every(seconds: float, job: Callable[[], Awaitable[object]], sooner: asyncio.Event | None = None) -> None:
    """A job that fails is simply done again next time."""
    sooner = sooner or asyncio.Event()
    while True:
        sooner.clear()
        try:
            await job()
        except Refusal as refusal:
            log.debug("a job waits: %s", refusal.message)
        except Exception:
            log.exception("a job failed")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await sooner.wait()
