"""`--workers N`: processes that share one listening socket. One that dies is replaced."""

import logging
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from bot.logs import configure_logs
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.connect import open_database
from bot.store.database import Database

log = logging.getLogger(__name__)

_CHECK_S = 0.5
_REPLACE_AFTER_S = 1
_KILL_AFTER_DRAIN_S = 10


def check_can_scale_out(settings: Settings, db: Database) -> None:
    needs = {
        "KEFU_DATABASE_URL (PostgreSQL, such as postgresql://kefu@localhost/kefu)": db.engine.dialect.name
        == "postgresql",
        "KEFU_REDIS_URL (such as redis://localhost)": settings.redis_url is not None,
    }
    if missing := [need for need, met in needs.items() if not met]:
        raise Refusal("bad_settings", f"more than one worker needs {' and '.join(missing)}")


def supervise(
    settings: Settings, listener: socket.socket, count: int, *, with_demo: bool, on_ready: Callable[[], object]
) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    context = multiprocessing.get_context("spawn")
    reports, report = context.Pipe(duplex=False)

    def start() -> BaseProcess:
        process = context.Process(target=_work, args=(settings, listener, with_demo, report))
        process.start()
        log.info("started worker %s", process.pid)
        return process

    workers, ready = [start() for _ in range(count)], 0
    try:
        while not stopping.is_set():
            wait([reports, *(worker.sentinel for worker in workers)], _CHECK_S)
            while reports.poll():
                reports.recv()
                ready += 1
                if ready == count:
                    on_ready()
            for index, worker in enumerate(workers):
                if not worker.is_alive() and not stopping.wait(_REPLACE_AFTER_S):
                    if not ready:
                        raise Refusal("cannot_start", "the workers could not start; the lines above say why")
                    log.warning("worker %s ended with status %s", worker.pid, worker.exitcode)
                    workers[index] = start()
    finally:
        _stop(workers, settings.timing.drain_s + _KILL_AFTER_DRAIN_S)


def _stop(workers: list[BaseProcess], patience_s: float) -> None:
    for worker in workers:
        worker.terminate()
    for worker in workers:
        worker.join(patience_s)
        worker.kill()


def _work(settings: Settings, listener: socket.socket, with_demo: bool, report: Connection) -> None:
    from bot.server.worker import run_worker

    configure_logs(as_json=settings.log_format == "json")
    threading.Thread(target=_stop_when_orphaned, daemon=True).start()
    try:
        with open_database(settings) as db:
            run_worker(settings, db, listener, with_demo=with_demo, on_ready=lambda: report.send(os.getpid()))
    except Refusal as refusal:
        sys.exit(f"kefu: {refusal.message}")


def _stop_when_orphaned() -> None:
    if supervisor := multiprocessing.parent_process():
        supervisor.join()
        os.kill(os.getpid(), signal.SIGTERM)
