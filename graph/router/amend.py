"""Changes that a customer makes to a request: a correction, an addition, or taking it back."""

from graph import leanings
from graph.engine import runner
from graph.engine.context import Context
from graph.engine.offers import request_offer
from graph.engine.scene import Scene
from graph.reading import Act, Intent, Mode
from graph.router.details import details_in, orders_in, revision_of, wanted_by
from graph.router.heard import Heard, switches
from graph.router.runs import begin, request_of
from graph.state.dialogue import Meaning, Offer
from graph.state.ticket import Cause, Findings, Origin, Ticket
from graph.values import Kind, TicketStatus
from kb.match import Decision

_WITHDRAWALS_OFFERED = 3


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
    ticket = ticket.with_words(text)
    again = ticket.but(
        findings=ticket.findings.but(details=ticket.findings.details | details, order=None, results={}),
        control=ticket.control.but(pause=None, visits={}, corrections=corrections, amended=ticket.opened),
        outcome=ticket.outcome.but(status=TicketStatus.ASKING, tried=(*ticket.outcome.tried, *lines)),
    )
    await runner.start(again, scene)


async def take_amendment(heard: Heard, scene: Scene) -> bool:
    """Whether the message corrected or added to an opened ticket."""
    reading = heard.reading
    slipped = bool(orders_in(reading.entities)) and not reading.request and leanings.slipped(heard.text)
    correcting = (reading.act is Act.CORRECT or (slipped and not reading.question)) and not reading.also
    ticket = _meant(heard, correcting, scene)
    if ticket is None or heard.match.plain:
        return False
    same_again = reading.bare or (reading.request == scene.flow.chasing and not reading.question)
    if reading.also and same_again and (orders := orders_in(reading.entities)):
        # "And 123" asks the same for one more order.
        findings = ticket.findings.but(details={"order": orders[0]}, order=None, results={}, also=True)
        await begin(Origin(text=heard.text), findings, scene)
        return True
    context = runner.context_of(ticket, scene)
    requests = {request_of(part, scene.flow) for part in reading.parts if part.request and part.mode is Mode.DO}
    if revision := differing(ticket, revision_of(ticket, heard.text)):
        await correct(ticket, revision, heard.text, scene)
        return True
    if instead := _instead_of(ticket, heard, context):
        await correct(ticket.but(findings=ticket.findings.but(request=instead)), {}, heard.text, scene)
        return True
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
    elif reading.bare and ticket.undecided and "order" in changes and ticket.findings.request:
        # Another number and nothing else may be a correction, or one more order.
        more = request_offer(ticket.findings.request, ticket.but(findings=Findings(details=changes)), context)
        mend = Offer(
            text=context.text("offer.correct"),
            meaning=Meaning.CORRECT,
            findings=Findings(details=changes),
            ticket_id=ticket.id,
        )
        scene.remember(loose=scene.dialogue.loose | changes)
        offers = [mend, more.but(text=context.text("offer.one_more"), words=heard.text)]
        scene.say(context.reply(Kind.TEXT, "ticket.which_number", ticket, value=changes["order"]), offers)
    elif ticket.undecided and not changes and _adds_to(ticket, details, heard):
        scene.put(ticket.with_words(heard.text, heard.image_ids).with_details(details))
        scene.say(context.reply(Kind.TEXT, "ticket.added", ticket))
    else:
        return False
    return True


def _meant(heard: Heard, correcting: bool, scene: Scene) -> Ticket | None:
    opened = [ticket for ticket in scene.tickets.values() if ticket.opened and ticket.findings.request]
    wrong = {entity.value for entity in heard.reading.retracted}
    if named := [ticket for ticket in opened if wrong & set(ticket.findings.details.values())]:
        return named[-1]
    undecided = [ticket for ticket in opened if ticket.undecided]
    named = [t for t in _about(heard, undecided) if t.findings.request == heard.reading.request]
    if named and heard.reading.entities and not correcting:
        return named[-1]
    if (focus := scene.focus) and focus.opened and focus.findings.request:
        return focus
    return undecided[-1] if correcting and undecided else None


def _about(heard: Heard, tickets: list[Ticket]) -> list[Ticket]:
    """Those on an order that the message names, or all when it names none."""
    orders = orders_in(heard.reading.entities)
    return [ticket for ticket in tickets if not orders or ticket.findings.details.get("order") in orders]


def _instead_of(ticket: Ticket, heard: Heard, context: Context) -> str | None:
    """The request that the customer would rather have for the same order."""
    reading = heard.reading
    if not ticket.undecided or not _about(heard, [ticket]) or reading.also:
        return None
    return reading.request if switches(reading, ticket, context.flow) else None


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
    trouble = not heard.answerable and not reading.request and leanings.tells_of_trouble(heard.text)
    return unknown or trouble or reading.intent == ticket.findings.intent


async def take_withdrawal(heard: Heard, scene: Scene) -> bool:
    """Whether the message took back a ticket, which it must never seem to do while the ticket goes on."""
    reading, focus = heard.reading, scene.focus
    if heard.match.plain or len(reading.parts) > 1 or not leanings.takes_back(heard.text):
        return False
    live = _about(heard, [t for t in scene.tickets.values() if t.opened and t.findings.request and t.control.pause])
    wants_another = reading.sure and reading.mode is Mode.DO and reading.act is Act.CANCEL
    if not live or (wants_another and reading.request not in {t.findings.request for t in live}):
        return False
    if undecided := [ticket for ticket in live if ticket.undecided]:
        offer_withdrawal(undecided[-_WITHDRAWALS_OFFERED:], scene)
    elif (focus or live[-1]).outcome.result is TicketStatus.REJECTED:
        return False
    else:
        await begin(Origin(cause=Cause.TOO_LATE, text=heard.text), Findings(intent=Intent.HUMAN), scene)
    return True


def offer_withdrawal(tickets: list[Ticket], scene: Scene) -> None:
    context, alone = Context(scene, scene.flow), len(tickets) == 1
    key = "offer.withdraw" if alone else "offer.withdraw_this"
    offers = [Offer(text=context.text(key, each), meaning=Meaning.WITHDRAW, ticket_id=each.id) for each in tickets]
    keep = Offer(text=context.text("offer.keep"), meaning=Meaning.KEEP)
    question = context.reply(Kind.CHOICES, "ticket.withdraw" if alone else "ticket.withdraw_which", tickets[0])
    scene.say(question, [*offers, keep])


def withdraw(ticket: Ticket, scene: Scene) -> None:
    context = Context(scene, scene.flow)
    ticket = runner.ended(ticket, TicketStatus.CANCELLED)
    scene.put(ticket)
    scene.trace("router", "router", "cancelled", ticket_id=ticket.id)
    if ticket.opened:
        scene.say(context.reply(Kind.TICKET, "ticket.withdrawn", ticket).but(ticket=context.card(ticket)))
    else:
        scene.say(context.reply(Kind.TEXT, "talk.cancelled"))
