"""Changes that a customer makes to a request: a correction, an addition, or taking it back."""

from graph import runner
from graph.context import Context
from graph.dialogue import Meaning, Offer
from graph.router.details import details_in, orders_in, wanted_by
from graph.router.heard import Heard
from graph.router.runs import begin, request_of
from graph.scene import Scene
from graph.ticket import Cause, Findings, Origin, Ticket
from graph.understanding.reading import Act, Intent, Mode
from graph.values import Kind, TicketStatus
from kb.match import Decision

_NOTES_KEPT = 10
_IMAGES_KEPT = 20


def with_words(ticket: Ticket, text: str, image_ids: tuple[str, ...] = ()) -> Ticket:
    """The ticket with more of what the customer has said or sent, also in a review under way."""
    origin, pause = ticket.input, ticket.control.pause
    fresh = bool(text) and text not in (origin.text, *origin.notes) and len(origin.notes) < _NOTES_KEPT
    if fresh and pause and pause.review:
        pause = pause.but(review=pause.review.but(request=f"{pause.review.request}\n{text}"))
    origin = origin.but(
        notes=(*origin.notes, text) if fresh else origin.notes,
        image_ids=tuple(dict.fromkeys((*origin.image_ids, *image_ids)))[-_IMAGES_KEPT:],
    )
    return ticket.but(input=origin, control=ticket.control.but(pause=pause))


def with_details(ticket: Ticket, details: dict[str, str]) -> Ticket:
    pause = ticket.control.pause
    if pause and pause.review:
        pause = pause.but(review=pause.review.but(entities=pause.review.entities | details))
    findings = ticket.findings.but(details=ticket.findings.details | details)
    return ticket.but(findings=findings, control=ticket.control.but(pause=pause))


def differing(ticket: Ticket, details: dict[str, str]) -> dict[str, str]:
    held = ticket.findings.details
    return {name: value for name, value in details.items() if held.get(name, value) != value}


async def correct(ticket: Ticket, details: dict[str, str], text: str, scene: Scene) -> None:
    """Run it again from the start, so that the new details are checked like the first. It keeps its reference."""
    context = runner.context_of(ticket, scene)
    corrections = ticket.control.corrections + 1
    changed = {"details": details}
    scene.trace("router", "router", "correction", ticket_id=ticket.id, changed=changed)
    decided = ticket.outcome.decided_by or ticket.outcome.status in (TicketStatus.WORKING, TicketStatus.DONE)
    if decided or corrections > context.flow.tables.limits.corrections:
        findings = Findings(intent=Intent.HUMAN, details=ticket.findings.details | details)
        await begin(Origin(cause=Cause.TOO_LATE, text=text), findings, scene)
        return
    lines = [
        context.staff_text("tried.corrected", label=context.flow.label(name, context.staff_language), old=old, new=new)
        for name, new in details.items()
        if (old := ticket.findings.details.get(name, new)) != new
    ]
    replaced = ticket.findings.details.values()
    scene.remember(loose={name: value for name, value in scene.dialogue.loose.items() if value not in replaced})
    scene.replies = [r for r in scene.replies if not r.ticket or r.ticket.reference != ticket.outcome.reference]
    ticket = with_words(ticket, text)
    again = ticket.but(
        findings=ticket.findings.but(details=ticket.findings.details | details, order=None, results={}),
        control=ticket.control.but(pause=None, visits={}, corrections=corrections),
        outcome=ticket.outcome.but(status=TicketStatus.ASKING, tried=(*ticket.outcome.tried, *lines)),
    )
    await runner.start(again, scene)


async def take_amendment(heard: Heard, scene: Scene) -> bool:
    """Whether the message corrected or added to an opened ticket."""
    reading = heard.reading
    correcting = reading.act is Act.CORRECT and not reading.also
    ticket = _meant(heard, correcting, scene)
    if ticket is None or heard.match.plain:
        return False
    if reading.also and reading.bare and (orders := orders_in(reading.entities)):
        # "And 123" asks the same for one more order.
        findings = ticket.findings.but(details={"order": orders[0]}, order=None, results={}, also=True)
        await begin(Origin(text=heard.text), findings, scene)
        return True
    context = runner.context_of(ticket, scene)
    requests = {request_of(part, scene.flow) for part in reading.parts if part.request and part.mode is Mode.DO}
    # A correction may put the same request in other words.
    reworded = correcting and (reading.retracted or (reading.entities and reading.intent == ticket.findings.intent))
    if requests - {(ticket.findings.request, Mode.DO)} and reading.sure and not reworded:
        return False
    details = details_in(heard.text, reading.entities, wanted_by(ticket.findings.request, context.flow), context.flow)
    changes = differing(ticket, details)
    another_order = bool(changes.keys() & {"order", "tracking"})
    replacing = ticket.undecided and not (another_order or reading.question or reading.also)
    if changes and (correcting or replacing):
        await correct(ticket, details, heard.text, scene)
    elif correcting and not details and not reading.parts and ticket.undecided:
        scene.remember(correcting=ticket.id)
        scene.say(context.reply(Kind.TEXT, "ticket.correct_what", ticket))
    elif correcting and requests - {(ticket.findings.request, Mode.DO)}:
        return False
    elif ticket.undecided and not changes and _adds_to(ticket, details, heard):
        scene.put(with_details(with_words(ticket, heard.text, heard.image_ids), details))
        scene.say(context.reply(Kind.TEXT, "ticket.added", ticket))
    else:
        return False
    return True


def _meant(heard: Heard, correcting: bool, scene: Scene) -> Ticket | None:
    opened = [ticket for ticket in scene.tickets.values() if ticket.opened and ticket.findings.request]
    wrong = {entity.value for entity in heard.reading.retracted}
    if named := [ticket for ticket in opened if wrong & set(ticket.findings.details.values())]:
        return named[-1]
    if (focus := scene.focus) and focus.opened and focus.findings.request:
        return focus
    undecided = [ticket for ticket in opened if ticket.undecided]
    return undecided[-1] if correcting and undecided else None


def _adds_to(ticket: Ticket, details: dict[str, str], heard: Heard) -> bool:
    """Whether it only tells more about the matter: a new detail, or a statement that asks for nothing new."""
    reading = heard.reading
    if reading.question or reading.intent in (Intent.COMPLAINT, Intent.ACCOUNT) or len(reading.parts) > 1:
        return False
    if details.keys() - ticket.findings.details.keys():
        return True
    if not reading.parts:
        return reading.act is Act.FAILED and reading.solved is not False
    if reading.sure and reading.mode is Mode.DO:
        return False
    unknown = heard.match.decision is Decision.NONE and any(sign.isdigit() for sign in heard.text)
    return unknown or reading.intent == ticket.findings.intent


def offer_withdrawal(ticket: Ticket, scene: Scene) -> None:
    context = runner.context_of(ticket, scene)
    offers = [
        Offer(text=context.text("offer.withdraw"), meaning=Meaning.WITHDRAW, ticket_id=ticket.id),
        Offer(text=context.text("offer.keep"), meaning=Meaning.KEEP, ticket_id=ticket.id),
    ]
    scene.say(context.reply(Kind.CHOICES, "ticket.withdraw", ticket), offers)


def withdraw(ticket: Ticket, scene: Scene) -> None:
    context = Context(scene, scene.flow)
    ticket = runner.ended(ticket, TicketStatus.CANCELLED)
    scene.put(ticket)
    scene.trace("router", "router", "cancelled", ticket_id=ticket.id)
    if ticket.opened:
        scene.say(context.reply(Kind.TICKET, "ticket.withdrawn", ticket).but(ticket=context.card(ticket)))
    else:
        scene.say(context.reply(Kind.TEXT, "talk.cancelled"))
