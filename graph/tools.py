"""What a shop's declared tools look like to the graph. It calls reads itself; a write leaves a turn as an `Effect`."""

from collections.abc import Mapping
from typing import Protocol

from pydantic import JsonValue

from graph.values import Value


class ToolSpec(Value):
    name: str
    description: str = ""
    # A JSON Schema for the object of arguments.
    parameters: dict[str, JsonValue] = {"type": "object"}
    writes: bool = False
    # The write that undoes this one. It takes the same arguments.
    compensate: str | None = None
    # When the model calls the tool, these are filled from the signed identity and never by the model.
    customer_arguments: tuple[str, ...] = ()
    # When the model calls the tool, these must be orders that the customer is known to own.
    order_arguments: tuple[str, ...] = ()


class ToolFailed(Exception):
    """`code` is one of unknown_tool, bad_arguments, not_found, refused, unavailable and bad_result."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


class Tools(Protocol):
    @property
    def specs(self) -> Mapping[str, ToolSpec]: ...

    async def read(self, name: str, arguments: Mapping[str, JsonValue]) -> JsonValue:
        """Call a tool that changes nothing, with its retries. Raises `ToolFailed`, also for a write."""
