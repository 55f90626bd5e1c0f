"""Say something."""

from typing import Literal

from graph.catalogue import Text
from graph.context import Context
from graph.node import Node
from graph.steps import Go, Step
from graph.ticket import Ticket
from graph.values import Kind


class Say(Node):
    name = "reply"

    say: Text
    kind: Literal["text", "answer", "ticket", "rating"] = "text"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        return Go(say=[context.reply(Kind(self.kind), self.say, ticket)])
