"""A flow run from the command line, on the data folder's knowledge, model and tools. It is never released."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import replace
from functools import partial

from bot.apps.trial import TrialApps
from bot.dialogue.ports import Services
from bot.flows import files
from bot.settings import Settings
from bot.shop.connect import connect
from bot.store.connect import open_database
from graph.engine.definition import Flow
from graph.engine.ports import Ports
from graph.interpret.interpreter import Interpretation
from graph.model.apps import UnaskedApps
from graph.rehearsal import TakeTurn
from graph.state.turn import Customer
from graph.turn import interpret_alone, take_turn


def flow_named(name: str | None, settings: Settings) -> Flow:
    """A shipped flow, a file, or by default the flow in use."""
    name = name or files.flow_in_use(settings)
    tools, _ = connect(settings.tools, settings.shop)
    return files.checked(name, files.source_of(name), files.node_types(settings), tools.specs)


@asynccontextmanager
async def running(flow: Flow, settings: Settings, *, asks_apps: bool = False) -> AsyncIterator[TakeTurn]:
    async with _ports(flow, settings, asks_apps=asks_apps) as ports:
        yield partial(take_turn, flow=flow, ports=ports)


@asynccontextmanager
async def interpreting(settings: Settings) -> AsyncIterator[Callable[[str], Awaitable[Interpretation]]]:
    """Reads texts as the server reads a guest's first message."""
    flow = flow_named(None, settings)
    async with _ports(flow, settings) as ports:
        yield partial(interpret_alone, customer=Customer(locale=settings.language), flow=flow, ports=ports)


@asynccontextmanager
async def _ports(flow: Flow, settings: Settings, *, asks_apps: bool = False) -> AsyncIterator[Ports]:
    with open_database(settings) as db:
        services = await Services.open(db, settings)
        try:
            apps = TrialApps(services.apps) if asks_apps else UnaskedApps()
            yield replace(await services.ports_for(flow), apps=apps)
        finally:
            await services.close()
