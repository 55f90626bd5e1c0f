"""Choose an edge by the run's facts."""

from collections.abc import Iterator

from pydantic import Field

from graph.engine.conditions import Condition, spell
from graph.engine.context import Context
from graph.engine.node import DEFAULT, Node
from graph.engine.steps import Go, Step
from graph.state.ticket import Ticket


class Branch(Node):
    name = "condition"

    # Tried in the order written.
    cases: dict[str, Condition] = Field(default_factory=dict)

    def edges(self) -> tuple[str, ...]:
        return (*self.cases, DEFAULT)

    def conditions(self) -> Iterator[tuple[str, Condition]]:
        yield from self.cases.items()

    async def run(self, ticket: Ticket, context: Context) -> Step:
        read: dict[str, str] = {}

        def fact(name: str) -> str:
            if name not in read:
                read[name] = spell(context.fact(name, ticket))
            return read[name]

        return Go(next((case for case, condition in self.cases.items() if condition.holds(fact)), DEFAULT), read=read)
