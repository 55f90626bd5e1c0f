"""The one thing that the server calls to take a turn."""

import asyncio
import logging
import time
from pathlib import Path
from typing import Self

from bot.dialogue.greeting import opening_greeting
from bot.dialogue.lineup import Lineup, ReadyFlow, versions_in
from bot.dialogue.ports import Services
from bot.flows import files, sides, split, versions
from bot.refusal import Refusal
from bot.settings import Settings
from bot.store.database import Database
from bot.wire.experiments import ExperimentView
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.flow.extending import SHIPPED
from graph.flow.faults import FlowInvalid
from graph.flow.load import restore_flow
from graph.state.turn import Turn, TurnResult
from graph.values import Language
from kb.match import Match
from kb.where import Location

log = logging.getLogger(__name__)

# Above every deadline of the model, the tools and the shop. It is for a plugin that hangs.
_TURN_DEADLINE_S = 120


class DialogueService:
    # New runs use these flows.
    lineup: Lineup
    # The latest release of a side flow that `lineup` has taken up.
    sides_number = 0
    # While an experiment runs, some of the main flow's conversations get its variant instead.
    _variant: tuple[ExperimentView, Flow, Ports] | None = None

    def __init__(self, db: Database, settings: Settings, services: Services) -> None:
        self.db = db
        self.settings = settings
        self._services = services
        self.types = files.node_types(settings)
        self._file = files.flow_in_use(settings)
        self._files = [self._file, *(files.flow_in_use(settings, side.use) for side in settings.flow.side)]
        self._file_stamps: list[int | None] = []
        # Versions never change, so this cannot go stale.
        self._versions: dict[str, Flow] = {}
        self._unloadable: set[str] = set()
        self.tools = services.tools
        self.shop = services.shop
        self.model = services.model
        self.apps = services.apps
        self.knowledge = services.knowledge
        self.goods = services.goods
        self.reader_for = services.reader_for

    @classmethod
    async def open(cls, db: Database, settings: Settings) -> Self:
        services = await Services.open(db, settings)
        try:
            dialogues = cls(db, settings, services)
            flow = await dialogues._release_file()
            await dialogues._release_side_files()
            released = await db.read(versions.live_version)
            flow = await dialogues.version(released or flow.version) or flow
            dialogues.lineup = Lineup(ReadyFlow(flow, await services.ports_for(flow)))
            await dialogues._follow_sides()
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
        """The main one."""
        return self.lineup.main.flow

    @property
    def ports(self) -> Ports:
        return self.lineup.main.ports

    @property
    def flows_in_use(self) -> list[Flow]:
        """The live ones first, and then every other version that a run has needed since the start."""
        return [*self.lineup.flows, *reversed(self._versions.values())]

    @property
    def experiment(self) -> ExperimentView | None:
        return self._variant[0] if self._variant else None

    @property
    def teams(self) -> set[str]:
        """Those that new runs may be sent to. A flow that names any other does not load."""
        flows = [*self.lineup.flows, *([self._variant[1]] if self._variant else [])]
        return {team for flow in flows for team in flow.tables.teams}

    def greeting(self, language: Language, location: Location) -> str:
        return opening_greeting(self.settings, language, self.lineup.at(location).flow)

    async def take_turn(self, turn: Turn) -> TurnResult:
        """Never raises: a failure ends with a person."""
        ready = self.lineup.main
        try:
            ready = self.lineup.at(turn.customer.location)
            variant = None if ready.name else self._variant
            if variant and await split.version_for(self.db, variant[0], turn) == variant[1].version:
                ready = ReadyFlow(*variant[1:])
            for version in versions_in(turn):
                await self.version(version)
            async with asyncio.timeout(_TURN_DEADLINE_S):
                return await ready.take_turn(turn, self._versions)
        except Exception as error:
            log.exception("a turn failed in conversation %s", turn.conversation_id)
            return await ready.failed_turn(turn, error)

    async def match(self, text: str, location: Location) -> Match:
        return await self.ports.comprehension.at(location).match(text)

    async def refresh(self) -> None:
        """Take up what has changed: the knowledge, the flows' files, or the releases that are live."""
        await asyncio.to_thread(self.knowledge.refresh)
        for release in (self._release_file, self._release_side_files) if self._stamps() != self._file_stamps else ():
            try:
                await release()
            except Refusal as refusal:
                log.error("the flow's file was not taken up, and the last good one stays live:\n%s", refusal.message)
        version = await self.db.read(versions.live_version)
        if version and version != self.flow.version and (flow := await self.version(version)):
            main = ReadyFlow(flow, await self._services.ports_for(flow))
            self.lineup = Lineup(main, self.lineup.sides)
            log.info("flow %s, version %s, is live", flow.tables.name, flow.version)
        await self._follow_sides()
        await self._follow_experiment()

    async def close(self) -> None:
        await self._services.close()

    async def _follow_sides(self) -> None:
        """One that can no longer be loaded is left out, so that the next flow takes its customers."""
        if (number := await self.db.read(sides.latest_number)) == self.sides_number:
            return
        ready = [
            ReadyFlow(flow, await self._services.ports_for(flow), side.name, side.where)
            for side, version in await self.db.read(sides.live)
            if (flow := await self.version(version))
        ]
        self.lineup, self.sides_number = Lineup(self.lineup.main, tuple(ready)), number

    async def _follow_experiment(self) -> None:
        experiment = await split.under_way(self.db)
        if experiment != self.experiment:
            flow = await self.version(experiment.variant) if experiment else None
            self._variant = (experiment, flow, await self._services.ports_for(flow)) if experiment and flow else None

    async def _release_file(self) -> Flow:
        self._file_stamps = self._stamps()
        source = await asyncio.to_thread(files.source_of, self._file)
        flow = await asyncio.to_thread(files.checked, self._file, source, self.types, self.tools.specs)
        for warning in await asyncio.to_thread(files.warnings_of, self._file, source, flow, self.apps):
            log.warning("%s", warning)
        await self.db.write(versions.release_from_settings, flow, source, time.time(), self._file in SHIPPED)
        return self._versions.setdefault(flow.version, flow)

    async def _release_side_files(self) -> None:
        wanted = await asyncio.to_thread(files.side_flows, self.settings, self.types, self.tools.specs)
        await self.db.write(sides.release_from_settings, wanted, time.time())
        for _, flow in wanted:
            self._versions.setdefault(flow.version, flow)

    def _stamps(self) -> list[int | None]:
        return list(map(_stamp, self._files))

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


def _stamp(file: str) -> int | None:
    try:
        return None if file in SHIPPED else Path(file).stat().st_mtime_ns
    except OSError:
        return None
