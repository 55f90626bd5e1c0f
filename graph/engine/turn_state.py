"""One turn while it is being taken: what is known so far, and what will come of it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from datetime import date, datetime
from time import perf_counter
from typing import Any

from graph.engine.ports import Ports
from graph.engine.steps import TransferRequest
from graph.engine.tables import Rules
from graph.goods import ProductEvent
from graph.model.apps import AppAnswer, AppQuestion
from graph.model.port import ModelTurn
from graph.reading import Mode
from graph.shop import Order, ShopUnavailable
from graph.state.dialogue import Dialogue, Offer
from graph.state.ticket import Awaited, Ticket
from graph.state.turn import Effect, Reply, TraceRun, TraceStep, Turn
from graph.values import Choice, Holder, Kind, Language, TicketId
from kb.match import Match

_TRIED_KEPT = 8
_BLANK_STEP = vars(TraceStep(node="", type=""))
_PROMPTS = (Awaited.DETAIL, Awaited.CONFIRMATION, Awaited.INFORMATION)


class TurnState:
    def __init__(self, turn: Turn, flow: Rules, older: Mapping[str, Rules], ports: Ports) -> None:
        self.turn = turn
        self.flow = flow
        self._older = older
        self.ports = replace(ports, comprehension=ports.comprehension.at(turn.customer.location))
        self.dialogue = turn.dialogue
        self.language: Language = turn.dialogue.language or turn.customer.locale
        self.with_person = turn.holder in (Holder.QUEUED, Holder.AGENT)
        # Opened tickets and drafts alike.
        self.tickets = {ticket.id: ticket for ticket in (*turn.tickets, *turn.dialogue.drafts)}
        self.changed: set[TicketId] = set()
        # The customer's messages in this turn so far.
        self.messages: list[str] = []
        self.replies: list[Reply] = []
        self.offers: tuple[Offer, ...] = ()
        # The customer has asked for a moment, so the question stands and is not put again.
        self.still_asking = False
        self.transfers: list[tuple[TransferRequest, Ticket]] = []
        self.effects: list[Effect] = []
        self.steps: list[TraceStep] = []
        self.runs: dict[TicketId, TraceRun] = {}
        self.product_events: list[ProductEvent] = []
        # One version of it for the whole turn.
        self.catalogue = ports.goods.catalogue if ports.goods else None
        self.flags: list[str] = []
        self.intent: str | None = None
        self.layer: str | None = None
        self.knowledge_version: int | None = None
        self.rating: int | None = None
        self.solved: bool | None = None
        self._orders: tuple[Order, ...] | None = None
        self._model: ModelTurn | None = None
        self._began = perf_counter()
        self._app_answers: dict[tuple[object, ...], AppAnswer | None] = {}

    @property
    def model(self) -> ModelTurn | None:
        if self._model is None and self.ports.model:
            self._model = self.ports.model.begin(self.dialogue.tokens)
        return self._model

    @property
    def tokens(self) -> int:
        of_apps = sum(answer.tokens for answer in self._app_answers.values() if answer)
        return of_apps + (self._model.tokens if self._model else 0)

    @property
    def today(self) -> date:
        return datetime.fromtimestamp(self.turn.now, self.ports.policy.time_zone).date()

    @property
    def waiting(self) -> list[Ticket]:
        """The runs that wait for the customer. The first is the one that is prompting."""
        asking = [ticket for ticket in self.tickets.values() if ticket.awaited in _PROMPTS]
        return sorted(asking, key=lambda ticket: -ticket.control.pause.since if ticket.control.pause else 0)

    @property
    def focus(self) -> Ticket | None:
        return self.tickets.get(self.dialogue.focus) if self.dialogue.focus else None

    def branch(self, turn: Turn) -> "TurnState":
        """On the same flows and ports, for a run whose results may be thrown away."""
        return TurnState(turn, self.flow, self._older, self.ports)

    def scratch(self) -> "TurnState":
        """For a branch that may be cancelled: it knows what this does, and what it does stays there until adopted."""
        twin = copy(self)
        # The turn has one deadline and one budget.
        twin._model = self.model
        twin.tickets, twin.changed, twin.offers = dict(self.tickets), set(), ()
        twin.replies, twin.transfers, twin.effects = [], [], []
        twin.steps, twin.product_events, twin.flags = [], [], []
        return twin

    def adopt(self, scratch: "TurnState", dialogue: Dialogue) -> None:
        """`dialogue` is as it was when the scratch was made. Another branch may have changed it since."""
        self.remember(**{name: value for name, value in scratch.dialogue if value != getattr(dialogue, name)})
        for changed in scratch.changed:
            self.put(scratch.tickets[changed])
        self.replies += [reply for reply in scratch.replies if reply not in self.replies]
        self.offers = scratch.offers or self.offers
        self.transfers += scratch.transfers
        self.steps += scratch.steps
        self.product_events += scratch.product_events
        self.flags += scratch.flags
        self.knowledge_version = scratch.knowledge_version or self.knowledge_version

    def flow_of(self, ticket: Ticket) -> Rules:
        """A paused run finishes on the version that it began with."""
        return self._older.get(ticket.control.flow_version, self.flow)

    def flow_with(self, request: str | None) -> Rules:
        """For a new run. A request that was offered on another page can still be picked where the flow lacks it."""
        if request is None or request in self.flow.tables.requests:
            return self.flow
        offering = self._older.get(self.turn.dialogue.offered_by or "")
        return offering if offering and request in offering.tables.requests else self.flow

    async def orders(self) -> tuple[Order, ...]:
        """A signed-in customer's recent orders, newest first. The shop is asked at most once a turn."""
        if self._orders is None:
            self._orders = ()
            if (shop := self.ports.shop) and (customer_id := self.turn.customer.id):
                # Without them the number can still be typed.
                with suppress(ShopUnavailable):
                    self._orders = await shop.recent_orders(customer_id, self.language)
        return self._orders

    async def match(self, text: str) -> Match:
        found = await self.ports.comprehension.match(text)
        self.knowledge_version = found.version
        return found

    async def ask_app(self, app: str, text: str, images: tuple[str, ...], inputs: dict[str, str]) -> AppAnswer | None:
        """Once for a message, even if each of its parts starts a run."""
        if (key := (app, text, images)) not in self._app_answers:
            question = AppQuestion(
                app=app,
                text=text,
                image_ids=images,
                inputs=inputs,
                conversation_id=self.turn.conversation_id,
                turn=self.turn.through,
                seconds_spent=perf_counter() - self._began,
                tokens_spent=self.dialogue.tokens + self.tokens,
            )
            self._app_answers[key] = await self.ports.apps.ask(question)
        return self._app_answers[key]

    def remember(self, **changes: Any) -> None:
        self.dialogue = self.dialogue.but(**changes)

    def trace_run(self, ticket: Ticket) -> None:
        findings = ticket.findings
        wanted = findings.mode is Mode.DO and findings.sure and not findings.plain
        self.runs[ticket.id] = TraceRun(
            ticket_id=ticket.id, flow_version=ticket.control.flow_version, request=findings.request if wanted else None
        )

    def put(self, ticket: Ticket) -> None:
        if ticket.opened or ticket.control.pause:
            self.tickets[ticket.id] = ticket
            self.changed.add(ticket.id)
        else:
            self.tickets.pop(ticket.id, None)

    def say(self, reply: Reply, offers: Sequence[Offer] = ()) -> None:
        if offers:
            reply = reply.but(choices=tuple(Choice(text=offer.text) for offer in offers))
            self.offers = tuple(offers)
        if reply.kind is Kind.RATING:
            self.remember(rating_asked=True)
        # A burst of like messages gets one reply.
        if reply not in self.replies:
            self.replies.append(reply)

    def note_tried(self, line: str) -> None:
        if line not in self.dialogue.tried:
            self.remember(tried=(*self.dialogue.tried, line)[-_TRIED_KEPT:])

    def trace(self, node: str, kind: str, decided: str, began: float | None = None, **rest: Any) -> None:
        ms = round((perf_counter() - began) * 1000, 3) if began else 0.0
        self.steps.append(
            TraceStep.trusted({**_BLANK_STEP, "node": node, "type": kind, "decided": decided, "ms": ms, **rest})
        )
