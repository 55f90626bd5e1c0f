"""Say something."""

from typing import Literal

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Go, Step
from graph.lang.catalogue import Text
from graph.state.ticket import Ticket
from graph.values import Kind


class Say(Node):
    name = "reply"

    say: Text
    kind: Literal["text", "answer", "ticket", "rating"] = "text"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        return Go(say=[context.reply(Kind(self.kind), self.say, ticket)])
