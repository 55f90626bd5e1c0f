"""Running units of work off the event loop. A unit is a plain function of a connection."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import DBAPIError, InterfaceError, OperationalError

from bot.refusal import Refusal

P = ParamSpec("P")
T = TypeVar("T")
Job = Callable[[Connection], T]

log = logging.getLogger(__name__)

SQLITE_FILE = "kefu.db"
READERS = 4
# The store is full, locked or out of reach, as opposed to a fault in one unit.
OUTAGES = (OperationalError, InterfaceError)


def outage(error: BaseException) -> Refusal:
    cause = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
    log.error("the store failed: %s", cause)
    refusal = Refusal("storage_failed", "the store is full or out of reach, so this was not saved; try again")
    refusal.__cause__ = error
    return refusal


class Database(ABC):
    """A write is queued by the call itself, and its result comes only after the commit."""

    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._readers = ThreadPoolExecutor(READERS, "kefu-read")

    @property
    def address(self) -> str:
        """For people to read: a file's path, or a URL with no password."""
        url = self.engine.url
        if self.engine.dialect.name == "sqlite":
            return str(Path(url.database or "").resolve())
        return str(url.set(drivername="postgresql").difference_update_query(["password", "sslpassword"]))

    def is_own_file_of(self, data: Path) -> bool:
        return self.address == str((data / SQLITE_FILE).resolve())

    def write(
        self, unit: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        return self.write_in_order("", lambda conn: unit(conn, *args, **kwargs))

    def write_in_order(self, lane: str, job: Job[T]) -> asyncio.Future[T]:
        """Jobs of one lane run in the order of these calls."""
        return asyncio.wrap_future(self._submit(lane, job))

    def write_now(self, unit: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._submit("", lambda conn: unit(conn, *args, **kwargs)).result()

    def read(
        self, unit: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> asyncio.Future[T]:
        return asyncio.wrap_future(self._readers.submit(lambda: self.read_now(unit, *args, **kwargs)))

    def read_now(self, unit: Callable[Concatenate[Connection, P], T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        """The unit sees one moment of the store throughout."""
        try:
            with self.engine.connect() as conn:
                self._begin_reading(conn)
                return unit(conn, *args, **kwargs)
        except OUTAGES as error:
            raise outage(error) from error

    @abstractmethod
    async def scrub(self) -> None:
        """Remove from the files what is left of deleted rows, as far as a client of this database can."""

    @abstractmethod
    async def empty_log(self) -> None:
        """The cheap last step of `scrub`, which a long read or a crash may have kept from happening."""

    def close(self) -> None:
        self._readers.shutdown()
        self.engine.dispose()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: Any) -> None:
        self.close()

    @abstractmethod
    def _submit(self, lane: str, job: Job[T]) -> Future[T]: ...

    @abstractmethod
    def _begin_reading(self, conn: Connection) -> None: ...
