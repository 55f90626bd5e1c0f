"""Choices that start a new run when picked."""

from graph.engine.context import Context
from graph.engine.tables import ORDER, TRACKING
from graph.reading import Intent, Mode
from graph.state.dialogue import Offer
from graph.state.ticket import Ticket, TicketFindings
from kb.entry import Entry


def request_offer(request: str, ticket: Ticket, context: Context) -> Offer:
    row = context.flow.tables.requests[request]
    findings, wanted = ticket.findings, {*context.flow.wanted(request), ORDER, TRACKING, "phone"}
    details = {name: value for name, value in findings.details.items() if name in wanted}
    return Offer(
        text=context.text(row.offer or row.title),
        findings=TicketFindings(
            intent=row.intent, request=request, mode=Mode.DO, urgency=findings.urgency, details=details
        ),
        words=ticket.input.text,
    )


def remedy_offers(ticket: Ticket, context: Context) -> list[Offer]:
    """What can be done about a fault."""
    remedies = (name for name, row in context.flow.tables.requests.items() if row.remedy)
    return [request_offer(name, ticket, context) for name in remedies if not context.under_way(name)]


def entry_offer(entry: Entry, context: Context) -> Offer:
    label = entry.label(context.language)
    return Offer(text=label, findings=TicketFindings(question=label, entry_id=entry.id, plain=True))


def person_offer(context: Context) -> Offer:
    return Offer(text=context.text("offer.person"), findings=TicketFindings(intent=Intent.HUMAN))


def guess_offer(ticket: Ticket, context: Context) -> Offer | None:
    """The choice that confirms what the message was taken to ask for, if that is more than a question."""
    findings = ticket.findings
    if findings.request in context.flow.tables.requests:
        if findings.mode is Mode.ASK and context.under_way(findings.request):
            return None
        return request_offer(findings.request, ticket, context)
    row = context.flow.tables.intents.get(findings.intent)
    if not row or not row.offer:
        return None
    return Offer(text=context.text(row.offer), findings=findings.but(confidence=1.0), words=ticket.input.text)
