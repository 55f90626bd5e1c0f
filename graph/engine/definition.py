"""What a flow file holds."""

import re
from dataclasses import dataclass
from functools import cached_property

from pydantic import Field, JsonValue

from graph.engine.conditions import Condition
from graph.engine.node import Names, Node, Written
from graph.lang.catalogue import KEY, Text, catalogue
from graph.model.prompts import Prompts, default_prompts
from graph.reading import Urgency
from graph.shop import OrderState
from graph.values import Language


class Limits(Written):
    asks: int = Field(default=2, ge=1)
    misses: int = Field(default=2, ge=1)
    # Turns in a row that end in a miss or a "did you mean".
    fruitless: int = Field(default=3, ge=1)
    proofs: int = Field(default=3, ge=1)
    corrections: int = Field(default=5, ge=0)
    steps: int = Field(default=50, ge=1, le=1000)


class Detail(Written):
    """Something that a request needs to know."""

    label: Text
    ask: Text | None = None
    # For the second ask. It defaults to the first.
    again: Text | None = None
    # The kinds of entity that give it.
    takes: Names = ()
    # Finds it in a message: the first group that matched, or else the whole match.
    pattern: re.Pattern[str] | None = None
    # The whole reply to the question will do, if it is at least this long.
    free_text: int | None = Field(default=None, ge=1)
    # A reply that is no more than this is too vague to be taken whole.
    vague: re.Pattern[str] | None = None
    # It is never stored itself: any of these will do.
    any_of: Names = ()
    choices: tuple[Text, ...] = ()


class IntentRow(Written):
    title: Text | None = None
    # The choice that confirms a guess at this intent.
    offer: Text | None = None
    description: str = ""
    examples: tuple[str, ...] = ()
    # The request that is meant when the customer names none.
    request: str | None = None
    # The least that a message with this intent has.
    urgency: Urgency | None = None


class RequestRow(Written):
    """Something that a customer can have done."""

    intent: str
    title: Text
    # The choice that starts it.
    offer: Text | None = None
    description: str = ""
    examples: tuple[str, ...] = ()
    needs: Names = ()
    # Kept if given, and never asked for.
    optional: Names = ()
    team: str | None = None
    tool: str | None = None
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    # What is said once a tool that only reads has answered.
    answer: Text | None = None
    approval: bool = True
    approval_unless: Condition | None = None
    moves_money: bool = False
    # The order's states that allow it (none: all), and the request to offer in another state.
    states: tuple[OrderState, ...] = ()
    instead: dict[OrderState, str] = Field(default_factory=dict)
    # Other requests whose open ticket it asks after. `latest` is the one being talked about; `any` takes in all,
    # decided ones too.
    chases: Names = ()
    # Whether it may be made again for an order once decided.
    repeatable: bool = False


class DispatchRow(Written):
    when: Condition
    team: str


class Tables(Written):
    """All of a flow but its nodes."""

    name: str
    description: str = ""
    start: str
    limits: Limits = Limits()
    # In the order of escalation.
    teams: tuple[str, ...] = Field(default=("frontline", "experts", "management"), min_length=1)
    dispatch: tuple[DispatchRow, ...] = ()
    details: dict[str, Detail] = Field(default_factory=dict)
    intents: dict[str, IntentRow] = Field(default_factory=dict)
    requests: dict[str, RequestRow] = Field(default_factory=dict)
    # The requests offered to a customer who gives a number and nothing else.
    menu: Names = ()
    texts: dict[Language, dict[str, str]] = Field(default_factory=dict)
    prompts: Prompts = Field(default_factory=default_prompts)


@dataclass(frozen=True)
class Flow:
    version: str
    tables: Tables
    nodes: dict[str, Node]
    # Stands alone: what it extends is merged in, and its prompts are written out.
    document: dict[str, JsonValue]

    @cached_property
    def _texts(self) -> dict[Language, dict[str, str]]:
        own = self.tables.texts
        zh, en = own.get("zh", {}), own.get("en", {})
        # A flow's own key that is written in one language serves for both.
        return {"zh": {**en, **catalogue("zh"), **zh}, "en": {**zh, **catalogue("en"), **en}}

    def knows(self, key: str) -> bool:
        return key in self._texts["zh"]

    def words(self, text: Text, language: Language) -> str:
        """With its placeholders still in it."""
        if isinstance(text, dict):
            return text.get(language) or next(iter(text.values()), "")
        if (found := self._texts[language].get(text)) is not None:
            return found
        if KEY.fullmatch(text):
            raise LookupError(f"no text has the key {text}")
        return text

    def request(self, name: str | None) -> RequestRow | None:
        return self.tables.requests.get(name) if name else None

    @cached_property
    def chasing(self) -> str | None:
        """The request that asks after any ticket."""
        return next((name for name, row in self.tables.requests.items() if "any" in row.chases), None)

    def holders(self, detail: str) -> tuple[str, ...]:
        """The stored details that satisfy this one."""
        return self.tables.details[detail].any_of or (detail,)

    def label(self, detail: str, language: Language) -> str:
        row = self.tables.details.get(detail)
        return self.words(row.label, language) if row else detail
