"""Ask the customer for what is missing, or for their go-ahead."""

from dataclasses import replace

from graph.engine.context import Context
from graph.engine.node import Node
from graph.engine.steps import Answered, AskCustomer, Go, Signal, Step, Unanswered
from graph.engine.tables import ORDER, Names
from graph.lang.catalogue import Text
from graph.nodes.own_orders import only_order, order_choices
from graph.state.inputs import TimerFired
from graph.state.ticket import Awaited, Cause, PausePrompt, Ticket
from graph.values import Choice, Kind


class Ask(Node):
    name = "ask"
    outcomes = ("complete", "gave_up")
    pauses = True

    # What to ask for. By default, what the request needs.
    details: Names = ()
    # Ask for no others than these for now.
    only: Names = ()

    async def run(self, ticket: Ticket, context: Context) -> Step:
        missing = self._missing(ticket, context)
        if missing and ORDER in context.flow.holders(missing) and (order := await only_order(ticket, context)):
            ticket = ticket.with_details({ORDER: order.id})
            return replace(await self.run(ticket, context), findings=ticket.findings, read={"only_order": order.id})
        return await _ask_for(missing, 1, ticket, context) if missing else Go("complete")

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        pause = ticket.control.pause
        if isinstance(signal, Answered):
            return await self.run(ticket, context)
        if not isinstance(signal, Unanswered | TimerFired) or not pause or not pause.detail:
            return None
        if isinstance(signal, Unanswered) and pause.asks < context.flow.tables.limits.asks:
            return await _ask_for(pause.detail, pause.asks + 1, ticket, context)
        label = context.flow.label(pause.detail, context.staff_language)
        return Go("gave_up", tried=context.staff_text("tried.asked", label=label, times=pause.asks))

    def _missing(self, ticket: Ticket, context: Context) -> str | None:
        row = context.flow.request(ticket.findings.request)
        for name in self.details or (row.needs if row else ()):
            given = ticket.findings.details.keys() & context.flow.holders(name)
            if not given and (not self.only or name in self.only):
                return name
        return None


async def _ask_for(name: str, asks: int, ticket: Ticket, context: Context) -> AskCustomer:
    detail = context.flow.tables.details[name]
    choices = tuple(Choice(text=context.text(choice)) for choice in detail.choices)
    words = (detail.again if asks > 1 else None) or detail.ask or "ask.detail"
    if ORDER in context.flow.holders(name):
        choices = await order_choices(ticket, context)
        if asks == 1 and choices and choices[0].text == context.customer.context_order_id:
            words = "ask.this_order"
        elif any(choice.order for choice in choices):
            words = "ask.pick_order" if asks == 1 else "ask.pick_order_again"
        elif asks == 1 and len(choices) == 1:
            words = "ask.same_order"
    text = context.text(
        words, ticket, label=context.flow.label(name, context.language), first=choices[0].text if choices else ""
    )
    return AskCustomer(
        PausePrompt(kind=Kind.ASK, text=text, choices=choices),
        detail=name,
        asks=asks,
        wake_after_s=_patience(ticket, context),
    )


def _patience(ticket: Ticket, context: Context) -> float | None:
    """A ticket that is being corrected has left the reviewers' queue, and must not wait for ever."""
    return context.ports.policy.review_timeout_s if ticket.control.amended else None


class AskToConfirm(Node):
    name = "confirm"
    outcomes = ("yes", "no", "gave_up")
    pauses = True

    say: Text = "confirm.request"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        return self._ask(1, ticket, context)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        pause = ticket.control.pause
        if isinstance(signal, Answered):
            key = "tried.confirmed_by_agent" if ticket.input.cause is Cause.AGENT else "tried.confirmed"
            checked, tried = ticket.findings.but(unchecked=()), context.staff_text(key)
            return Go("yes", findings=checked, tried=tried) if signal.yes else Go("no")
        if isinstance(signal, TimerFired):
            return Go("gave_up")
        if not isinstance(signal, Unanswered) or not pause:
            return None
        if pause.asks < context.flow.tables.limits.asks:
            return self._ask(pause.asks + 1, ticket, context)
        return Go("gave_up")

    def _ask(self, asks: int, ticket: Ticket, context: Context) -> Step:
        goods = context.text("confirm.goods", ticket) if ticket.findings.order else ""
        choices = (Choice(text=context.text("confirm.go_ahead")), Choice(text=context.text("confirm.leave_it")))
        prompt = PausePrompt(kind=Kind.CHOICES, text=context.text(self.say, ticket, goods=goods), choices=choices)
        return AskCustomer(prompt, Awaited.CONFIRMATION, asks=asks, wake_after_s=_patience(ticket, context))
