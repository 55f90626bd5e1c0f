"""A rehearsal that takes the API's moves, and can be put away between them."""

import json
from typing import Literal, Self

from pydantic import JsonValue

from bot.studio.sandbox import Sandbox
from bot.wire.trials import (
    TrialCustomer,
    TrialHandoff,
    TrialMove,
    TrialOutcome,
    TrialReply,
    TrialTicket,
    TrialTurn,
    TrialWrite,
)
from graph.rehearsal import Move, NotNow, Rehearsal
from graph.state.dialogue import Dialogue
from graph.state.ticket import Awaited, Ticket
from graph.state.turn import Customer, Effect, HistoryLine, TurnResult
from graph.values import Holder, Value

NOTHING = TrialOutcome(replies=[], tickets=[], writes=[])


class Memory(Value):
    now: float
    holder: Holder
    dialogue: Dialogue
    tickets: list[Ticket]
    effects: list[Effect]
    history: list[list[HistoryLine]]


class Talk(Rehearsal):
    def __init__(self, sandbox: Sandbox, customer: TrialCustomer) -> None:
        super().__init__(sandbox.take_turn, Customer(**dict(customer)))

    def remembering(self, memory: Memory) -> Self:
        self.now, self.holder, self.dialogue = memory.now, memory.holder, memory.dialogue
        self.tickets = {ticket.id: ticket for ticket in memory.tickets}
        self.effects, self._history = memory.effects, memory.history
        return self

    def memory(self) -> Memory:
        return Memory(
            now=self.now,
            holder=self.holder,
            dialogue=self.dialogue,
            tickets=list(self.tickets.values()),
            effects=self.effects,
            history=self._history,
        )

    def awaits(self) -> list[Literal["decision", "write", "release"]]:
        waits: dict[Literal["decision", "write", "release"], object] = {
            "decision": any(ticket.awaited is Awaited.REVIEW for ticket in self.tickets.values()),
            "write": self.effects,
            "release": self.holder is Holder.QUEUED,
        }
        return [name for name, waiting in waits.items() if waiting]

    async def make(self, move: Move, result: JsonValue = None) -> TurnResult:
        if (move.say or move.button) and self.holder is Holder.QUEUED:
            raise NotNow("a person has the conversation; give it back to the bot first")
        return await super().make(move, result)

    async def follow(self, move: TrialMove) -> TrialOutcome:
        """Make a recorded move as far as it still applies.

        The bot did get that message then, so a handoff that is new does not hide the rest of the conversation.
        """
        if (move.say or move.button) and self.holder is Holder.QUEUED:
            await self.release()
        try:
            return outcome_of(await self.make(move))
        except NotNow:
            return NOTHING


def outcome_of(result: TurnResult) -> TrialOutcome:
    handoff = result.handoff
    return TrialOutcome(
        replies=[
            TrialReply(kind=r.kind, text=r.text, choices=[choice.text for choice in r.choices], entry_id=r.entry_id)
            for r in result.replies
        ],
        tickets=[
            TrialTicket(title=t.outcome.title, status=t.outcome.status, team=t.outcome.team) for t in result.tickets
        ],
        writes=[TrialWrite(tool=e.tool, arguments=json.dumps(e.arguments, ensure_ascii=False)) for e in result.effects],
        handoff=TrialHandoff(reason=handoff.reason, team=handoff.team) if handoff else None,
    )


def turn_of(result: TurnResult, talk: Talk | None = None) -> TrialTurn:
    return TrialTurn(
        **dict(outcome_of(result)),
        flow_version=result.trace.flow_version,
        flow=result.trace.flow,
        intent=result.trace.intent,
        trace=list(result.trace.steps),
        awaits=talk.awaits() if talk else [],
    )
