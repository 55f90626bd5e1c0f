"""What a worker does by the clock."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable, Coroutine
from functools import partial

from bot.courier import Courier
from bot.desk import rounds
from bot.hub import Hub
from bot.insight.analyst import Analyst
from bot.integrations import privacy
from bot.refusal import Refusal
from bot.sockets import reminders
from bot.sockets.chat import ChatNamespace
from bot.store import tokens
from bot.turns import sweeper

log = logging.getLogger(__name__)

HOUR_S = 3600
Chore = Coroutine[None, None, None]


def keeping_hold(hub: Hub, courier: Courier) -> list[Chore]:
    """These go on while the worker drains, so that its work is not taken from it."""
    beat_s = hub.settings.timing.lease_s / 3
    return [
        every(beat_s, partial(sweeper.renew_leases, hub.committer, hub.runner)),
        every(beat_s, courier.renew_leases),
        every(beat_s, hub.presence.record),
    ]


def finding_work(hub: Hub, courier: Courier, chat: ChatNamespace) -> list[Chore]:
    committer, timing, analyst = hub.committer, hub.settings.timing, Analyst(hub)
    return [
        every(timing.sweep_s, partial(sweeper.sweep, committer)),
        every(timing.sweep_s, courier.deliver_due, sooner=committer.parcels_waiting),
        every(timing.sweep_s, partial(rounds.make_rounds, committer, time.time())),
        every(timing.sweep_s, partial(reminders.tell_places, chat)),
        every(timing.sweep_s, hub.brain.refresh),
        every(timing.head_s / 2, partial(reminders.tell_heads, chat)),
        every(timing.sweep_s * 60, partial(rounds.close_idle, committer)),
        every(timing.sweep_s, hub.webhooks.refresh),
        every(timing.sweep_s, analyst.catch_up),
        every(timing.sweep_s * 10, analyst.judge),
        every(HOUR_S, partial(privacy.forget_old, hub.db, hub.settings.retention)),
        every(HOUR_S, lambda: hub.db.write(tokens.forget_expired, time.time())),
    ]


async def every(seconds: float, chore: Callable[[], Awaitable[object]], sooner: asyncio.Event | None = None) -> None:
    """A chore that fails is simply done again next time."""
    sooner = sooner or asyncio.Event()
    while True:
        sooner.clear()
        try:
            await chore()
        except Refusal as refusal:
            log.debug("a chore waits: %s", refusal.message)
        except Exception:
            log.exception("a chore failed")
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await sooner.wait()
