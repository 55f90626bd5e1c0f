"""SQLite: one writer thread, which commits whatever has queued up in one transaction."""

import asyncio
import contextlib
import logging
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any, NamedTuple, cast

from sqlalchemy import URL, Connection, create_engine, event

from bot.store import scrubbing
from bot.store.database import OUTAGES, Database, Job, T, outage

log = logging.getLogger(__name__)

BUSY_TIMEOUT_S = 30
MAX_BATCH = 256
# Writes wait for a rebuild, so a larger file is rebuilt only by `kefu db compact`.
REBUILT_UP_TO_BYTES = 500_000_000
LOG_TRIES = 10
LOG_RETRY_S = 0.5


class _Queued(NamedTuple):
    job: Job[Any]
    future: Future[Any] | asyncio.Future[Any]


_Outcome = tuple[Any, Exception | None]


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            # The driver's own transactions would begin deferred, and only at the first write.
            connect_args={"timeout": BUSY_TIMEOUT_S, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )
        event.listen(engine, "connect", _make_durable)
        super().__init__(engine)
        self._queue: SimpleQueue[_Queued | None] = SimpleQueue()
        self._writing = threading.Lock()
        self._writer = threading.Thread(target=self._write_batches, name="kefu-write", daemon=True)
        self._writer.start()

    def close(self) -> None:
        self._queue.put(None)
        self._writer.join()
        super().close()

    def write_in_order(self, lane: str, job: Job[T]) -> asyncio.Future[T]:
        """With the loop's own future, so that a whole batch wakes the loop once."""
        future: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._queue.put(_Queued(job, future))
        return future

    async def scrub(self) -> None:
        await asyncio.to_thread(self._between_batches, self._rebuild)
        await self.empty_log()

    async def empty_log(self) -> None:
        for _ in range(LOG_TRIES):
            if await asyncio.to_thread(self._between_batches, scrubbing.empty_log):
                return
            await asyncio.sleep(LOG_RETRY_S)
        log.warning("Deleted rows stay in the write-ahead log while it is in use; it is emptied every hour")

    def _rebuild(self, path: str) -> None:
        if Path(path).stat().st_size <= REBUILT_UP_TO_BYTES:
            scrubbing.rebuild(path, BUSY_TIMEOUT_S)
        else:
            log.warning("Fragments of erased rows may stay in a store this large until you run: kefu db compact")

    def _between_batches(self, step: Callable[[str], T]) -> T | None:
        """The rows are gone already, so a failure here is the operator's to hear of, and not the caller's."""
        try:
            with self._writing:
                return step(self.address)
        except sqlite3.Error as error:
            log.warning("Deleted rows may stay in the store's files (%s); run: kefu db compact", error)
            return None

    def _submit(self, lane: str, job: Job[T]) -> Future[T]:
        future: Future[T] = Future()
        self._queue.put(_Queued(job, future))
        return future

    def _begin_reading(self, conn: Connection) -> None:
        conn.exec_driver_sql("BEGIN")

    def _write_batches(self) -> None:
        closing = False
        while not closing:
            taken = [self._queue.get()]
            while len(taken) < MAX_BATCH and not self._queue.empty():
                taken.append(self._queue.get())
            closing = None in taken
            batch = [queued for queued in taken if queued and not queued.future.cancelled()]
            if batch:
                self._settle(batch)

    def _settle(self, batch: list[_Queued]) -> None:
        try:
            with self._writing:
                outcomes = self._commit(batch)
        except Exception as error:
            outcomes = [(None, outage(error))] * len(batch)
        by_loop: dict[asyncio.AbstractEventLoop, list[tuple[_Queued, _Outcome]]] = {}
        for queued, outcome in zip(batch, outcomes, strict=True):
            if isinstance(queued.future, asyncio.Future):
                by_loop.setdefault(queued.future.get_loop(), []).append((queued, outcome))
            else:
                _tell([(queued, outcome)])
        for loop, settled in by_loop.items():
            # A loop that has closed has nobody to tell.
            with contextlib.suppress(RuntimeError):
                loop.call_soon_threadsafe(_tell, settled)

    def _commit(self, batch: list[_Queued]) -> list[_Outcome]:
        """A savepoint a unit, so that one unit's refusal cannot fail the others."""
        outcomes: list[_Outcome] = []
        with self.engine.begin() as conn:
            driver = cast(sqlite3.Connection, conn.connection.driver_connection)
            driver.execute("BEGIN IMMEDIATE")
            for queued in batch:
                driver.execute("SAVEPOINT unit")
                try:
                    outcomes.append((queued.job(conn), None))
                except OUTAGES:
                    # SQLite may already have rolled the whole transaction back.
                    raise
                except Exception as error:
                    driver.execute("ROLLBACK TO unit")
                    outcomes.append((None, error))
                driver.execute("RELEASE unit")
        return outcomes


def _tell(settled: list[tuple[_Queued, _Outcome]]) -> None:
    for queued, (result, failure) in settled:
        if queued.future.cancelled():
            continue
        if failure:
            queued.future.set_exception(failure)
        else:
            queued.future.set_result(result)


def _make_durable(driver: sqlite3.Connection, _record: object) -> None:
    driver.execute("PRAGMA journal_mode=WAL")
    driver.execute("PRAGMA synchronous=FULL")
    # Its default depends on how SQLite was built, and a row's earlier versions matter as much as its last.
    driver.execute("PRAGMA secure_delete=ON")
    # A savepoint's journal would otherwise spill into a file.
    driver.execute("PRAGMA temp_store=MEMORY")
    # Turns rewrite the same few pages, so a rarer checkpoint copies far fewer.
    driver.execute("PRAGMA wal_autocheckpoint=8000")
