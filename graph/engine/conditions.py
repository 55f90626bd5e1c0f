"""Tests on a run's facts, as a flow writes them: `{intent: [refund, complaint], order.amount: {at_least: 500}}`."""

from collections.abc import Callable, Iterator
from decimal import Decimal, InvalidOperation
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field, RootModel, model_validator

from graph.values import Value

Lookup = Callable[[str], object]


def spell(value: object) -> str:
    """A fact as a flow spells it."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return "" if value is None else str(value)


def _spellings(given: Any) -> Any:
    values = given if isinstance(given, list | tuple) else [given]
    return [value if isinstance(value, dict | list) else spell(value) for value in values]


Values = Annotated[tuple[str, ...], BeforeValidator(_spellings)]


class Comparison(Value):
    model_config = ConfigDict(extra="forbid")

    one_of: Values | None = Field(default=None, alias="is")
    none_of: Values = Field(default=(), alias="not")
    contains: Values = ()
    present: bool | None = None
    at_least: Decimal | None = None
    below: Decimal | None = None

    @model_validator(mode="before")
    @classmethod
    def _bare_value(cls, given: Any) -> Any:
        return given if isinstance(given, dict) else {"is": given}

    def holds(self, value: object) -> bool:
        text = spell(value)
        if (self.one_of is not None and text not in self.one_of) or text in self.none_of:
            return False
        if self.present is not None and self.present != bool(text):
            return False
        if self.contains and not any(word.casefold() in text.casefold() for word in self.contains):
            return False
        return (self.at_least is None and self.below is None) or self._within(text)

    def _within(self, text: str) -> bool:
        try:
            number = Decimal(text)
            return (self.at_least is None or number >= self.at_least) and (self.below is None or number < self.below)
        except InvalidOperation:
            return False


class Condition(RootModel[tuple[dict[str, Comparison], ...]]):
    """A mapping holds when all its entries do, and a list of mappings when any one does."""

    @model_validator(mode="before")
    @classmethod
    def _one_alternative(cls, given: Any) -> Any:
        return [given] if isinstance(given, dict) else given

    def holds(self, fact: Lookup) -> bool:
        for tests in self.root:
            for name, test in tests.items():
                if not test.holds(fact(name)):
                    break
            else:
                return True
        return False

    def comparisons(self) -> Iterator[tuple[str, Comparison]]:
        for tests in self.root:
            yield from tests.items()
