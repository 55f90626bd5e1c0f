"""What goes into a call to the model, and what comes out of one."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Self

from pydantic import JsonValue

from graph.model.port import ModelFailure
from graph.state.turn import HistoryLine
from graph.tools import ToolSpec
from graph.values import Language, Tier, Value
from kb.entry import Entry


class Question(Value):
    # The customer's own words, never a summary.
    text: str
    language: Language = "zh"
    history: tuple[HistoryLine, ...] = ()
    image_ids: tuple[str, ...] = ()


class Passage(Value):
    id: str
    title: str
    text: str
    stale: bool = False

    @classmethod
    def of(cls, entry: Entry, language: Language, today: date, tier: Tier = Tier.STANDARD) -> Self:
        return cls(
            id=entry.id, title=entry.label(language), text=entry.answer_in(language, tier), stale=entry.is_stale(today)
        )


class ToolResult(Value):
    tool: str
    result: JsonValue = None
    arguments: dict[str, JsonValue] = {}
    error: str = ""


class Sources(Value):
    """All that a reply may draw on."""

    passages: tuple[Passage, ...] = ()
    results: tuple[ToolResult, ...] = ()
    # Orders that this customer has been shown to own.
    own_orders: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class ReadTool:
    """A tool that the model may choose. `call` may raise `ToolFailed`."""

    spec: ToolSpec
    call: Callable[[Mapping[str, JsonValue]], Awaitable[JsonValue]]


class ModelOutcome(Value):
    """Dump one with `mode="json"` for the trace."""

    failure: ModelFailure | None = None
    failure_detail: str = ""
    tokens: int = 0


class BlockReason(Value):
    """One reason why a reply was kept from the customer."""

    guard: str
    found: str


class Wording(ModelOutcome):
    # Safe to send. None when the model failed, had no answer, or was blocked.
    text: str | None = None
    need_human: bool = False
    # The passage that the reply is closest to.
    passage_id: str | None = None
    blocks: tuple[BlockReason, ...] = ()
    # What was blocked. For staff only.
    draft: str = ""
    # The calls that the model made.
    calls: tuple[ToolResult, ...] = ()

    @property
    def flags(self) -> list[str]:
        """For the trace."""
        return ["model_failed"] * bool(self.failure) + ["guard_blocked"] * bool(self.blocks)
