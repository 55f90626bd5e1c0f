"""What a node can see of the turn that it runs in."""

from collections.abc import Mapping
from datetime import date

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from graph.engine.conditions import Condition, spell
from graph.engine.facts import FACTS, Work, customer_fact, fact, is_of_customer, work
from graph.engine.ports import Ports
from graph.engine.tables import Rules
from graph.engine.turn_state import TurnState
from graph.lang.blanks import closed_over
from graph.lang.catalogue import PLACEHOLDER, Text, capitalised, filled
from graph.model.apps import AppAnswer
from graph.model.port import ModelTurn
from graph.shop import Order
from graph.state.dialogue import Dialogue
from graph.state.ticket import Ticket
from graph.state.turn import Customer, HistoryLine, Reply
from graph.values import Kind, Language, TicketCard
from kb.match import Match


class Context:
    def __init__(self, state: TurnState, flow: Rules) -> None:
        self._state = state
        self.flow = flow
        self.ports: Ports = state.ports
        self.customer: Customer = state.turn.customer
        self.catalogue = state.catalogue
        self.now = state.turn.now
        self.staff_language = state.ports.policy.staff_language

    @property
    def language(self) -> Language:
        return self._state.language

    @property
    def dialogue(self) -> Dialogue:
        return self._state.dialogue

    @property
    def earlier(self) -> Dialogue:
        """The dialogue as it was before this turn."""
        return self._state.turn.dialogue

    @property
    def history(self) -> tuple[HistoryLine, ...]:
        return self._state.turn.history

    @property
    def tickets(self) -> list[Ticket]:
        """The conversation's opened tickets, oldest first."""
        return [ticket for ticket in self._state.tickets.values() if ticket.opened]

    @property
    def with_person(self) -> bool:
        return self._state.with_person

    @property
    def model(self) -> ModelTurn | None:
        return self._state.model

    @property
    def today(self) -> date:
        return self._state.today

    async def match(self, text: str) -> Match:
        return await self._state.match(text)

    async def orders(self) -> tuple[Order, ...]:
        return await self._state.orders()

    async def ask_app(self, app: str, text: str, images: tuple[str, ...], inputs: dict[str, str]) -> AppAnswer | None:
        return await self._state.ask_app(app, text, images, inputs)

    def fact(self, name: str, ticket: Ticket) -> object:
        return fact(name, ticket, self._state, self.flow, self.language)

    def holds(self, condition: Condition, ticket: Ticket) -> bool:
        return condition.holds(lambda name: self.fact(name, ticket))

    def text(self, text: Text, ticket: Ticket | None = None, /, **values: object) -> str:
        """In the customer's language, filled from `values` and the ticket's facts."""
        if isinstance(text, str) and self.flow.knows(for_tier := f"{text}.{self.customer.tier}"):
            text = for_tier
        words = self.flow.words(text, self.language, by_mail=self.customer.by_mail)
        return self._fill(words, self.language, ticket, values)

    def staff_text(self, text: Text, ticket: Ticket | None = None, /, **values: object) -> str:
        return self._fill(self.flow.words(text, self.staff_language), self.staff_language, ticket, values)

    def reply(self, kind: Kind, text: Text, ticket: Ticket | None = None, /, **values: object) -> Reply:
        return Reply(kind=kind, text=self.text(text, ticket, **values), lasting=kind in (Kind.TICKET, Kind.RATING))

    def arguments(self, written: Mapping[str, JsonValue], ticket: Ticket) -> dict[str, JsonValue]:
        """A tool's arguments with their placeholders filled. One whose fact is not known is left out."""
        filled = {name: self._argument(value, ticket) for name, value in written.items()}
        return {name: value for name, value in filled.items() if value is not None}

    def work(self, ticket: Ticket) -> Work:
        return work(ticket, self._state)

    def under_way(self, request: str | None) -> bool:
        """Whether this request, or one that stands for it, has been made and is not over."""
        row = self.flow.request(request)
        alike = {request, *row.chases} if row else set()
        return any(run.control.pause and run.findings.request in alike for run in self._state.tickets.values())

    def card(self, ticket: Ticket) -> TicketCard:
        return TicketCard(
            reference=ticket.outcome.reference,
            title=capitalised(self.flow.title(ticket.findings.intent, ticket.findings.request, self.language)),
            status=ticket.outcome.status,
            details=self.flow.labelled(ticket.findings.details, self.language),
        )

    def _fill(self, words: str, language: Language, ticket: Ticket | None, values: Mapping[str, object]) -> str:
        def value_of(name: str) -> str:
            if name in values:
                return spell(values[name])
            if ticket is None:
                return spell(customer_fact(name, self.customer)) if is_of_customer(name) else ""
            value = fact(name, ticket, self._state, self.flow, language)
            if isinstance(value, list):
                return self.flow.words("product.list_separator", language).join(map(spell, value))
            return spell(value)

        def is_missing(name: str) -> bool:
            return name not in values and name.partition(".")[0] in FACTS and not value_of(name).strip()

        return filled(closed_over(words, is_missing) if "{" in words else words, value_of)

    def _argument(self, value: JsonValue, ticket: Ticket) -> JsonValue:
        if isinstance(value, dict):
            return self.arguments(value, ticket)
        if isinstance(value, list):
            return [self._argument(item, ticket) for item in value]
        if not isinstance(value, str):
            return value
        if whole := PLACEHOLDER.fullmatch(value):
            typed: JsonValue = to_jsonable_python(self.fact(whole[1], ticket))
            row = self.flow.tables.details.get(whole[1].removeprefix("details."))
            if row and row.number and isinstance(typed, str) and row.number.admit(typed):
                return float(typed) if "." in typed else int(typed)
            return typed
        return filled(value, lambda name: spell(self.fact(name, ticket)))
