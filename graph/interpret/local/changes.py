"""The message may be about a request that has been made: to correct, add to, chase or take it back."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.engine.tables import AMOUNT, ITEMS, ORDER
from graph.interpret.local import corrections, fresh
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.phrases import PHRASES
from graph.interpret.slots import differing, reference_in
from graph.interpret.told import RETURN_TRACKING
from graph.reading import Act, EntityKind, Intent, Mode
from graph.state.ticket import Awaited, Ticket
from graph.values import TicketStatus
from kb.match import Decision

_ONLY_PRESSING = PHRASES.compile(r"<<how_long>>|<<pressing>>|<<around_pressing>>|\W")


def propose(situation: Situation) -> Iterator[Hypothesis]:
    if not situation.message.reading.parts and situation.message.only_courtesy:
        return
    yield from _withdrawals(situation)
    yield from _return_parcel(situation)
    yield from _chases(situation)
    if ticket := _meant(situation):
        yield from corrections.propose(situation, ticket)
        yield from _notes(situation, ticket)


def presses(normalised: str, *, in_focus: bool) -> bool:
    """Whether it only asks how long, or for haste. A mere "how long?" counts while a ticket is the subject."""
    asks = PHRASES["pressing"].search(normalised) or (in_focus and PHRASES["how_long"].search(normalised))
    return bool(asks) and not _ONLY_PRESSING.sub("", normalised)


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
    named = [ticket for ticket in situation.on_its_orders(undecided) if ticket.findings.request == reading.request]
    if named and (reading.entities or not view.in_hand) and reading.act is not Act.CORRECT:
        return named[-1]
    corrects = reading.act is Act.CORRECT or (message.says("wrong_order") and view.dialogue.answered is None)
    return view.in_hand or (undecided[-1] if corrects and undecided else None)


def _withdrawals(situation: Situation) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    reading, focus = message.reading, view.focus
    if reading.act is Act.CANCEL and not reading.parts and focus and focus.undecided:
        yield maybe(Weight.CLEAR, "never mind", c.Withdraw(tickets=(focus.id,)))
    if not message.says("takes_back") or message.says("asks_how") or message.match.exact or len(reading.parts) > 1:
        return
    if view.question and view.question.awaited is not Awaited.INFORMATION and not view.question.ticket.opened:
        if message.says("withdraws"):
            yield maybe(Weight.SPELT_OUT, "takes it back", c.Withdraw(tickets=(view.question.ticket.id,)))
        return
    live = situation.on_its_orders([ticket for ticket in view.opened if ticket.control.pause])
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


def _notes(situation: Situation, ticket: Ticket) -> Iterator[Hypothesis]:
    """It may only tell more about the matter: a new detail, or a statement that asks for nothing new."""
    message, view = situation.message, situation.view
    reading, details = message.reading, situation.details_for(ticket)
    if reading.question or len(reading.parts) > 1 or differing(ticket, details):
        return
    new = {name: value for name, value in details.items() if name not in (*ticket.findings.details, ITEMS, AMOUNT)}
    note, wanted = c.AddNote(ticket=ticket.id, details=new), message.wants is not None
    captions = view.dialogue.pictured == ticket.id or message.has_attachment
    pictured = captions and ticket.awaited is not Awaited.FEEDBACK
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
