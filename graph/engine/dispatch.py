"""Who gets a run, how urgently, and what they are told about it."""

from decimal import Decimal, InvalidOperation

from graph.engine.context import Context
from graph.engine.tables import AMOUNT, ITEMS
from graph.lang.catalogue import capitalised
from graph.reading import Urgency
from graph.state.ticket import Ticket, TicketFindings, TicketOutcome, new_reference
from graph.values import Summary, Tier

TOP_PRIORITY = 100
_BY_URGENCY = {Urgency.CRITICAL: 95, Urgency.HIGH: 75, Urgency.NORMAL: 50, Urgency.LOW: 25}
_BY_TIER = {Tier.STANDARD: 0, Tier.VIP: 15, Tier.ENTERPRISE: 25}
_RAISE = 10


def priority_of(ticket: Ticket, context: Context) -> int:
    earned = min(TOP_PRIORITY, _BY_URGENCY[ticket.findings.urgency] + _BY_TIER[context.customer.tier])
    return max(earned, ticket.outcome.priority)


def raised(outcome: TicketOutcome) -> TicketOutcome:
    return outcome.but(priority=min(TOP_PRIORITY, outcome.priority + _RAISE))


def team_of(ticket: Ticket, context: Context) -> str:
    """The first row of the dispatch table that fits, else the request's team, else the front line."""
    tables = context.flow.tables
    for rule in tables.dispatch:
        if context.holds(rule.when, ticket):
            return rule.team
    row = context.flow.request(ticket.findings.request)
    return row.team if row and row.team else tables.teams[0]


def dispatched(ticket: Ticket, context: Context) -> TicketOutcome:
    """The outcome of a run once it is a ticket. One that is dispatched again keeps its reference."""
    findings = ticket.findings
    row = context.flow.request(findings.request)
    return ticket.outcome.but(
        reference=ticket.outcome.reference or new_reference(),
        title=capitalised(context.flow.title(findings.intent, findings.request, context.staff_language)),
        team=team_of(ticket, context),
        priority=priority_of(ticket, context),
        moves_money=bool(row and row.moves_money),
        amount=_at_stake(ticket) if row and row.moves_money else None,
        proposal=None,
    )


def _at_stake(ticket: Ticket) -> Decimal | None:
    """A flow may dispatch again after a review, and must not undo a smaller approval."""
    return ticket.outcome.amount if ticket.outcome.reduced else amount_of(ticket.findings)


def amount_of(findings: TicketFindings) -> Decimal | None:
    """The money at stake: the amount asked for, or the price of the goods named, or else the whole order."""
    order = findings.order
    try:
        asked = Decimal(findings.details.get(AMOUNT, ""))
    except InvalidOperation:
        asked = None
    if asked is not None and asked.is_finite() and asked > 0:
        return min(asked, order.amount) if order else asked
    if order is None:
        return None
    prices = [item.amount for item in order.items_named(findings.details.get(ITEMS, ""))]
    # A part that cannot be priced counts as the whole, so that no limit is slipped under.
    return min(sum(filter(None, prices), Decimal(0)), order.amount) if prices and all(prices) else order.amount


def entities_of(ticket: Ticket, context: Context) -> dict[str, str]:
    entities = dict(ticket.findings.details)
    if order := ticket.findings.order:
        state = context.staff_text(f"order_state.{order.state}")
        entities |= {
            "item": order.title,
            "order_state": state,
            "order_amount" if "amount" in entities else "amount": order.price,
        }
    return entities


def summary_of(ticket: Ticket, context: Context, suggestion: str) -> Summary:
    words = "\n".join((ticket.input.text, *ticket.input.notes))
    return Summary(
        request=context.staff_text("staff.request", ticket, words=words),
        entities=entities_of(ticket, context),
        tried=ticket.outcome.tried,
        suggested_action=suggestion,
        sentiment=context.dialogue.mood.sentiment,
    )
