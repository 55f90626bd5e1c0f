"""One worker, from its first import to its last commit."""

import asyncio
import contextlib
import signal
import socket
import sys
from collections.abc import AsyncIterator, Callable
from functools import partial
from typing import Any

import socketio
from aiohttp import web

from bot.alerts import recipients
from bot.alerts.sender import AlertSender
from bot.channels.inbox import fetch_files
from bot.channels.pulling import Pullers
from bot.channels.receiving import FETCH_TOPIC
from bot.channels.registry import Channels
from bot.channels.sending import send_replies
from bot.context import AppContext
from bot.conversation.transcript import REPLIES_TOPIC
from bot.demo.history.generate import play_history
from bot.desk.presence import PresenceTracker
from bot.desk.rules import LiveRules
from bot.dialogue.service import DialogueService
from bot.events import Event
from bot.events.rooms import Rooms
from bot.http.peer import origin_allowed
from bot.metrics import Metrics
from bot.outbox.effects import perform_effect
from bot.outbox.worker import OutboxWorker
from bot.rates import Rates
from bot.server import demo, memory, schedule
from bot.server.app import build_app
from bot.settings import Settings
from bot.settings.secrets import kept_secret
from bot.sites import Sites
from bot.sockets.agent import AgentNamespace
from bot.sockets.chat import ChatNamespace
from bot.sockets.packets import CheckedPacket
from bot.store.database import Database
from bot.turns.commit import EFFECT_TOPIC
from bot.turns.committer import Committer
from bot.turns.runner import TurnRunner
from bot.webhooks import subscriptions
from bot.webhooks.dispatch import Dispatcher
from kb.prefilter import compile_waiting

BACKLOG = 2048
_CLOSE_SOCKETS_S = 2


def run_worker(
    settings: Settings, db: Database, listener: socket.socket, *, with_demo: bool, on_ready: Callable[[], object]
) -> None:
    async def until_stopped() -> None:
        stop, loop = asyncio.Event(), asyncio.get_running_loop()
        async with serving(settings, db, listener, with_demo=with_demo):
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
            on_ready()
            await stop.wait()

    if sys.platform == "win32":
        asyncio.run(until_stopped())
    else:
        import uvloop

        uvloop.run(until_stopped())


@contextlib.asynccontextmanager
async def serving(
    settings: Settings, db: Database, listener: socket.socket, *, with_demo: bool
) -> AsyncIterator[AppContext]:
    """Answers on the listener inside the block, and drains on leaving it."""
    async with contextlib.AsyncExitStack() as stack:
        sites = Sites(db, settings.allowed_origins)
        await sites.refresh()
        sio = _socket_server(settings, sites)
        context = await _assemble(stack, settings, db, sites, Rooms(sio, settings.limits.unread_events))
        outbox_worker = OutboxWorker(
            context.committer,
            {
                EFFECT_TOPIC: partial(perform_effect, context.committer, context.dialogues.tools),
                subscriptions.TOPIC: context.webhooks.deliver,
                REPLIES_TOPIC: partial(send_replies, context.channels),
                FETCH_TOPIC: partial(fetch_files, context.channels),
                recipients.TOPIC: context.alerts.deliver,
            },
        )
        chat = ChatNamespace(context, sio)
        AgentNamespace(context, sio)

        app = build_app(context)
        sio.attach(app)
        if with_demo:
            await demo.add_storefront(app, settings)
        http = web.AppRunner(app, access_log=None, shutdown_timeout=_CLOSE_SOCKETS_S)
        await http.setup()
        stack.push_async_callback(http.cleanup)
        stack.push_async_callback(_close_sockets, sio)
        memory.settle()
        await web.SockSite(http, listener, backlog=BACKLOG).start()
        _run_in_background(stack, [asyncio.to_thread(compile_waiting)])

        _run_in_background(stack, schedule.keeping_hold(context, outbox_worker))
        stack.push_async_callback(_drain, context, outbox_worker)
        pullers = Pullers(context.channels)
        stack.push_async_callback(pullers.close)
        _run_in_background(stack, schedule.finding_work(context, outbox_worker, pullers, chat))
        if with_demo:
            history = partial(play_history, db, settings, context.dialogues, demo.DESK, context.committer.worker)
            _run_in_background(stack, [schedule.every(schedule.HOUR_S, history)])
        yield context


async def _assemble(
    stack: contextlib.AsyncExitStack, settings: Settings, db: Database, sites: Sites, rooms: Rooms
) -> AppContext:
    redis_url = settings.redis_url
    deliver = await _start_relay(stack, redis_url.get_secret_value(), rooms) if redis_url else rooms.deliver

    def publish(events: list[Event]) -> None:
        deliver(events)
        metrics.notice(events)

    committer = Committer(db, settings, publish)
    metrics = Metrics(db, committer.worker)
    dialogues = await DialogueService.open(db, settings)
    stack.push_async_callback(dialogues.close)
    channels = Channels(committer, dialogues.knowledge.starters, dialogues.greeting)
    stack.push_async_callback(channels.close)
    dispatcher = Dispatcher(db, settings.webhooks)
    stack.push_async_callback(dispatcher.close)
    await dispatcher.refresh()
    runner = TurnRunner(committer, metrics.measuring(dialogues.take_turn))
    committer.wake, committer.before_commit = runner.wake, [dispatcher.enqueue, recipients.enqueue]
    rules = LiveRules(committer)
    await rules.refresh()
    alerts = AlertSender(db, settings, channels.mail_staff)
    stack.push_async_callback(alerts.close)
    secret = settings.identity_secret
    return AppContext(
        db=db,
        dialogues=dialogues,
        committer=committer,
        runner=runner,
        rooms=rooms,
        presence=PresenceTracker(committer, rooms),
        rates=Rates(settings),
        webhooks=dispatcher,
        channels=channels,
        metrics=metrics,
        rules=rules,
        sites=sites,
        alerts=alerts,
        identity_secret=secret.get_secret_value() if secret else kept_secret(settings.data, "identity"),
    )


def _socket_server(settings: Settings, sites: Sites) -> socketio.AsyncServer:
    def allowed(origin: str | None, environ: dict[str, Any]) -> bool:
        return origin is not None and origin_allowed(origin, environ["aiohttp.request"], settings, sites.allowed)

    return socketio.AsyncServer(
        async_mode="aiohttp",
        serializer=CheckedPacket,
        cors_allowed_origins=allowed,
        max_http_buffer_size=settings.limits.packet_bytes,
        namespaces=[ChatNamespace.path, AgentNamespace.path],
    )


async def _start_relay(stack: contextlib.AsyncExitStack, url: str, rooms: Rooms) -> Callable[[list[Event]], None]:
    from bot.events.relay import RETRY_S, Relay

    relay = Relay(url, rooms)
    _run_in_background(stack, [relay.run()])
    stack.push_async_callback(lambda: _at_most(RETRY_S, relay.flushed()))
    await _at_most(RETRY_S, relay.listening.wait())
    return relay.publish


def _run_in_background(stack: contextlib.AsyncExitStack, jobs: list[schedule.PeriodicJob]) -> None:
    tasks = [asyncio.create_task(job) for job in jobs]
    stack.push_async_callback(_cancel, tasks)


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


async def _at_most(seconds: float, waiting: Any) -> None:
    with contextlib.suppress(TimeoutError):
        await asyncio.wait_for(waiting, seconds)


async def _drain(context: AppContext, outbox_worker: OutboxWorker) -> None:
    """Finish the turns and writes under way. What outlasts the wait is in the store, for the next worker."""

    async def finished() -> None:
        # An empty write comes back only after those that were queued before it.
        await context.db.write(lambda _: None)
        while running := [*context.runner.tasks.values(), *outbox_worker.tasks.values()]:
            await asyncio.wait(running)

    context.draining = True
    with contextlib.suppress(Exception):
        await _at_most(context.settings.timing.drain_s, finished())
    await _cancel([*context.runner.tasks.values(), *outbox_worker.tasks.values()])


async def _close_sockets(sio: socketio.AsyncServer) -> None:
    """Closing the transport, and not the namespace, makes clients connect again by themselves."""
    closing = asyncio.gather(*(link.close() for link in list(sio.eio.sockets.values())), return_exceptions=True)
    await _at_most(_CLOSE_SOCKETS_S, closing)
    await sio.shutdown()
