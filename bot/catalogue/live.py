"""The catalogue as a running server sees it: always a whole version, and soon the latest."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TypeAlias

from bot.catalogue import store
from bot.store.database import Database
from graph.goods import Quote
from kb.catalogue.index import Catalogue

Quoting: TypeAlias = Callable[[Sequence[str]], Awaitable[Mapping[str, Quote] | None]]


class LiveGoods:
    """The graph's `Goods`."""

    def __init__(self, db: Database, quoting: Quoting | None = None) -> None:
        self._db = db
        self._quoting = quoting
        self._refreshing = asyncio.Lock()
        self.version = 0
        self.catalogue: Catalogue | None = None

    @property
    def is_live(self) -> bool:
        return self._quoting is not None

    async def refresh(self) -> None:
        """Customers are answered from the old version until the new one is ready."""
        async with self._refreshing:
            if await self._db.read(store.current_version) != self.version:
                self.version, self.catalogue = await asyncio.to_thread(self._built)

    async def quotes(self, product_ids: Sequence[str]) -> Mapping[str, Quote] | None:
        return await self._quoting(product_ids) if self._quoting else None

    def _built(self) -> tuple[int, Catalogue | None]:
        version, currency, products = store.load(self._db)
        return version, Catalogue(products, currency, version) if products else None
