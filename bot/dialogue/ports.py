"""The real parts behind the graph's ports: knowledge, goods, the reader, the model, apps, the tools and the shop."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Self
from weakref import WeakValueDictionary

from bot.apps.client import AppClients
from bot.apps.recorded import RecordedApps
from bot.catalogue.live import LiveGoods
from bot.dialogue.comprehension import BATCHES_AT_ONCE, BatchedComprehension
from bot.dialogue.examples import training_examples
from bot.knowledge.embedder import open_embedder
from bot.knowledge.live import LiveKnowledge
from bot.llm.client import open_model
from bot.settings import Settings
from bot.shop.connect import connect
from bot.shop.guesses import GuardedShop
from bot.shop.quotes import PRODUCTS_TOOL, ShopQuotes
from bot.store import tickets, uploads
from bot.store.database import Database
from graph.engine.definition import Flow
from graph.engine.ports import Policy, Ports
from graph.interpret.reader import Reader
from graph.state.ticket import TicketOutline
from kb.embedding import Embedder


class Services:
    def __init__(self, db: Database, settings: Settings, embedder: Embedder | None, knowledge: LiveKnowledge) -> None:
        self._db = db
        self._settings = settings
        self._embedder = embedder
        self._thread = ThreadPoolExecutor(BATCHES_AT_ONCE, "kefu-comprehend")
        # Flows with equal examples share one, for as long as any of them is in use.
        self._readers: WeakValueDictionary[str, Reader] = WeakValueDictionary()
        self.knowledge = knowledge
        self.tools, self.shop = connect(settings.tools, settings.shop)
        self.goods = LiveGoods(db, ShopQuotes(self.tools, settings.shop) if PRODUCTS_TOOL in self.tools.specs else None)
        self.model = open_model(settings.llm, self._image)
        self.apps = AppClients(settings.apps, settings.llm, self._image)
        self._recorded_apps = RecordedApps(db, self.apps)

    @classmethod
    async def open(cls, db: Database, settings: Settings) -> Self:
        embedder = await asyncio.to_thread(open_embedder, settings.knowledge)
        knowledge = LiveKnowledge(db, settings, embedder)
        await asyncio.to_thread(knowledge.refresh)
        services = cls(db, settings, embedder, knowledge)
        await services.goods.refresh()
        return services

    def reader_for(self, flow: Flow) -> Reader:
        """Blocks, for seconds when the flow has examples that are new."""
        training = training_examples(flow, self._settings.understanding)
        if (reader := self._readers.get(key := repr(training))) is None:
            reader = self._readers[key] = Reader(self._embedder, *training)
        return reader

    async def ports_for(self, flow: Flow) -> Ports:
        """Takes seconds when the flow has examples that are new."""
        settings = self._settings
        reader = await asyncio.to_thread(self.reader_for, flow)
        return Ports(
            comprehension=BatchedComprehension(reader, self.knowledge, self._thread),
            tools=self.tools,
            records=self,
            policy=Policy(
                staff_language=settings.language,
                time_zone=settings.timezone,
                review_timeout_s=settings.flow.review_timeout_s,
                follow_up_close_s=settings.flow.follow_up_close_s,
                forget_after_s=settings.flow.forget_after_s,
                forget_mail_after_s=settings.flow.forget_mail_after_s,
            ),
            model=self.model,
            shop=GuardedShop(self.shop, self._db, settings.flow.order_guesses_per_day) if self.shop else None,
            embedder=self._embedder,
            goods=self.goods,
            apps=self._recorded_apps,
        )

    async def tickets_of(self, customer_id: str, detail: str = "") -> Sequence[TicketOutline]:
        return await self._db.read(tickets.of_customer, customer_id, detail)

    async def close(self) -> None:
        await self.tools.close()
        await self._recorded_apps.close()
        await self.apps.close()
        if self.model:
            await self.model.close()
        self._thread.shutdown(wait=False, cancel_futures=True)

    async def _image(self, image_id: str) -> tuple[bytes, str] | None:
        found = await self._db.read(uploads.read_image, image_id)
        return (found[1], found[0]) if found else None
