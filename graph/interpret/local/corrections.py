"""The message may put a request right: another detail, another order, or another remedy."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.engine.tables import AMOUNT, ITEMS, ORDER, PROOF, TRACKING, Rules
from graph.interpret.local import fresh
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.slots import differing, revision_of
from graph.reading import Act, Intent
from graph.state.ticket import Awaited, Ticket
from graph.values import TicketStatus

CORRECTS = "corrects"


def propose(situation: Situation, ticket: Ticket) -> Iterator[Hypothesis]:
    yield from _switches(situation, ticket)
    yield from _corrections(situation, ticket)


def _switches(situation: Situation, ticket: Ticket) -> Iterator[Hypothesis]:
    """Another way to settle the same matter: "not a return, an exchange"."""
    message, flow = situation.message, situation.view.flow_of(ticket)
    reading, held = message.reading, ticket.findings.request
    wanted = next((name for name in (reading.request, *reading.rivals) if name != held), None)
    if not wanted or len(reading.parts) != 1 or reading.also or not situation.on_its_orders([ticket]):
        return
    is_open = ticket.undecided or ticket.awaited in (Awaited.DETAIL, Awaited.CONFIRMATION)
    same_order = situation.named_order in (None, ticket.findings.details.get(ORDER))
    prefers = message.says("instead") and not message.says("asks_how")
    if is_open and same_order and prefers and _settles(wanted, flow) and _settles(held, flow):
        yield maybe(Weight.ANSWERED, "another remedy", c.SwitchRequest(ticket=ticket.id, request=wanted))


def _settles(request: str | None, flow: Rules) -> bool:
    row = flow.request(request)
    return row is not None and (row.remedy or row.intent == Intent.REFUND) and not flow.only_asks(request)


def _corrections(situation: Situation, ticket: Ticket) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    reading, question = message.reading, view.question_of(ticket.id)
    being_made = question is not None and question.awaited in (Awaited.DETAIL, Awaited.CONFIRMATION)
    details = situation.details_for(ticket, question.asked if question else ())
    if question and question.pause.detail == PROOF:
        details.pop("phone", None)
    changes, by_goods = differing(ticket, details), situation.named_order is not None
    same = reading.request == ticket.findings.request
    other_request = message.wants is not None and not same
    correction: c.Command = c.CorrectDetail(ticket=ticket.id, details=details)
    row, is_over = view.flow_of(ticket).request(ticket.findings.request), ticket.outcome.result is TicketStatus.DONE
    if again := bool(row and row.repeatable and is_over and ORDER not in changes):
        # What has been done and may be done again needs no person to change it.
        correction = fresh.repeated(ticket, ticket.findings.details | details, view)
    # The amount at stake follows from these, so giving one is a change too.
    changes |= {
        name: details[name] for name in (ITEMS, AMOUNT) if name in details.keys() - ticket.findings.details.keys()
    }
    if not ticket.findings.request or (message.match.exact and not being_made):
        return
    if reading.also and ORDER in changes and (not other_request or reading.request == view.flow.chasing):
        if not reading.question and (message.wants != ticket.findings.request or being_made):
            yield maybe(Weight.SPELT_OUT, "one more order", fresh.repeated(ticket, {ORDER: changes[ORDER]}, view))
    elif not changes:
        yield from _something_is_wrong(situation, ticket, details)
    elif revision_of(ticket, message.text):
        yield maybe(Weight.ANSWERED, "a piece of the address", correction)
    elif _owns_a_slip(situation, ticket, changes) and (not other_request or _only_rewords(situation, ticket)):
        yield maybe(Weight.SPELT_OUT, CORRECTS, correction)
    elif other_request or reading.question or _only_mentions_goods(situation, changes, being_made):
        return
    elif being_made or again or (ticket.undecided and not changes.keys() & {ORDER, TRACKING}):
        yield maybe(Weight.CLEAR + 0.01, "replaces a detail", correction)
    elif ticket.undecided and ORDER in changes and (reading.bare or by_goods):
        yield maybe(Weight.CLEAR, "another order", c.NameOrder(ticket=ticket.id, details={ORDER: changes[ORDER]}))


def _only_mentions_goods(situation: Situation, changes: dict[str, str], being_made: bool) -> bool:
    """Goods may come up in a fault or a question, without being what the request is to be for."""
    message = situation.message
    if ITEMS in changes and not (being_made or message.says("only") or message.says("keeps")):
        return True
    return situation.named_order is not None and ORDER in changes and (situation.tells_of_a_fault or message.answerable)


def _owns_a_slip(situation: Situation, ticket: Ticket, changes: dict[str, str]) -> bool:
    message = situation.message
    if message.reading.act is Act.CORRECT or situation.view.dialogue.correcting == ticket.id:
        return True
    numbered = bool(message.orders) and ORDER in changes and not message.reading.request
    return not message.reading.question and (message.says("means") or (numbered and message.says("slipped")))


def _only_rewords(situation: Situation, ticket: Ticket) -> bool:
    """A correction may sound like another request: "wrong order" like a cancellation, "make it the teapot" a swap."""
    message, flow = situation.message, situation.view.flow_of(ticket)
    if message.reading.layer == "rules" and message.reading.intent != ticket.findings.intent:
        return False
    related_terms = _settles(message.reading.request, flow) or message.reading.intent == ticket.findings.intent
    return related_terms or bool(message.reading.retracted) or message.says("wrong_order") or message.says("slip")


def _something_is_wrong(situation: Situation, ticket: Ticket, details: dict[str, str]) -> Iterator[Hypothesis]:
    message, reading = situation.message, situation.message.reading
    is_open = ticket.undecided or ticket.awaited in (Awaited.DETAIL, Awaited.CONFIRMATION)
    if reading.question or not ticket.control.pause or details.keys() - ticket.findings.details.keys():
        return
    names_it = ticket.findings.details.get(ORDER) in message.orders and not reading.retracted
    if message.says("wrong_order") and ORDER in ticket.findings.details and not (names_it and reading.request):
        if not (ticket.findings.unchecked and reading.act is Act.NO) and not (reading.also and reading.request):
            yield maybe(Weight.SPELT_OUT, CORRECTS, c.CorrectDetail(ticket=ticket.id, wrong=(ORDER,)))
    elif is_open and ticket.undecided and not details and situation.view.dialogue.answered is None:
        bare = not reading.parts and (
            reading.act is Act.CORRECT or (reading.act is Act.NO and message.says("disputes"))
        )
        if bare or (reading.request == ticket.findings.request and message.says("slip")):
            yield maybe(Weight.CLEAR, "something is wrong", c.CorrectDetail(ticket=ticket.id))
