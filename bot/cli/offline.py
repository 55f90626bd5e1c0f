"""A flow run from the command line, on the data folder's knowledge, model and tools. It is never released."""

from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from bot.apps.trial import TrialApps
from bot.dialogue.lineup import Lineup, ReadyFlow
from bot.dialogue.ports import Services
from bot.flows import files
from bot.flows.sides import SideFlow
from bot.knowledge.edits import rules_or_refuse
from bot.settings import Settings
from bot.settings.flow import SideFlowSettings
from bot.shop.connect import connect
from bot.store.connect import open_database
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.interpret.interpreter import Interpretation
from graph.model.apps import UnaskedApps
from graph.rehearsal import TakeTurn
from graph.state.turn import Customer
from graph.turn import interpret_alone
from kb.where import Location, covers


def file_named(name: str | None, settings: Settings) -> str:
    uses = {side.name: side.use for side in settings.flow.side}
    return name if name and name not in uses else files.flow_in_use(settings, uses.get(name or ""))


def flow_named(name: str | None, settings: Settings) -> Flow:
    """A shipped flow, a file, a side flow in the settings, or by default the main flow."""
    name = file_named(name, settings)
    tools, _ = connect(settings.tools, settings.shop)
    return files.checked(name, files.source_of(name), files.node_types(settings), tools.specs)


def side_flows(settings: Settings) -> list[tuple[SideFlow, Flow]]:
    tools, _ = connect(settings.tools, settings.shop)
    return files.side_flows(settings, files.node_types(settings), tools.specs)


def rules_taken(side: SideFlowSettings, sides: Sequence[SideFlowSettings]) -> list[str]:
    """A warning for each of its rules that an earlier flow leaves nothing to."""
    return [
        f"kefu.toml: warning: {side.name} never runs on {rule}, because {first.name} comes first"
        for first in sides[: sides.index(side)]
        for rule in side.where
        if any(covers(wide, rule) for wide in first.where)
    ]


def location_from(channel: str, page: str) -> Location:
    """From the options `--channel` and `--page`."""
    rules_or_refuse(page)
    return Location(channel.casefold(), page)


@asynccontextmanager
async def running(
    flow: Flow, settings: Settings, sides: Sequence[tuple[SideFlow, Flow]] = (), *, asks_apps: bool = False
) -> AsyncIterator[TakeTurn]:
    async with _services(settings) as services:
        apps = TrialApps(services.apps) if asks_apps else UnaskedApps()

        async def ports_for(one: Flow) -> Ports:
            return replace(await services.ports_for(one), apps=apps)

        ready = [ReadyFlow(its, await ports_for(its), side.name, side.where) for side, its in sides]
        lineup = Lineup(ReadyFlow(flow, await ports_for(flow)), tuple(ready))
        versions = {each.version: each for each in lineup.flows}
        yield lambda turn: lineup.at(turn.customer.location).take_turn(turn, versions)


@asynccontextmanager
async def interpreting(settings: Settings) -> AsyncIterator[Callable[[str], Awaitable[Interpretation]]]:
    """Reads texts as the server reads a guest's first message."""
    flow = flow_named(None, settings)
    async with _services(settings) as services:
        ports = await services.ports_for(flow)
        yield partial(interpret_alone, customer=Customer(locale=settings.language), flow=flow, ports=ports)


@asynccontextmanager
async def _services(settings: Settings) -> AsyncIterator[Services]:
    with open_database(settings) as db:
        services = await Services.open(db, settings)
        try:
            yield services
        finally:
            await services.close()
