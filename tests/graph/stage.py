"""The graph on real parts, the demo's FAQ among them, with no server."""

import contextlib
from dataclasses import replace
from functools import partial

from bot.dialogue.ports import Services
from bot.knowledge.importing import import_files
from bot.settings import Settings
from bot.store.connect import open_database
from graph.flow.extending import shipped_text
from graph.flow.load import load_flow
from graph.nodes.builtin import BUILT_IN
from graph.rehearsal import Rehearsal
from graph.state.turn import Customer
from graph.turn import take_turn
from tests.support.server import DEMO_FAQ

ORDER, OTHER_ORDER = "7731900245", "7731900868"


class Stage:
    def __init__(self, services, flow, ports):
        self.services, self.flow, self.ports = services, flow, ports

    def talk(self, flow=None, customer=None, **ports):
        """A new conversation. `flow` is a flow or its text, and `ports` replace the usual ones."""
        flow = load_flow(flow) if isinstance(flow, str) else flow or self.flow
        return Rehearsal(partial(take_turn, flow=flow, ports=replace(self.ports, **ports)), customer or Customer())

    async def taught(self, text, types=BUILT_IN):
        """A stage for a flow with examples of its own, which needs its own reader."""
        flow = load_flow(text, types)
        return Stage(self.services, flow, await self.services.ports_for(flow))


@contextlib.asynccontextmanager
async def open_stage(folder, faq=DEMO_FAQ):
    settings = Settings(data=folder)
    with open_database(settings) as db:
        import_files(db, [faq])
        services = await Services.open(db, settings)
        flow = load_flow(shipped_text("shop"))
        try:
            yield Stage(services, flow, await services.ports_for(flow))
        finally:
            await services.close()


async def play(talk, *texts):
    """One turn for each text. Returns the last."""
    return [await talk.say(text) for text in texts][-1]


def commands(result):
    return [command for step in result.trace.steps if step.type == "interpret" for command in step.read["commands"]]


def kinds(result):
    return [reply.kind.value for reply in result.replies]


def words(result):
    return "\n".join(reply.text for reply in result.replies)


def choices(result):
    return [choice.text for reply in result.replies for choice in reply.choices]


def only_ticket(talk):
    (ticket,) = talk.tickets.values()
    return ticket.outline()
