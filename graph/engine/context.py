"""What a node can see of the turn that it runs in."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Literal

from pydantic import JsonValue
from pydantic_core import to_jsonable_python

from graph.engine.conditions import Condition, spell
from graph.engine.definition import Flow
from graph.engine.facts import fact
from graph.engine.ports import Ports
from graph.engine.scene import Scene
from graph.lang.catalogue import PLACEHOLDER, Text, capitalised
from graph.model.port import ModelTurn
from graph.shop import ACTION_TOOL
from graph.state.dialogue import Dialogue
from graph.state.ticket import Ticket
from graph.state.turn import Customer, Reply, Said
from graph.values import Kind, Language, TicketCard
from kb.match import Match

TRACKING_TOOL = "shop.tracking"

_BLANK_LINES = re.compile(r"\n{2,}")


class Context:
    def __init__(self, scene: Scene, flow: Flow) -> None:
        self._scene = scene
        self.flow = flow
        self.ports: Ports = scene.ports
        self.customer: Customer = scene.turn.customer
        self.now = scene.turn.now
        self.staff_language = scene.ports.policy.staff_language

    @property
    def language(self) -> Language:
        return self._scene.language

    @property
    def dialogue(self) -> Dialogue:
        return self._scene.dialogue

    @property
    def earlier(self) -> Dialogue:
        """The dialogue as it was before this turn."""
        return self._scene.turn.dialogue

    @property
    def history(self) -> tuple[Said, ...]:
        return self._scene.turn.history

    @property
    def tickets(self) -> list[Ticket]:
        """The conversation's opened tickets, oldest first."""
        return [ticket for ticket in self._scene.tickets.values() if ticket.opened]

    @property
    def with_person(self) -> bool:
        return self._scene.with_person

    @property
    def model(self) -> ModelTurn | None:
        return self._scene.model

    @property
    def today(self) -> date:
        return self._scene.today

    async def match(self, text: str) -> Match:
        return await self._scene.match(text)

    def fact(self, name: str, ticket: Ticket) -> object:
        return fact(name, ticket, self, self.language)

    def holds(self, condition: Condition, ticket: Ticket) -> bool:
        return condition.holds(lambda name: fact(name, ticket, self, self.language))

    def text(self, text: Text, ticket: Ticket | None = None, /, **values: object) -> str:
        """In the customer's language, filled from `values` and the ticket's facts."""
        return self._fill(self.flow.words(text, self.language), self.language, ticket, values)

    def staff_text(self, text: Text, ticket: Ticket | None = None, /, **values: object) -> str:
        return self._fill(self.flow.words(text, self.staff_language), self.staff_language, ticket, values)

    def reply(self, kind: Kind, text: Text, ticket: Ticket | None = None, /, **values: object) -> Reply:
        return Reply(kind=kind, text=self.text(text, ticket, **values), lasting=kind in (Kind.TICKET, Kind.RATING))

    def arguments(self, written: Mapping[str, JsonValue], ticket: Ticket) -> dict[str, JsonValue]:
        """A tool's arguments with their placeholders filled. One whose fact is not known is left out."""
        filled = {name: self._argument(value, ticket) for name, value in written.items()}
        return {name: value for name, value in filled.items() if value is not None}

    def work(self, ticket: Ticket) -> Literal["none", "tracking", "read", "write"]:
        """What the request's tool can do for this run."""
        row = self.flow.request(ticket.findings.request)
        if not row or not row.tool or (row.tool in (TRACKING_TOOL, ACTION_TOOL) and not ticket.findings.order):
            return "none"
        if row.tool == TRACKING_TOOL:
            return "tracking"
        spec = self.ports.tools.specs.get(row.tool)
        return "none" if not spec else "write" if spec.writes else "read"

    def under_way(self, request: str | None) -> bool:
        """Whether this request, or one that stands for it, has been made and is not over."""
        row = self.flow.request(request)
        alike = {request, *row.chases} if row else set()
        return any(run.control.pause and run.findings.request in alike for run in self._scene.tickets.values())

    def title(self, intent: str, request: str | None, language: Language) -> str:
        row = self.flow.request(request) or self.flow.tables.intents.get(intent)
        return self.flow.words(row.title if row and row.title else "ticket.untitled", language)

    def subject(self, title: str, details: Mapping[str, str], language: Language) -> str:
        """A title with the number that it is about."""
        for name in ("order", "tracking"):
            if name in details:
                values = {"title": title, "label": self.flow.label(name, language), "value": details[name]}
                return self._fill(self.flow.words("ticket.subject", language), language, None, values)
        return title

    def labelled(self, details: Mapping[str, str], language: Language) -> dict[str, str]:
        return {capitalised(self.flow.label(name, language)): value for name, value in details.items()}

    def card(self, ticket: Ticket) -> TicketCard:
        return TicketCard(
            reference=ticket.outcome.reference,
            title=capitalised(self.title(ticket.findings.intent, ticket.findings.request, self.language)),
            status=ticket.outcome.status,
            details=self.labelled(ticket.findings.details, self.language),
        )

    def _fill(self, words: str, language: Language, ticket: Ticket | None, values: Mapping[str, object]) -> str:
        def value(found: re.Match[str]) -> str:
            name = found[1]
            return spell(values[name] if name in values else fact(name, ticket, self, language) if ticket else None)

        if "{" not in words:
            return words
        # In one pass, so that braces in what a customer typed stay text.
        return _BLANK_LINES.sub("\n", PLACEHOLDER.sub(value, words)).strip()

    def _argument(self, value: JsonValue, ticket: Ticket) -> JsonValue:
        if isinstance(value, dict):
            return self.arguments(value, ticket)
        if isinstance(value, list):
            return [self._argument(item, ticket) for item in value]
        if not isinstance(value, str):
            return value
        if whole := PLACEHOLDER.fullmatch(value):
            typed: JsonValue = to_jsonable_python(self.fact(whole[1], ticket))
            return typed
        return self._fill(value, self.language, ticket, {})
