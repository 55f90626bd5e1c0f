"""PostgreSQL: a transaction a unit, on a few writer threads that each keep their order."""

from concurrent.futures import Future, ThreadPoolExecutor

from sqlalchemy import URL, Connection, create_engine
from sqlalchemy.exc import OperationalError

from bot.refusal import Refusal
from bot.store.database import OUTAGES, READERS, Database, Job, T, outage

WRITERS = 8
CONNECT_TIMEOUT_S = 5
# A worker that freezes inside a transaction would otherwise keep its row locks for ever.
IDLE_IN_TRANSACTION_MS = 10_000
_DEADLOCK = "40P01"


class PostgresDatabase(Database):
    def __init__(self, url: URL) -> None:
        try:
            engine = create_engine(
                url.set(drivername="postgresql+psycopg"),
                # A prepared statement belongs to a session, which a pooler such as PgBouncer shares out.
                connect_args={"connect_timeout": CONNECT_TIMEOUT_S, "prepare_threshold": None},
                pool_size=WRITERS + READERS,
                max_overflow=-1,
                pool_pre_ping=True,
                hide_parameters=True,
            )
        except ImportError as error:
            raise Refusal("missing_driver", 'PostgreSQL needs its driver: pip install ".[postgres]"') from error
        super().__init__(engine)
        self._writers = [ThreadPoolExecutor(1, "kefu-write") for _ in range(WRITERS)]

    def close(self) -> None:
        for writer in self._writers:
            writer.shutdown()
        super().close()

    async def scrub(self) -> None:
        """Dead rows are left to the server's own vacuum."""

    async def empty_log(self) -> None:
        """The server recycles its log."""

    def _submit(self, lane: str, job: Job[T]) -> Future[T]:
        return self._writers[hash(lane) % WRITERS].submit(self._commit, job)

    def _begin_reading(self, conn: Connection) -> None:
        conn.execution_options(isolation_level="REPEATABLE READ")

    def _commit(self, job: Job[T], retries: int = 2) -> T:
        try:
            with self.engine.begin() as conn:
                conn.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = {IDLE_IN_TRANSACTION_MS}")
                return job(conn)
        except OUTAGES as error:
            if retries and isinstance(error, OperationalError) and getattr(error.orig, "sqlstate", "") == _DEADLOCK:
                return self._commit(job, retries - 1)
            raise outage(error) from error
