"""A conversation held in memory, with no server. Nothing leaves it: a write is only listed."""

import time
from collections.abc import Awaitable, Callable
from typing import ClassVar, Literal, Self

from pydantic import Field, JsonValue, model_validator

from graph.engine.tables import Names
from graph.state.dialogue import Dialogue
from graph.state.inputs import ButtonPressed, CustomerMessage, Decided, EffectFinished, Input, Released, TimerFired
from graph.state.ticket import Awaited, Ticket
from graph.state.turn import Customer, Effect, HistoryLine, Turn, TurnResult
from graph.values import ConversationId, Holder, Kind, Role, TicketId, Value, Verdict

TakeTurn = Callable[[Turn], Awaitable[TurnResult]]

_HISTORY_TURNS = 5


class NotNow(Exception):
    """Nothing in the conversation is waiting for this."""


class Move(Value):
    """One step of a scripted conversation: the customer writes or presses the button, an agent decides or lets the
    customer go, the shop finishes a write, or time passes."""

    # A step has exactly one of these.
    actions: ClassVar[tuple[str, ...]] = ("say", "button", "decide", "write", "release", "wait_hours")

    say: Names = ()
    button: bool = False
    decide: Verdict | None = None
    # With a decision, or as a failed write's error.
    note: str = ""
    write: Literal["ok", "failed", "unknown"] | None = None
    release: Literal["released", "closed", "left_queue"] | None = None
    wait_hours: float = Field(default=0, ge=0)

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(bool(getattr(self, action)) for action in self.actions) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(self.actions)}")
        return self


class Rehearsal:
    def __init__(self, take_turn: TakeTurn, customer: Customer | None = None) -> None:
        self._take_turn = take_turn
        self.customer = customer or Customer()
        self.now = time.time()
        self.holder = Holder.BOT
        self.dialogue = Dialogue()
        self.tickets: dict[TicketId, Ticket] = {}
        # Asked for, and not finished yet.
        self.effects: list[Effect] = []
        self._history: list[list[HistoryLine]] = []

    async def make(self, move: Move, result: JsonValue = None) -> TurnResult:
        """`result` is what a write returns. Raises `NotNow`."""
        if move.say:
            return await self.say(*move.say)
        if move.decide:
            return await self.decide(move.decide, move.note)
        if move.write:
            return await self.finish_effect(move.write, result, move.note)
        if move.release:
            return await self.release(move.release)
        return await (self.press_button() if move.button else self.wait(move.wait_hours * 3600))

    async def say(self, *texts: str) -> TurnResult:
        """Several texts make a burst, taken in one turn."""
        if self.holder is Holder.QUEUED:
            return await self.take()
        return await self.take(*(CustomerMessage(text=text) for text in texts))

    async def press_button(self) -> TurnResult:
        return await self.take(ButtonPressed())

    async def decide(self, verdict: Verdict, note: str = "") -> TurnResult:
        """Decide the latest ticket that awaits a review."""
        for ticket in reversed(self.tickets.values()):
            if ticket.awaited is Awaited.REVIEW and (pause := ticket.control.pause):
                decision = Decided(ticket_id=ticket.id, pause_id=pause.id, verdict=verdict, note=note, by="agent")
                return await self.take(decision)
        raise NotNow("no ticket awaits a decision")

    async def finish_effect(
        self, outcome: Literal["ok", "failed", "unknown"] = "ok", result: JsonValue = None, error: str = ""
    ) -> TurnResult:
        if not self.effects:
            raise NotNow("no write is under way")
        effect = self.effects.pop(0)
        ids = {"ticket_id": effect.ticket_id, "pause_id": effect.pause_id}
        return await self.take(EffectFinished(**ids, outcome=outcome, result=result, error=error))

    async def release(self, how: Literal["released", "closed", "left_queue"] = "released") -> TurnResult:
        if self.holder is not Holder.QUEUED:
            raise NotNow("no person has the conversation")
        self.holder = Holder.BOT
        return await self.take(Released(how=how))

    async def wait(self, seconds: float) -> TurnResult:
        self.now += seconds
        pauses = {ticket.id: pause for ticket in self.tickets.values() if (pause := ticket.control.pause)}
        due = {ticket_id: pause for ticket_id, pause in pauses.items() if pause.wake_at and pause.wake_at <= self.now}
        return await self.take(
            *(TimerFired(ticket_id=ticket_id, pause_id=pause.id) for ticket_id, pause in due.items())
        )

    async def take(self, *inputs: Input) -> TurnResult:
        self.now += 1
        history = tuple(said for turn in self._history[-_HISTORY_TURNS:] for said in turn)
        tickets = tuple(self.tickets.values())
        name = ConversationId("rehearsal")
        result = await self._take_turn(
            Turn(name, self.now, self.holder, self.customer, self.dialogue, tickets, history, inputs)
        )
        # Through JSON, as the store would keep them.
        self.dialogue = Dialogue.model_validate_json(result.dialogue.model_dump_json())
        self.tickets |= {ticket.id: Ticket.model_validate_json(ticket.model_dump_json()) for ticket in result.tickets}
        self.effects += result.effects
        if result.handoff:
            self.holder = Holder.QUEUED
        received = [
            HistoryLine(role=Role.CUSTOMER, kind=Kind.TEXT, text=m.text)
            for m in inputs
            if isinstance(m, CustomerMessage)
        ]
        if said := [
            *received,
            *(HistoryLine(role=Role.BOT, kind=reply.kind, text=reply.text) for reply in result.replies),
        ]:
            self._history.append(said)
        return result
