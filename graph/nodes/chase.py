"""Report on the ticket that a customer is asking after, instead of opening a second one."""

from graph.engine.context import Context
from graph.engine.dispatch import raised
from graph.engine.node import Node
from graph.engine.offers import person_offer
from graph.engine.steps import Go, Step
from graph.engine.tables import RequestRow
from graph.lang.catalogue import capitalised
from graph.shop import TRACKING_TOOL
from graph.state.ticket import Cause, Ticket, TicketOutline
from graph.state.turn import Reply
from graph.values import OPEN_STATUSES, Kind, TicketCard, TicketStatus

_REPORTED = 3


class Chase(Node):
    name = "chase"
    outcomes = ("reported", "none")

    async def run(self, ticket: Ticket, context: Context) -> Step:
        row = context.flow.request(ticket.findings.request)
        if row is None:
            return Go("none")
        here = {other.id: other for other in context.tickets}
        outlines = [other.outline() for other in reversed(here.values())]
        if context.customer.id:
            outlines += [o for o in await context.ports.records.tickets_of(context.customer.id) if o.id not in here]
        meant = [other for other in outlines if other.id != ticket.id and _is_meant(other, ticket, row, context)]
        chased = [other for other in meant if other.status in OPEN_STATUSES][:_REPORTED] or meant[:1]
        if not chased:
            return Go("none")
        # A request made again may say more than it did the first time.
        words = "" if {"any", "latest"} & set(row.chases) else ticket.input.text
        waiting = [here[o.id] for o in chased if o.id in here and o.status in OPEN_STATUSES]
        others = [_hurried(other.with_words(words, ticket.input), context) for other in waiting]
        return Go(
            "reported",
            say=[_report(outline, here.get(outline.id), context) for outline in chased],
            offers=[person_offer(context)],
            others=others,
            dialogue=context.dialogue.but(focus=chased[0].id, answered=None),
            read={"tickets": [outline.reference for outline in chased]},
        )


def _is_meant(other: TicketOutline, ticket: Ticket, row: RequestRow, context: Context) -> bool:
    findings = ticket.findings
    if reference := findings.details.get("ticket"):
        return other.reference == reference
    numbers = {name: findings.details[name] for name in ("order", "tracking") if name in findings.details}
    if numbers and not numbers.items() & other.details.items():
        return False
    if "any" in row.chases:
        return bool(numbers) or not findings.also
    is_open = other.status in OPEN_STATUSES
    alike = other.request == findings.request or other.request in row.chases
    if not numbers:
        # A number that a ticket has used is not used again unasked where money would move.
        in_mind = is_open and other.id == context.dialogue.focus and not findings.also
        return in_mind and ("latest" in row.chases or (other.request in row.chases and not row.moves_money))
    if is_open:
        return alike and not (row.tool == TRACKING_TOOL and context.ports.shop and "order" in numbers)
    if row.repeatable or other.lapsed or ticket.input.cause is Cause.AGENT:
        # An agent may take up again what was declined or paid in part. The reviewer is shown the earlier ticket.
        return False
    return other.request == findings.request and other.status is not TicketStatus.CANCELLED


def _hurried(ticket: Ticket, context: Context) -> Ticket:
    line, pause = context.staff_text("tried.chased"), ticket.control.pause
    outcome = raised(ticket.outcome)
    if line not in outcome.tried:
        outcome = outcome.but(tried=(*outcome.tried, line))
    if pause and pause.review:
        pause = pause.but(review=pause.review.but(tried=outcome.tried))
    return ticket.but(outcome=outcome, control=ticket.control.but(pause=pause))


def _report(outline: TicketOutline, ticket: Ticket | None, context: Context) -> Reply:
    """`ticket` is None for one from another conversation, whose priority this turn cannot raise."""
    is_open = outline.status in OPEN_STATUSES
    status = ticket.outcome.result or outline.status if ticket and not is_open else outline.status
    title = context.flow.title(outline.intent, outline.request, context.language)
    text = context.text(
        "chase.hurried" if ticket and is_open else "chase.state",
        subject=context.flow.subject(title, outline.details, context.language),
        reference=outline.reference,
        status=context.text(f"status.{status}"),
        note=ticket.outcome.note if ticket else "",
    )
    details = context.flow.labelled(outline.details, context.language)
    card = TicketCard(reference=outline.reference, title=capitalised(title), status=status, details=details)
    return Reply(kind=Kind.TICKET, text=text, ticket=card, lasting=True)
