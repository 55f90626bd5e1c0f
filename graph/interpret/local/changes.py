"""The message may be about a request that has been made: to correct, add to, chase or take it back."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.engine.tables import AMOUNT, ITEMS, ORDER, PROOF, TRACKING, Rules
from graph.interpret.local import fresh
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.phrases import PHRASES
from graph.interpret.slots import differing, reference_in, revision_of
from graph.interpret.told import RETURN_TRACKING
from graph.reading import Act, EntityKind, Intent, Mode
from graph.state.ticket import Awaited, Ticket
from graph.values import TicketStatus
from kb.match import Decision

CORRECTS = "corrects"

_ONLY_PRESSING = PHRASES.compile(r"<<how_long>>|<<pressing>>|<<around_pressing>>|\W")


def propose(situation: Situation) -> Iterator[Hypothesis]:
    if not situation.message.reading.parts and situation.message.only_courtesy:
        return
    yield from _withdrawals(situation)
    yield from _return_parcel(situation)
    yield from _chases(situation)
    if ticket := _meant(situation):
        yield from _switches(situation, ticket)
        yield from _corrections(situation, ticket)
        yield from _notes(situation, ticket)


def presses(plain: str, *, in_focus: bool) -> bool:
    """Whether it only asks how long, or for haste. A mere "how long?" counts while a ticket is the subject."""
    asks = PHRASES["pressing"].search(plain) or (in_focus and PHRASES["how_long"].search(plain))
    return bool(asks) and not _ONLY_PRESSING.sub("", plain)


def _meant(situation: Situation) -> Ticket | None:
    view, message = situation.view, situation.message
    if not view.tickets:
        return None
    reading, requests = message.reading, [ticket for ticket in view.tickets.values() if ticket.findings.request]
    wrong = {entity.value for entity in reading.retracted}
    if named := [ticket for ticket in requests if wrong & set(ticket.findings.details.values())]:
        return named[-1]
    if view.question or view.dialogue.correcting or view.dialogue.pictured:
        return view.tickets.get(view.dialogue.correcting or view.dialogue.pictured or view.questions[0].ticket.id)
    undecided = [ticket for ticket in view.opened if ticket.undecided]
    named = [ticket for ticket in _on_its_orders(situation, undecided) if ticket.findings.request == reading.request]
    if named and (reading.entities or not view.in_hand) and reading.act is not Act.CORRECT:
        return named[-1]
    corrects = reading.act is Act.CORRECT or (message.says("wrong_order") and view.dialogue.answered is None)
    return view.in_hand or (undecided[-1] if corrects and undecided else None)


def _on_its_orders(situation: Situation, tickets: list[Ticket]) -> list[Ticket]:
    """Those on an order that the message names, or all when it names none."""
    orders = situation.message.orders
    return [ticket for ticket in tickets if not orders or ticket.findings.details.get(ORDER) in orders]


def _withdrawals(situation: Situation) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    reading, focus = message.reading, view.focus
    if reading.act is Act.CANCEL and not reading.parts and focus and focus.undecided:
        yield maybe(Weight.CLEAR, "never mind", c.Withdraw(tickets=(focus.id,)))
    if not message.says("takes_back") or message.says("asks_how") or message.match.plain or len(reading.parts) > 1:
        return
    if view.question and view.question.awaited is not Awaited.INFORMATION and not view.question.ticket.opened:
        if message.says("withdraws"):
            yield maybe(Weight.SPELT_OUT, "takes it back", c.Withdraw(tickets=(view.question.ticket.id,)))
        return
    live = _on_its_orders(situation, [ticket for ticket in view.opened if ticket.control.pause])
    live = [ticket for ticket in live if ticket.outcome.result is not TicketStatus.REJECTED]
    wants_another = reading.sure and reading.mode is Mode.DO and reading.act is Act.CANCEL
    if live and not (wants_another and reading.request not in {ticket.findings.request for ticket in live}):
        yield maybe(Weight.SPELT_OUT, "takes it back", c.Withdraw(tickets=tuple(ticket.id for ticket in live)))
    elif not live and message.says("withdraws") and not (reading.question and message.answerable):
        yield maybe(Weight.CLEAR, "takes back an earlier request", c.Withdraw())


def _return_parcel(situation: Situation) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    said = message.mentions("sent_back") and message.reading.numbered
    known = {value for ticket in view.opened for value in ticket.findings.details.values()}
    known |= {order.id for order in situation.orders}
    # To a signed-in customer, a number that is no order of theirs may be a parcel's.
    numbers = message.reading.values(EntityKind.TRACKING, *[EntityKind.NUMBER] * (said or bool(situation.orders)))
    if not (numbers := tuple(number for number in numbers if number not in known)):
        return
    returns = [
        ticket
        for ticket in view.opened
        if RETURN_TRACKING in view.flow_of(ticket).wanted(ticket.findings.request)
        and ticket.outcome.result is not TicketStatus.REJECTED
        and ticket.outcome.status is not TicketStatus.CANCELLED
    ]
    orders = message.reading.values(EntityKind.ORDER)
    returns = [ticket for ticket in returns if not orders or ticket.findings.details.get(ORDER) in orders]
    if returns and (said or (message.reading.bare and message.reading.act is not Act.CORRECT and not view.question)):
        ticket = view.focus if view.focus in returns else returns[-1]
        note = c.AddNote(ticket=ticket.id, details={RETURN_TRACKING: numbers[0]})
        yield maybe(Weight.SPELT_OUT + 0.01 if said else Weight.CLEAR + 0.02, "a return parcel", note)
    elif said and not message.reading.question and (request := view.flow.needing(RETURN_TRACKING)):
        start = fresh.request(request, situation)
        if RETURN_TRACKING in start.details and message.reading.layer != "rules":
            yield maybe(Weight.CLEAR, "a return parcel", start)


def _chases(situation: Situation) -> Iterator[Hypothesis]:
    message, view, chasing = situation.message, situation.view, situation.view.flow.chasing
    if not chasing:
        return
    if reference := reference_in(message.text):
        yield maybe(Weight.FAQ_PHRASING, "names a ticket", fresh.request(chasing, situation, {"ticket": reference}))
    waiting = [ticket for ticket in view.tickets.values() if ticket.undecided]
    if not waiting or view.question:
        return
    numbers = (ticket.findings.details.get(ORDER, "") for ticket in waiting)
    order = next((number for number in numbers if number and number in message.text), "")
    in_focus = view.focus in waiting
    asks_after = order and message.unplaced and message.reading.question
    if asks_after or presses(message.short.replace(order.lower(), ""), in_focus=in_focus):
        yield maybe(Weight.CLEAR, "chases", fresh.request(chasing, situation, {ORDER: order} if order else {}))


def _switches(situation: Situation, ticket: Ticket) -> Iterator[Hypothesis]:
    """Another way to settle the same matter: "not a return, an exchange"."""
    message, flow = situation.message, situation.view.flow_of(ticket)
    reading, held = message.reading, ticket.findings.request
    wanted = next((name for name in (reading.request, *reading.rivals) if name != held), None)
    if not wanted or len(reading.parts) != 1 or reading.also or not _on_its_orders(situation, [ticket]):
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
    if not ticket.findings.request or (message.match.plain and not being_made):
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
    elif (
        other_request
        or reading.question
        or (by_goods and ORDER in changes and (situation.tells_of_a_fault or message.answerable))
    ) or (ITEMS in changes and not (message.says("only") or message.says("keeps") or being_made)):
        return
    elif being_made or again or (ticket.undecided and not changes.keys() & {ORDER, TRACKING}):
        yield maybe(Weight.CLEAR + 0.01, "replaces a detail", correction)
    elif ticket.undecided and ORDER in changes and (reading.bare or by_goods):
        yield maybe(Weight.CLEAR, "another order", c.NameOrder(ticket=ticket.id, details={ORDER: changes[ORDER]}))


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
    kindred = _settles(message.reading.request, flow) or message.reading.intent == ticket.findings.intent
    return kindred or bool(message.reading.retracted) or message.says("wrong_order") or message.says("slip")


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


def _notes(situation: Situation, ticket: Ticket) -> Iterator[Hypothesis]:
    """It may only tell more about the matter: a new detail, or a statement that asks for nothing new."""
    message, view = situation.message, situation.view
    reading, details = message.reading, situation.details_for(ticket)
    if reading.question or len(reading.parts) > 1 or differing(ticket, details):
        return
    new = {name: value for name, value in details.items() if name not in (*ticket.findings.details, ITEMS, AMOUNT)}
    note, wanted = c.AddNote(ticket=ticket.id, details=new), message.wants is not None
    pictured = (view.dialogue.pictured == ticket.id or message.has_image) and ticket.awaited is not Awaited.FEEDBACK
    if pictured and reading.parts and not (wanted and reading.layer == "rules"):
        yield maybe(Weight.FAQ_PHRASING + 0.01, "words for the picture", note)
    if not ticket.undecided or view.question or (reading.sure and reading.intent in (Intent.COMPLAINT, Intent.ACCOUNT)):
        return
    if new.keys() - {EntityKind.PRODUCT} and not (wanted and reading.request != ticket.findings.request):
        yield maybe(Weight.CLEAR, "adds a detail", note)
    elif reading.parts and not wanted:
        unknown = message.match.decision is Decision.NONE and any(sign.isdigit() for sign in message.text)
        trouble = reading.fault or (not reading.request and not message.answerable and message.troubled)
        if unknown or trouble or reading.intent == ticket.findings.intent != Intent.CONSULT:
            yield maybe(Weight.FITS, "tells more", note)
