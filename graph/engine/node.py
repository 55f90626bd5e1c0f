"""What every node type has in common."""

from collections.abc import Iterator
from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator

from graph.engine.conditions import Condition
from graph.engine.context import Context
from graph.engine.steps import Signal, Step
from graph.engine.tables import Written
from graph.lang.catalogue import Text
from graph.state.ticket import Ticket

END = "end"
DEFAULT = "default"
# The outcomes by which a node says that it got nothing.
FAILURES = frozenset(("failed", "unavailable", "unanswered", "unknown", "unsure", "not_helped", "nothing"))


class Fork(Written):
    """An edge whose branches run at once, until each reaches `join`."""

    parallel: tuple[str, ...] = Field(min_length=2)
    join: str
    # With `first`, the first branch to arrive without failing is kept, and the others are cancelled.
    wait: Literal["all", "first"] = "all"
    # What stands when two branches set the same result or detail differently.
    merge: Literal["first", "last", "append", "fail"] = "fail"


class Node(Written):
    """A step in a flow. A subclass's fields are its parameters in the flow file."""

    # What a flow writes after `type:`.
    name: ClassVar[str]
    # The edges that a run may leave by.
    outcomes: ClassVar[tuple[str, ...]] = ("done",)
    # Those that it leaves by only when the flow names them. `default` does not stand for them.
    optional_outcomes: ClassVar[tuple[str, ...]] = ()
    # Whether it may wait for somebody.
    pauses: ClassVar[bool] = False

    next: dict[str, str | Fork] = Field(default_factory=dict)
    on_failure: str | None = None
    max_visits: int | None = Field(default=None, ge=1)

    @field_validator("next", mode="before")
    @classmethod
    def _edges(cls, given: Any) -> Any:
        edges = given if isinstance(given, dict) and "parallel" not in given else {DEFAULT: given}
        return {name: Fork.model_validate(to) if isinstance(to, dict) else to for name, to in edges.items()}

    async def run(self, ticket: Ticket, context: Context) -> Step:
        """Must change nothing outside: a turn may be thrown away and run again."""
        raise NotImplementedError

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        """Carry on from a pause that `run` returned. None leaves the pause as it is."""
        return None

    def edges(self) -> tuple[str, ...]:
        return (*self.outcomes, *(name for name in self.optional_outcomes if name in self.next))

    def texts(self) -> Iterator[tuple[str, Text]]:
        """Each text among the parameters, by field, so that its key and placeholders can be checked."""
        for field, info in type(self).model_fields.items():
            if info.annotation in (Text, Text | None) and (text := getattr(self, field)):
                yield field, text

    def conditions(self) -> Iterator[tuple[str, Condition]]:
        yield from ()
