"""What is open in the conversation, for those who may look and not change."""

from dataclasses import dataclass
from functools import cached_property

from graph.engine.context import Context
from graph.engine.tables import DetailSpec, Rules
from graph.engine.turn_state import TurnState
from graph.shop import Order
from graph.state.dialogue import Offer
from graph.state.ticket import Awaited, Pause, Ticket
from graph.values import Choice, Role, TicketId


@dataclass(frozen=True, slots=True)
class OpenQuestion:
    """What a run waits for the customer to say."""

    ticket: Ticket
    pause: Pause
    flow: Rules
    # It was the bot's last word.
    just_asked: bool
    # False when it was asked in this very turn, so that the message was written before the question.
    seen: bool

    @property
    def awaited(self) -> Awaited:
        return self.pause.awaited

    @property
    def detail(self) -> DetailSpec | None:
        return self.flow.tables.details.get(self.pause.detail or "")

    @property
    def asked(self) -> tuple[str, ...]:
        """The details of which any answers it."""
        return self.flow.holders(self.pause.detail) if self.pause.detail else ()

    @property
    def choices(self) -> tuple[Choice, ...]:
        return self.pause.prompt.choices if self.pause.prompt else ()


class View:
    """As things stand before one message."""

    def __init__(self, state: TurnState) -> None:
        self._state = state
        self.flow = state.flow
        self.flow_of = state.flow_of
        self.dialogue = state.dialogue
        self.customer = state.turn.customer
        self.history = state.turn.history
        self.has_shop = state.ports.shop is not None
        self.catalogue = state.catalogue
        self.tickets = dict(state.tickets)
        self.focus = state.focus
        self._burst = tuple(state.messages)
        # The later messages of a burst were written before the customer could see any choices.
        self.offers: tuple[Offer, ...] = () if self._burst else state.dialogue.offers
        self.questions = [self._question(ticket) for ticket in state.waiting]
        self.question = next(iter(self.questions), None)

    @cached_property
    def follow_ups(self) -> list[OpenQuestion]:
        """Each "is it solved?" that is open, the one being talked about first, and then the latest."""
        asking = [ticket for ticket in reversed(self.tickets.values()) if ticket.awaited is Awaited.FEEDBACK]
        return [self._question(ticket) for ticket in sorted(asking, key=lambda each: each.id != self.dialogue.focus)]

    @cached_property
    def opened(self) -> list[Ticket]:
        """The tickets for requests, oldest first."""
        return [ticket for ticket in self.tickets.values() if ticket.opened and ticket.findings.request]

    @property
    def in_hand(self) -> Ticket | None:
        """The request that the talk is about."""
        ticket = self.question.ticket if self.question else self.focus
        return ticket if ticket and ticket.findings.request else None

    @property
    def earlier_messages(self) -> list[str]:
        """The customer's, oldest first."""
        return [*(said.text for said in self.history if said.role is Role.CUSTOMER), *self._burst]

    def question_of(self, ticket: TicketId | None) -> OpenQuestion | None:
        return next((each for each in (*self.questions, *self.follow_ups) if each.ticket.id == ticket), None)

    def context(self, ticket: Ticket | None = None) -> Context:
        """For the flow's own words."""
        return Context(self._state, self.flow_of(ticket) if ticket else self.flow)

    async def orders(self) -> tuple[Order, ...]:
        return await self._state.orders()

    def _question(self, ticket: Ticket) -> OpenQuestion:
        pause, dialogue = ticket.control.pause, self.dialogue
        assert pause
        just_asked = dialogue.prompted == pause.id and dialogue.just_prompted
        return OpenQuestion(ticket, pause, self.flow_of(ticket), just_asked, pause.since < self._state.turn.now)
