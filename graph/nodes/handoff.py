"""Give the conversation to a person."""

from pydantic import Field

from graph.engine.context import Context
from graph.engine.dispatch import dispatched, priority_of, team_of
from graph.engine.node import DEFAULT, END, Fork, Node
from graph.engine.steps import AwaitPerson, Go, Signal, Step, TransferRequest
from graph.lang.catalogue import Text
from graph.state.inputs import Released
from graph.state.ticket import Ticket


class HandOff(Node):
    """A run that is a ticket waits until the person is done. It is `unattended` if the customer leaves the queue."""

    name = "handoff"
    outcomes = ("done", "unattended")
    pauses = True

    next: dict[str, str | Fork] = Field(default={DEFAULT: END})
    reason: str = Field(pattern=r"^[a-z][a-z0-9_]{0,39}$")
    # Both default to the catalogue's words for the reason.
    say: Text | None = None
    suggest: Text | None = None
    team: str | None = None
    # Whether to open a ticket, if the run is not one yet.
    ticket: bool = False

    async def run(self, ticket: Ticket, context: Context) -> Step:
        if self.ticket and not ticket.opened:
            ticket = ticket.but(outcome=dispatched(ticket, context))
        team = self.team or ticket.outcome.team or team_of(ticket, context)
        notice = context.text(self.say or self._usual("handoff", context), ticket)
        if ticket.opened:
            notice += "\n" + context.text("handoff.reference", ticket)
        suggestion = context.staff_text(self.suggest or self._usual("suggest", context), ticket)
        transfer = TransferRequest(self.reason, team, priority_of(ticket, context), notice, suggestion)
        if ticket.opened:
            return AwaitPerson(transfer=transfer, outcome=ticket.outcome.but(team=team))
        return Go(transfer=transfer)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        if not isinstance(signal, Released):
            return None
        # What the person did is in the conversation, and may have overturned an earlier decision.
        return Go("unattended" if signal.how == "left_queue" else "done", outcome=ticket.outcome.but(result=None))

    def _usual(self, section: str, context: Context) -> str:
        key = f"{section}.{self.reason}"
        return key if context.flow.knows(key) else f"{section}.requested"
