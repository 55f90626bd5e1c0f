"""Ask the customer for what is missing, or for their go-ahead."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from graph.engine.context import Context
from graph.engine.node import Names, Node
from graph.engine.steps import Answered, AskCustomer, Go, Signal, Step, Unanswered
from graph.lang.catalogue import Text
from graph.picks import by_goods
from graph.shop import Order, ShopUnavailable
from graph.state.ticket import Awaited, Prompt, Ticket
from graph.values import Choice, Kind, OrderCard

_ORDERS_SHOWN = 5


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
        question = await _ask_for(missing, 1, ticket, context) if missing else None
        held = ticket.findings.details.get("order")
        cards = question.prompt.choices if question else ()
        if held and held == context.dialogue.loose.get("order") and not ticket.outcome.tried:
            # It is only the order that was last in mind, and this message may name another.
            cards = await order_choices(ticket, context)
        named = _named_order(ticket, cards)
        if named is None or named == held:
            return question or Go("complete")
        ticket = ticket.with_details({"order": named})
        missing = self._missing(ticket, context)
        step = await _ask_for(missing, 1, ticket, context) if missing else Go("complete")
        return replace(step, findings=ticket.findings)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        pause = ticket.control.pause
        if isinstance(signal, Answered):
            return await self.run(ticket, context)
        if not isinstance(signal, Unanswered) or not pause or not pause.detail:
            return None
        if pause.asks < context.flow.tables.limits.asks:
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
    if "order" in context.flow.holders(name):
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
    return AskCustomer(Prompt(kind=Kind.ASK, text=text, choices=choices), detail=name, asks=asks)


def _named_order(ticket: Ticket, cards: Sequence[Choice]) -> str | None:
    """A message such as "where is my kettle?" has named the order already, unless another has been tried since."""
    origin, part = ticket.input, ticket.findings.question
    if ticket.outcome.tried:
        said = origin.notes[-1:] if ticket.control.corrections and ticket.control.pause is None else ()
    else:
        said = (part if part in origin.text else "", origin.text)
    return next((cards[index].text for text in said if (index := by_goods(text, cards)) is not None), None)


async def order_choices(ticket: Ticket, context: Context) -> tuple[Choice, ...]:
    """The page's order first, then the customer's own, those that allow the request before the rest."""
    shop, customer = context.ports.shop, context.customer
    recent: tuple[Order, ...] = ()
    if shop and customer.id:
        # Without cards the number can still be typed.
        with suppress(ShopUnavailable):
            recent = await shop.recent_orders(customer.id, context.language)
    row = context.flow.request(ticket.findings.request)
    allowed = row.states if row else ()
    cards = {order.id: _card(order, context) for order in sorted(recent, key=lambda order: order.state not in allowed)}
    earlier = [] if ticket.findings.also else [t.findings.details.get("order") for t in reversed(context.tickets)]
    ids = dict.fromkeys(each for each in (customer.context_order_id, *(cards or earlier)) if each)
    return tuple(Choice(text=each, order=cards.get(each)) for each in ids)[:_ORDERS_SHOWN]


def _card(order: Order, context: Context) -> OrderCard:
    status = context.text(f"order_state.{order.state}")
    return OrderCard(order_id=order.id, title=order.title, status=status, amount=order.price)


class Confirm(Node):
    name = "confirm"
    outcomes = ("yes", "no", "gave_up")
    pauses = True

    say: Text = "confirm.request"

    async def run(self, ticket: Ticket, context: Context) -> Step:
        return self._ask(1, ticket, context)

    async def resume(self, ticket: Ticket, context: Context, signal: Signal) -> Step | None:
        pause = ticket.control.pause
        if isinstance(signal, Answered):
            return Go("yes", tried=context.staff_text("tried.confirmed")) if signal.yes else Go("no")
        if not isinstance(signal, Unanswered) or not pause:
            return None
        if pause.asks < context.flow.tables.limits.asks:
            return self._ask(pause.asks + 1, ticket, context)
        return Go("gave_up")

    def _ask(self, asks: int, ticket: Ticket, context: Context) -> Step:
        goods = context.text("confirm.goods", ticket) if ticket.findings.order else ""
        choices = (Choice(text=context.text("confirm.go_ahead")), Choice(text=context.text("confirm.leave_it")))
        prompt = Prompt(kind=Kind.CHOICES, text=context.text(self.say, ticket, goods=goods), choices=choices)
        return AskCustomer(prompt, Awaited.CONFIRMATION, asks=asks)
