"""A flow run from the command line, on the data folder's knowledge, model and tools. It is never released."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from bot.flows import files
from bot.flows.faculties import Faculties
from bot.settings import Settings
from bot.shop.connect import connect
from bot.store.database import open_database
from graph.engine.definition import Flow
from graph.rehearsal import TakeTurn
from graph.router.turn import take_turn


def flow_named(name: str | None, settings: Settings) -> Flow:
    """A shipped flow, a file, or by default the flow in use."""
    name = name or files.flow_in_use(settings)
    tools, _ = connect(settings.tools, settings.shop)
    return files.checked(name, files.source_of(name), files.node_types(settings), tools.specs)


@asynccontextmanager
async def running(flow: Flow, settings: Settings) -> AsyncIterator[TakeTurn]:
    with open_database(settings) as db:
        faculties = await Faculties.open(db, settings)
        try:
            yield partial(take_turn, flow=flow, ports=await faculties.ports_for(flow))
        finally:
            await faculties.close()
