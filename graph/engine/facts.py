"""The names that a flow's conditions and texts can use, and their values for one run."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from graph.state.ticket import Ticket
from graph.values import Language

if TYPE_CHECKING:
    from graph.engine.context import Context

_PLAIN: dict[str, Callable[[Ticket, Context], object]] = {
    "text": lambda ticket, _: ticket.input.text,
    "cause": lambda ticket, _: ticket.input.cause,
    "intent": lambda ticket, _: ticket.findings.intent,
    "confidence": lambda ticket, _: ticket.findings.confidence,
    "sure": lambda ticket, _: ticket.findings.sure,
    "request": lambda ticket, _: ticket.findings.request,
    "mode": lambda ticket, _: ticket.findings.mode,
    "urgency": lambda ticket, _: ticket.findings.urgency,
    "plain": lambda ticket, _: ticket.findings.plain,
    "category": lambda ticket, _: ticket.findings.category,
    "tool": lambda ticket, context: context.work(ticket),
    "tier": lambda _, context: context.customer.tier,
    "signed_in": lambda _, context: context.customer.id is not None,
    "language": lambda _, context: context.language,
    "shop": lambda _, context: context.ports.shop is not None,
    "model": lambda _, context: context.ports.model is not None,
}
FACTS = (*_PLAIN, "details", "order", "results", "ticket", "customer")
TICKET_FACTS = ("reference", "title", "subject", "details", "status", "team", "priority", "amount", "note", "error")


def fact(name: str, ticket: Ticket, context: Context, language: Language) -> object:
    """None for one that is not known yet."""
    if plain := _PLAIN.get(name):
        return plain(ticket, context)
    root, _, rest = name.partition(".")
    order = ticket.findings.order
    match root:
        case "details":
            return ticket.findings.details.get(rest)
        case "order" if order and rest == "status":
            return context.flow.words(f"order_state.{order.state}", language)
        case "order":
            return getattr(order, rest, None)
        case "customer":
            return getattr(context.customer, rest, None)
        case "results":
            return _inside(ticket.findings.results, rest)
        case "ticket":
            return _of_ticket(rest, ticket, context, language)
    return None


def _of_ticket(name: str, ticket: Ticket, context: Context, language: Language) -> object:
    findings = ticket.findings
    match name:
        case "title":
            return context.title(findings.intent, findings.request, language)
        case "subject":
            return context.subject(
                context.title(findings.intent, findings.request, language), findings.details, language
            )
        case "details":
            line = context.flow.words("ticket.detail", language)
            labelled = context.labelled(findings.details, language)
            return "\n".join(
                line.replace("{label}", label).replace("{value}", text) for label, text in labelled.items()
            )
    return getattr(ticket.outcome, name, None)


def _inside(value: object, path: str) -> object:
    for part in path.split(".") if path else ():
        if isinstance(value, dict):
            value = value.get(part)
        elif isinstance(value, list) and part.isdecimal() and int(part) < len(value):
            value = value[int(part)]
        else:
            return None
    return value
