"""Reading and matching messages off the event loop, many at a time."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import NamedTuple, Protocol

from graph.interpret.reader import Reader
from graph.reading import Reading
from kb.match import Match
from kb.where import Location

# Larger batches save little, and cost memory and the first message's time.
_BATCH = 32
# While one batch is embedded, which frees the GIL, the other is matched and read.
BATCHES_AT_ONCE = 2


class _Job(NamedTuple):
    text: str
    # A message is read and matched. A question that was put together from several is only matched.
    read: bool
    location: Location


_NO_PAGE = Location()
_Done = tuple[Reading | None, Match]


class KnowledgeIndex(Protocol):
    def cached(self, text: str, location: Location) -> Match | None: ...

    def match_all(self, texts: Sequence[str], locations: Sequence[Location]) -> list[Match]: ...

    def skim(self, text: str, location: Location) -> Match: ...


class BatchedComprehension:
    """Messages that arrive while one batch is worked on make up the next. A cached text never leaves the loop."""

    def __init__(self, reader: Reader, knowledge: KnowledgeIndex, thread: Executor) -> None:
        self._reader = reader
        self._knowledge = knowledge
        self._thread = thread
        self._waiting: dict[_Job, asyncio.Future[_Done]] = {}
        self._unstarted: list[_Job] = []
        self._workers: list[asyncio.Task[None]] = []

    def at(self, location: Location) -> "LocalComprehension":
        return LocalComprehension(self, location)

    async def read(self, text: str, location: Location = _NO_PAGE) -> Reading:
        reading = self._reader.cached(text) or (await self._done(_Job(text, True, location)))[0]
        assert reading
        return reading

    async def match(self, text: str, location: Location = _NO_PAGE) -> Match:
        return self._knowledge.cached(text, location) or (await self._done(_Job(text, False, location)))[1]

    async def skim(self, text: str, location: Location = _NO_PAGE) -> tuple[Reading, Match]:
        if (reading := self._reader.cached(text)) and (match := self._knowledge.cached(text, location)):
            return reading, match
        return await asyncio.get_running_loop().run_in_executor(
            self._thread, lambda: (self._reader.skim(text), self._knowledge.skim(text, location))
        )

    async def _done(self, job: _Job) -> _Done:
        if job not in self._waiting:
            self._waiting[job] = asyncio.get_running_loop().create_future()
            self._unstarted.append(job)
            self._workers = [worker for worker in self._workers if not worker.done()]
            if len(self._workers) < BATCHES_AT_ONCE:
                self._workers.append(asyncio.create_task(self._work()))
        # Several turns may wait for one text, and one of them being cancelled must not fail the rest.
        return await asyncio.shield(self._waiting[job])

    async def _work(self) -> None:
        while self._unstarted:
            batch, self._unstarted = self._unstarted[:_BATCH], self._unstarted[_BATCH:]
            await self._settle(batch)

    async def _settle(self, jobs: list[_Job]) -> None:
        try:
            found = await asyncio.get_running_loop().run_in_executor(self._thread, self._comprehend, jobs)
        except Exception as error:
            if len(jobs) == 1:
                self._waiting.pop(jobs[0]).set_exception(error)
                return
            # One customer's text must not fail the others'.
            for job in jobs:
                await self._settle([job])
            return
        for job, done in zip(jobs, found, strict=True):
            self._waiting.pop(job).set_result(done)

    def _comprehend(self, jobs: list[_Job]) -> list[_Done]:
        matches = self._knowledge.match_all([job.text for job in jobs], [job.location for job in jobs])
        readings = iter(self._reader.read_all([job.text for job in jobs if job.read]))
        return [(next(readings) if job.read else None, match) for job, match in zip(jobs, matches, strict=True)]


class LocalComprehension(NamedTuple):
    """For one customer's turn, which finds only the entries that hold where they are."""

    shared: BatchedComprehension
    location: Location

    def at(self, location: Location) -> "LocalComprehension":
        return self.shared.at(location)

    async def read(self, text: str) -> Reading:
        return await self.shared.read(text, self.location)

    async def match(self, text: str) -> Match:
        return await self.shared.match(text, self.location)

    async def skim(self, text: str) -> tuple[Reading, Match]:
        return await self.shared.skim(text, self.location)
