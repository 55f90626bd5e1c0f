"""What a flow file holds besides its nodes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from string import ascii_letters
from typing import Annotated, Literal

from pydantic import BeforeValidator, ConfigDict, Field, JsonValue

from graph.engine.conditions import Condition
from graph.engine.dates import names_no_real_day
from graph.lang.catalogue import KEY, Text, capitalised, catalogue, filled, mail_catalogue
from graph.model.prompts import Prompts, default_prompts
from graph.reading import Urgency
from graph.shop import ORDER_TOOL, TRACKING_TOOL, OrderState
from graph.values import LANGUAGES, Language, Value

ORDER, TRACKING, PROOF, ITEMS, AMOUNT = "order", "tracking", "proof", "items", "amount"
"""The details that the engine itself reads. A proof is what a guest gives to show that an order is theirs."""


class Written(Value):
    """A part of a flow file."""

    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


Names = Annotated[tuple[str, ...], BeforeValidator(lambda given: [given] if isinstance(given, str) else given)]
"""A list of names. One name needs no brackets."""


class Limits(Written):
    asks: int = Field(default=2, ge=1)
    misses: int = Field(default=2, ge=1)
    # Turns in a row that end in a miss or a "did you mean".
    fruitless: int = Field(default=3, ge=1)
    proofs: int = Field(default=3, ge=1)
    corrections: int = Field(default=5, ge=0)
    steps: int = Field(default=50, ge=1, le=1000)


class Bounds(Written):
    at_least: Decimal | None = None
    at_most: Decimal | None = None

    def admit(self, value: str) -> bool:
        if not re.fullmatch(r"-?\d+(\.\d+)?", value):
            return False
        number = Decimal(value)
        return (self.at_least is None or number >= self.at_least) and (self.at_most is None or number <= self.at_most)


class DetailSpec(Written):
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
    # Whether free text is shown back before a ticket is opened. It always is before a write.
    show_back: bool = False
    # The validator: a value counts only if all of it matches.
    valid: re.Pattern[str] | None = None
    # It is never stored itself: any of these will do.
    any_of: Names = ()
    choices: tuple[Text, ...] = ()
    # The reply counts as typed, even one that reads as a greeting or as thanks.
    verbatim: bool = False
    max_length: int | None = Field(default=None, ge=1)
    # The one number in the reply, in digits.
    number: Bounds | None = None
    # A sample of a code. Any letter may stand for a letter, and any digit for a digit.
    like: str | None = Field(default=None, min_length=1, max_length=60)

    @property
    def askable(self) -> bool:
        ways = (self.takes, self.finder, self.free_text, self.any_of, self.choices, self.number, self.verbatim)
        return any(ways)

    @property
    def finder(self) -> re.Pattern[str] | None:
        return self.pattern or (_shaped_like(self.like) if self.like else None)

    def admits(self, value: str) -> bool:
        """Whether the value passes every validator."""
        patterns = (self.valid, _shaped_like(self.like) if self.like else None)
        return (
            all(pattern.fullmatch(value) for pattern in patterns if pattern)
            and (self.max_length is None or len(value) <= self.max_length)
            and (self.number is None or self.number.admit(value))
            and not ("time" in self.takes and names_no_real_day(value))
        )


def _shaped_like(sample: str) -> re.Pattern[str]:
    signs = ("[0-9]" if sign.isdigit() else "[A-Za-z]" if sign in ascii_letters else re.escape(sign) for sign in sample)
    return re.compile(f"(?<![A-Za-z0-9]){''.join(signs)}(?![A-Za-z0-9])")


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
    # The states that the order is most likely in, which settles which order is meant when only one is.
    likely: tuple[OrderState, ...] = ()
    # How long after delivery, or else after ordering, it may be made.
    window_days: int | None = Field(default=None, ge=1)
    # What `shop.order` tells of the order beside its state.
    tells: tuple[Literal["invoice", "delivery", "refund", "after_sale", "address"], ...] = ()
    # Whether it is offered for a fault that the FAQ has not fixed.
    remedy: bool = False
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
    details: dict[str, DetailSpec] = Field(default_factory=dict)
    intents: dict[str, IntentRow] = Field(default_factory=dict)
    requests: dict[str, RequestRow] = Field(default_factory=dict)
    # The requests offered to a customer who gives a number and nothing else.
    menu: Names = ()
    texts: dict[Language, dict[str, str]] = Field(default_factory=dict)
    prompts: Prompts = Field(default_factory=default_prompts)
    # What staff call each node. Apart from the nodes, since a plugin may have a parameter of any name.
    labels: dict[str, Text] = Field(default_factory=dict)


@dataclass(frozen=True)
class Rules:
    """One version of a flow, as its nodes and the dialogue see it."""

    version: str
    tables: Tables

    @cached_property
    def _texts(self) -> dict[Language, dict[str, str]]:
        own = self.tables.texts
        # A flow's own key that is written in one language serves for all.
        anywhere = {key: words for texts in own.values() for key, words in texts.items()}
        return {language: {**anywhere, **catalogue(language), **own.get(language, {})} for language in LANGUAGES}

    def knows(self, key: str) -> bool:
        return key in self._texts[LANGUAGES[0]]

    def words(self, text: Text, language: Language, *, by_mail: bool = False) -> str:
        """With its placeholders still in it. A flow's own words hold for mail too."""
        if isinstance(text, dict):
            return text.get(language) or next(iter(text.values()), "")
        if by_mail and text in mail_catalogue(language) and text not in self.tables.texts.get(language, {}):
            return mail_catalogue(language)[text]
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
        row = self.tables.details.get(detail)
        return row.any_of if row and row.any_of else (detail,)

    def choices(self, detail: str) -> list[str]:
        """In every language."""
        written = self.tables.details[detail].choices
        return list(dict.fromkeys(self.words(choice, language) for choice in written for language in LANGUAGES))

    def needed(self, request: str | None) -> list[str]:
        row = self.request(request)
        return [holder for name in row.needs for holder in self.holders(name)] if row else []

    def wanted(self, request: str | None) -> list[str]:
        """The details that a request needs, and then those that it keeps if given."""
        row = self.request(request)
        return (
            [*self.needed(request), *(holder for name in row.optional for holder in self.holders(name))] if row else []
        )

    def needing(self, detail: str) -> str | None:
        """The first request that cannot do without this detail."""
        return next((name for name, row in self.tables.requests.items() if detail in row.needs), None)

    def only_asks(self, request: str | None) -> bool:
        """Whether it asks how something stands, and changes nothing."""
        row = self.request(request)
        return row is not None and (row.tool in (TRACKING_TOOL, ORDER_TOOL) or request == self.chasing)

    @cached_property
    def request_tools(self) -> frozenset[str | None]:
        return frozenset(row.tool for row in self.tables.requests.values())

    def with_tool(self, tool: str) -> str | None:
        return next((name for name, row in self.tables.requests.items() if row.tool == tool), None)

    def label(self, detail: str, language: Language) -> str:
        row = self.tables.details.get(detail)
        return self.words(row.label, language) if row else detail

    def labelled(self, details: Mapping[str, str], language: Language) -> dict[str, str]:
        return {capitalised(self.label(name, language)): value for name, value in details.items()}

    def listed(self, details: Mapping[str, str], language: Language) -> str:
        """One line a detail."""
        line, labelled = self.words("ticket.detail", language), self.labelled(details, language)
        return "\n".join(filled(line, {"label": label, "value": value}.get) for label, value in labelled.items())

    def title(self, intent: str, request: str | None, language: Language) -> str:
        row = self.request(request) or self.tables.intents.get(intent)
        return self.words(row.title if row and row.title else "ticket.untitled", language)

    def subject(self, title: str, details: Mapping[str, str], language: Language) -> str:
        """A title with the number that it is about."""
        for name in (ORDER, TRACKING):
            if name in details:
                values = {"title": title, "label": self.label(name, language), "value": details[name]}
                return filled(self.words("ticket.subject", language), values.get)
        return title
