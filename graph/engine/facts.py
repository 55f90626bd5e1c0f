"""The names that a flow's conditions and texts can use, and their values for one run."""

from collections.abc import Callable
from typing import Literal

from graph.engine.tables import AMOUNT, Rules
from graph.engine.turn_state import TurnState
from graph.shop import ACTION_TOOL, ORDER_TOOL, TRACKING_TOOL
from graph.state.ticket import Ticket
from graph.state.turn import Customer
from graph.values import Language

_SIMPLE_FACTS: dict[str, Callable[[Ticket, TurnState], object]] = {
    "text": lambda ticket, _: ticket.input.text,
    "cause": lambda ticket, _: ticket.input.cause,
    "intent": lambda ticket, _: ticket.findings.intent,
    "confidence": lambda ticket, _: ticket.findings.confidence,
    "sure": lambda ticket, _: ticket.findings.sure,
    "request": lambda ticket, _: ticket.findings.request,
    "mode": lambda ticket, _: ticket.findings.mode,
    "urgency": lambda ticket, _: ticket.findings.urgency,
    "sentiment": lambda _, state: state.dialogue.mood.sentiment,
    "plain": lambda ticket, _: ticket.findings.plain,
    "only_asks": lambda ticket, state: state.flow_of(ticket).only_asks(ticket.findings.request),
    "about_goods": lambda ticket, _: ticket.findings.query is not None,
    "catalogue": lambda _, state: bool(state.catalogue),
    "fault": lambda ticket, _: ticket.findings.fault,
    "unchecked": lambda ticket, _: bool(ticket.findings.unchecked),
    "category": lambda ticket, _: ticket.findings.category,
    "tool": lambda ticket, state: work(ticket, state),
    "tier": lambda _, state: state.turn.customer.tier,
    "signed_in": lambda _, state: state.turn.customer.id is not None,
    "channel": lambda _, state: state.turn.customer.channel,
    "language": lambda _, state: state.language,
    "shop": lambda _, state: state.ports.shop is not None,
    "model": lambda _, state: state.ports.model is not None,
}
FACTS = (*_SIMPLE_FACTS, "details", "order", "results", "ticket", "customer", "fields")
TICKET_FACTS = ("reference", "title", "subject", "details", "status", "team", "priority", "amount", "note", "error")

Work = Literal["none", "tracking", "order", "read", "write"]
_SHOP_WORK: dict[str, Work] = {TRACKING_TOOL: "tracking", ORDER_TOOL: "order"}


def is_of_customer(name: str) -> bool:
    return name.partition(".")[0] in ("customer", "fields")


def customer_fact(name: str, customer: Customer) -> object:
    """These need no run, so small talk can use them too."""
    root, _, rest = name.partition(".")
    return customer.fields.get(rest) if root == "fields" else getattr(customer, rest, None)


def fact(name: str, ticket: Ticket, state: TurnState, flow: Rules, language: Language) -> object:
    """None for one that is not known yet."""
    if read := _SIMPLE_FACTS.get(name):
        return read(ticket, state)
    root, _, rest = name.partition(".")
    order = ticket.findings.order
    match root:
        case "details" if rest == AMOUNT and ticket.outcome.reduced:
            return str(ticket.outcome.amount)
        case "details":
            return ticket.findings.details.get(rest)
        case "order" if order and rest == "status":
            return flow.words(f"order_state.{order.state}", language)
        case "order" if order and rest.startswith("notes."):
            return getattr(order.notes, rest.removeprefix("notes."), None)
        case "order":
            return getattr(order, rest, None)
        case "customer" | "fields":
            return customer_fact(name, state.turn.customer)
        case "results":
            return _inside(ticket.findings.results, rest)
        case "ticket":
            return _of_ticket(rest, ticket, flow, language)
    return None


def work(ticket: Ticket, state: TurnState) -> Work:
    """What the request's tool can do for this run."""
    row = state.flow_of(ticket).request(ticket.findings.request)
    if not row or not row.tool or (row.tool in (*_SHOP_WORK, ACTION_TOOL) and not ticket.findings.order):
        return "none"
    spec = state.ports.tools.specs.get(row.tool)
    return _SHOP_WORK.get(row.tool) or ("none" if not spec else "write" if spec.writes else "read")


def _of_ticket(name: str, ticket: Ticket, flow: Rules, language: Language) -> object:
    findings = ticket.findings
    match name:
        case "title":
            return flow.title(findings.intent, findings.request, language)
        case "subject":
            return flow.subject(flow.title(findings.intent, findings.request, language), findings.details, language)
        case "details":
            return flow.listed(findings.details, language)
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
