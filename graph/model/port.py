"""What a language model looks like to the graph."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import Literal, Protocol

from graph.values import Value

Schema = Mapping[str, object]


def object_of(**properties: Schema) -> dict[str, object]:
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}


class PromptMessage(Value):
    role: Literal["system", "user", "assistant"]
    text: str
    # Uploads, by id. A model that cannot see is sent the text alone.
    image_ids: tuple[str, ...] = ()


class Completion(Value):
    text: str
    tokens: int = 0


class ModelFailure(StrEnum):
    TIMEOUT = "timeout"
    UNAVAILABLE = "unavailable"
    THROTTLED = "throttled"
    REFUSED = "refused"
    BREAKER_OPEN = "breaker_open"
    OVER_BUDGET = "over_budget"
    UNREADABLE = "unreadable"


class ModelFailed(Exception):
    def __init__(self, failure: ModelFailure, detail: str = "") -> None:
        super().__init__(f"{failure}: {detail}" if detail else failure)
        self.failure = failure
        self.detail = detail


class ModelTurn(Protocol):
    """The model for the length of one turn. Its calls share one deadline, which starts with the first."""

    @property
    def tokens(self) -> int:
        """Used in this turn so far."""

    @property
    def seconds_left(self) -> float: ...

    async def complete(
        self, messages: Sequence[PromptMessage], *, temperature: float | None = None, schema: Schema | None = None
    ) -> Completion:
        """Ask for one JSON object, held to `schema` if the provider can. Raises `ModelFailed`, and nothing else."""


class Model(Protocol):
    @property
    def available(self) -> bool:
        """False while the breaker is open."""

    def begin(self, tokens_spent: int = 0) -> ModelTurn:
        """`tokens_spent` is the conversation's total so far. Past the limit, every call fails as over budget."""
