"""Reading and matching messages off the event loop, many at a time."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import Executor
from typing import Protocol

from graph.interpret.reader import Reader
from graph.reading import Reading
from kb.match import Match

# Larger batches save little, and cost memory and the first message's time.
_BATCH = 16
# While one batch is embedded, which frees the GIL, the other is matched and read.
BATCHES_AT_ONCE = 2

_Both = tuple[Reading, Match]


class KnowledgeIndex(Protocol):
    def cached(self, text: str) -> Match | None: ...

    def match_all(self, texts: Sequence[str]) -> list[Match]: ...


class BatchedComprehension:
    """Messages that arrive while one batch is worked on make up the next. A cached text never leaves the loop."""

    def __init__(self, reader: Reader, knowledge: KnowledgeIndex, thread: Executor) -> None:
        self._reader = reader
        self._knowledge = knowledge
        self._thread = thread
        self._waiting: dict[str, asyncio.Future[_Both]] = {}
        self._unstarted: list[str] = []
        self._workers: list[asyncio.Task[None]] = []

    async def read(self, text: str) -> Reading:
        return self._reader.cached(text) or (await self._both(text))[0]

    async def match(self, text: str) -> Match:
        return self._knowledge.cached(text) or (await self._both(text))[1]

    async def _both(self, text: str) -> _Both:
        if text not in self._waiting:
            self._waiting[text] = asyncio.get_running_loop().create_future()
            self._unstarted.append(text)
            self._workers = [worker for worker in self._workers if not worker.done()]
            if len(self._workers) < BATCHES_AT_ONCE:
                self._workers.append(asyncio.create_task(self._work()))
        # Several turns may wait for one text, and one of them being cancelled must not fail the rest.
        return await asyncio.shield(self._waiting[text])

    async def _work(self) -> None:
        while self._unstarted:
            batch, self._unstarted = self._unstarted[:_BATCH], self._unstarted[_BATCH:]
            await self._settle(batch)

    async def _settle(self, texts: list[str]) -> None:
        try:
            found = await asyncio.get_running_loop().run_in_executor(self._thread, self._comprehend, texts)
        except Exception as error:
            if len(texts) == 1:
                self._waiting.pop(texts[0]).set_exception(error)
                return
            # One customer's text must not fail the others'.
            for text in texts:
                await self._settle([text])
            return
        for text, both in zip(texts, found, strict=True):
            self._waiting.pop(text).set_result(both)

    def _comprehend(self, texts: list[str]) -> list[_Both]:
        # Matching embeds the whole batch, and the reader then finds each vector in the embedder's memory.
        matches = self._knowledge.match_all(texts)
        return [(self._reader.read(text), match) for text, match in zip(texts, matches, strict=True)]
