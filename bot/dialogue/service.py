"""The one thing that the server calls to take a turn."""

import asyncio
import logging
import time
from pathlib import Path
from typing import Self

from bot.dialogue.ports import Services
from bot.flows import files, split, versions
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.database import Database
from bot.wire.experiments import ExperimentView
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.flow.extending import SHIPPED
from graph.flow.load import restore_flow
from graph.flow.source import FlowInvalid
from graph.state.turn import Turn, TurnResult
from graph.turn import failed_turn, take_turn
from kb.match import Match

log = logging.getLogger(__name__)

# Above every deadline of the model, the tools and the shop. It is for a plugin that hangs.
_TURN_DEADLINE_S = 120


class DialogueService:
    # New runs use this flow.
    _live: tuple[Flow, Ports]
    # While an experiment runs, some conversations get its variant instead.
    _variant: tuple[ExperimentView, Flow, Ports] | None = None

    def __init__(self, db: Database, settings: Settings, services: Services) -> None:
        self.db = db
        self.settings = settings
        self._services = services
        self.types = files.node_types(settings)
        self._file = files.flow_in_use(settings)
        self._file_stamp: int | None = None
        # Versions never change, so this cannot go stale.
        self._versions: dict[str, Flow] = {}
        self._unloadable: set[str] = set()
        self.tools = services.tools
        self.shop = services.shop
        self.model = services.model
        self.apps = services.apps
        self.knowledge = services.knowledge
        self.goods = services.goods

    @classmethod
    async def open(cls, db: Database, settings: Settings) -> Self:
        services = await Services.open(db, settings)
        try:
            dialogues = cls(db, settings, services)
            flow = await dialogues._release_file()
            released = await db.read(versions.live_version)
            flow = await dialogues.version(released or flow.version) or flow
            dialogues._live = flow, await services.ports_for(flow)
            await dialogues._follow_experiment()
            if services.model:
                # Now, or loading its client would use up the first customers' deadline.
                await services.model.warm()
        except BaseException:
            await services.close()
            raise
        return dialogues

    @property
    def flow(self) -> Flow:
        return self._live[0]

    @property
    def ports(self) -> Ports:
        return self._live[1]

    @property
    def experiment(self) -> ExperimentView | None:
        return self._variant[0] if self._variant else None

    @property
    def teams(self) -> set[str]:
        """Those that new runs may be sent to. A flow that names any other does not load."""
        return {*self.flow.tables.teams, *(self._variant[1].tables.teams if self._variant else ())}

    async def take_turn(self, turn: Turn) -> TurnResult:
        """Never raises: a failure ends with a person."""
        flow, ports = self._live
        try:
            if (variant := self._variant) and await split.version_for(self.db, variant[0], turn) == variant[1].version:
                _, flow, ports = variant
            for run in (*turn.tickets, *turn.dialogue.drafts):
                await self.version(run.control.flow_version)
            async with asyncio.timeout(_TURN_DEADLINE_S):
                return await take_turn(turn, flow, ports, self._versions)
        except Exception as error:
            log.exception("a turn failed in conversation %s", turn.conversation_id)
            return await failed_turn(turn, flow, ports, repr(error))

    async def match(self, text: str) -> Match:
        return await self._live[1].comprehension.match(text)

    async def refresh(self) -> None:
        """Take up what has changed: the knowledge, the flow's file, or the release that is live."""
        await asyncio.to_thread(self.knowledge.refresh)
        if self._stamp() != self._file_stamp:
            try:
                await self._release_file()
            except Refusal as refusal:
                log.error("the flow's file was not taken up, and the last good one stays live:\n%s", refusal.message)
        version = await self.db.read(versions.live_version)
        if version and version != self.flow.version and (flow := await self.version(version)):
            self._live = flow, await self._services.ports_for(flow)
            log.info("flow %s, version %s, is live", flow.tables.name, flow.version)
        await self._follow_experiment()

    async def close(self) -> None:
        await self._services.close()

    async def _follow_experiment(self) -> None:
        experiment = await split.under_way(self.db)
        if experiment != self.experiment:
            flow = await self.version(experiment.variant) if experiment else None
            self._variant = (experiment, flow, await self._services.ports_for(flow)) if experiment and flow else None

    async def _release_file(self) -> Flow:
        self._file_stamp = self._stamp()
        source = await asyncio.to_thread(files.source_of, self._file)
        flow = await asyncio.to_thread(files.checked, self._file, source, self.types, self.tools.specs)
        for warning in await asyncio.to_thread(files.warnings_of, self._file, source, flow):
            log.warning("%s", warning)
        await self.db.write(versions.release_from_settings, flow, source, time.time(), self._file in SHIPPED)
        return self._versions.setdefault(flow.version, flow)

    def _stamp(self) -> int | None:
        try:
            return None if self._file in SHIPPED else Path(self._file).stat().st_mtime_ns
        except OSError:
            return None

    async def version(self, version: str) -> Flow | None:
        """None for one that can no longer run, as when its plugin is gone. Its tickets then go to a person."""
        if version not in self._versions and version not in self._unloadable:
            document = await self.db.read(versions.document_of, version)
            try:
                self._versions[version] = restore_flow(document or {}, self.types)
            except FlowInvalid as invalid:
                log.error("flow version %s cannot be loaded: %s", version, invalid)
                self._unloadable.add(version)
        return self._versions.get(version)
