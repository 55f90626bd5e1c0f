"""The message may be a new matter, whatever is open: a request, a question, a bare number or small talk."""

from collections.abc import Iterable, Iterator

from graph.dialogue import commands as c
from graph.dialogue.view import View
from graph.engine.tables import ORDER, PROOF, TRACKING
from graph.interpret.classifier.cues import has_cue
from graph.interpret.classifier.features import names_danger
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.local.requests import weighed_request
from graph.interpret.message import orders_in
from graph.interpret.picks import by_goods, echoes
from graph.interpret.slots import details_in
from graph.interpret.thread import Asked
from graph.reading import CONFIRM_BELOW, PERSON_FOR, Act, EntityKind, Intent, Mode, Part, Urgency
from graph.shop import TRACKING_TOOL
from graph.state.ticket import Ticket
from kb.match import Decision

_MOST_RUNS = 5


def propose(situation: Situation) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    reading = message.reading
    yield from _about_the_last_order(situation)
    if reading.parts:
        yield maybe(weight(situation), "a new matter", *commands(situation))
    elif reading.entities and (name := _changed_by(situation)):
        yield maybe(Weight.IN_PASSING, "a change, by its details", request(name, situation))
    elif details := details_in(message.text, reading.entities, [ORDER], view.flow) if reading.entities else {}:
        yield maybe(Weight.IN_PASSING, "only details", _bare(details, situation))
    else:
        declines = reading.act is Act.NO and bool(view.offers or view.focus) and not message.says("disputes")
        yield maybe(Weight.IN_PASSING, "small talk", c.Chitchat(act=Act.CANCEL if declines else reading.act))


def weight(situation: Situation) -> float:
    """How strongly the message stands by itself."""
    message, decision = situation.message, situation.asked.match.decision
    reading = message.reading
    if message.for_a_person:
        # With no word for it, the examples' alarm does not outweigh a plain answer to what was asked.
        named = names_danger(message.normalised) or has_cue("person", message.normalised) or reading.layer == "rules"
        return Weight.URGENT if named or not reading.entities else Weight.CLEAR - 0.01
    if message.match.exact:
        return Weight.FAQ_PHRASING
    if reading.sure and reading.mode is Mode.DO and not situation.reports_back:
        return Weight.REQUEST + (reading.confidence - CONFIRM_BELOW) / 5 if message.wants else Weight.IMPLIED
    if reading.sure and reading.intent in (Intent.COMPLAINT, Intent.ACCOUNT):
        return Weight.GRIEVANCE
    if reading.question:
        return Weight.FAQ_QUESTION if decision is Decision.ANSWER else Weight.QUESTION
    return {Decision.ANSWER: Weight.FAQ_TOPIC, Decision.CHOICES: Weight.FAQ_GUESS}.get(decision, Weight.UNKNOWN)


def commands(situation: Situation) -> tuple[c.Command, ...]:
    """One for each part, and for each order that a request names."""
    found: list[c.Command] = []
    guessing = False
    for part, asked in zip(situation.message.reading.parts, situation.questions, strict=False):
        command = _command(part, asked, situation)
        unsure = isinstance(command, c.AskKnowledge) and asked.match.decision is not Decision.ANSWER
        # Only one set of choices can be on show, so of the parts that are unsure only the first gets any.
        found += [] if unsure and guessing else [command]
        # A mail gets no such choices.
        guessing |= unsure and not situation.view.customer.by_mail
        if isinstance(command, c.StartRequest | c.AskStatus) and ORDER in command.details:
            others = [order for order in orders_in(part.entities) if order not in command.details.values()]
            found += [command.but(details=command.details | {ORDER: order}) for order in others]
    return tuple(found[:_MOST_RUNS])


def request(name: str, situation: Situation, details: c.Details | None = None) -> c.StartRequest | c.AskStatus:
    """For a request that the context names."""
    flow = situation.view.flow
    details = _details(name, None, situation) if details is None else details
    kind = c.AskStatus if flow.only_asks(name) else c.StartRequest
    return kind(request=name, intent=flow.tables.requests[name].intent, details=details)


def repeated(ticket: Ticket, details: c.Details, view: View) -> c.StartRequest | c.AskStatus:
    """The ticket's request, for one more order."""
    name = ticket.findings.request or ""
    kind = c.AskStatus if view.flow.only_asks(name) else c.StartRequest
    return kind(request=name, intent=ticket.findings.intent, details=details, also=True, like=ticket.id)


def _command(part: Part, asked: Asked, situation: Situation) -> c.Command:
    message, flow, match = situation.message, situation.view.flow, asked.match
    reading, whole = message.reading, len(message.reading.parts) == 1
    name, mode, confidence = weighed_request(part, match, situation)
    fault = situation.tells_of_a_fault if whole else part.fault
    continues = whole and (situation.asked.continues or situation.reports_back)
    run = c.Run(
        intent=part.intent,
        confidence=confidence,
        urgency=reading.urgency,
        details=_details(name, part, situation) if name or fault or reading.entities else {},
        question=asked.question,
        plain=message.match.exact if whole else match.exact,
    )
    if part.intent in PERSON_FOR and confidence >= CONFIRM_BELOW:
        return c.RequestHandoff(**vars(run))
    if name and mode is Mode.DO and confidence >= CONFIRM_BELOW and not run.plain:
        urgency = Urgency.NORMAL if run.urgency is Urgency.LOW else run.urgency
        run = run.but(intent=flow.tables.requests[name].intent, urgency=urgency, question=part.text)
        if flow.only_asks(name):
            return c.AskStatus(
                **vars(run), request=name, also=reading.also, not_received=message.mentions("not_received")
            )
        return c.StartRequest(**vars(run), request=name, also=reading.also)
    return c.AskKnowledge(
        **vars(run),
        request=name,
        mode=mode,
        # A fault has its own choice of remedies, and a follow-up is about what came before.
        rivals=()
        if fault or continues or reading.follow_up
        else tuple(each for each in part.rivals if each != name and flow.request(each)),
        fault=fault,
        statement=not reading.question,
        continues=continues,
    )


def _details(name: str | None, part: Part | None, situation: Situation) -> c.Details:
    message, flow = situation.message, situation.view.flow
    wanted = flow.wanted(name) or [ORDER]
    wanted += [PROOF] if name and message.mentions("phones_end") else []
    # A detail given once in a message serves all its parts.
    details = details_in(message.text, message.entities if name else message.reading.entities, wanted, flow)
    named = situation.named_order
    if part and len(message.reading.parts) > 1:
        details |= details_in(part.text, part.entities, wanted, flow)
        named = by_goods(part.text, {order.id: order.title for order in situation.orders}) or named
    about_it = part is None or part.mode is not Mode.ASK
    details = {ORDER: named} | details if named and about_it and TRACKING not in details else details
    return situation.with_items(details, wanted, situation.view.dialogue.loose.get(ORDER))


def _changed_by(situation: Situation) -> str | None:
    """In "change it to X", what X is names the request. So does an address beside an order."""
    message, flow = situation.message, situation.view.flow
    if message.orders and message.reading.values(EntityKind.ADDRESS):
        return flow.needing(EntityKind.ADDRESS)
    changes = [name for name, row in flow.tables.requests.items() if row.repeatable]
    return _needing_a_detail(changes, situation) if message.mentions("redirects") else None


def _needing_a_detail(requests: Iterable[str], situation: Situation) -> str | None:
    """The first of them to which the message gives something that it needs, besides the order."""
    flow = situation.view.flow
    needs = {name: set(flow.needed(name)) - {ORDER, TRACKING} for name in requests}
    return next((name for name, needed in needs.items() if needed & _details(name, None, situation).keys()), None)


def _bare(details: c.Details, situation: Situation) -> c.Command:
    view, flow, dialogue = situation.view, situation.view.flow, situation.view.dialogue
    numbers = {name: details[name] for name in (ORDER, TRACKING) if name in details}
    known = any(numbers.items() & ticket.findings.details.items() for ticket in view.tickets.values() if ticket.opened)
    # After a look-up, another number asks for the same. A ticket's number asks after the ticket.
    name = (dialogue.looked_up if dialogue.answered == "" else None) or (flow.chasing if known else None)
    # Carriers have more formats than the finder knows. To a signed-in customer, what is no order of theirs may be one.
    unnamed = bool(situation.orders) and numbers.get(ORDER) in situation.message.reading.values(EntityKind.NUMBER)
    is_parcel = TRACKING in numbers or (unnamed and numbers[ORDER] not in [order.id for order in situation.orders])
    name = name or (flow.with_tool(TRACKING_TOOL) if is_parcel and view.has_shop else None)
    return request(name, situation) if numbers and name and flow.request(name) else c.SetDetail(details=details)


def _about_the_last_order(situation: Situation) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    reading, dialogue, flow = message.reading, view.dialogue, view.flow
    row = flow.request(dialogue.looked_up)
    looked_at = (order for order in situation.orders if order.id == dialogue.loose.get(ORDER))
    exists = row and any(getattr(order.notes, note, None) for order in looked_at for note in row.tells)
    chased = () if not row or view.question else row.chases[-1:] if exists else row.chases[:1]
    if name := _needing_a_detail(chased, situation):
        # After "has my invoice been issued?", a name or an email address is to correct it, or else to issue it.
        yield maybe(Weight.CLEAR, "a change to what was looked up", request(name, situation))
    if reading.request or view.question:
        return
    if (name := dialogue.looked_up) and flow.request(name) and (situation.named_order or message.orders):
        # After a look-up, "and the teapot?" asks the same of another order.
        asks_more = message.answerable or (reading.question and not reading.follow_up) or message.troubled
        if reading.parts and not asks_more:
            yield maybe(Weight.FITS, "the same for another order", request(name, situation))
    if ORDER in dialogue.loose and not any(ticket.undecided for ticket in view.tickets.values()):
        # With an order in mind and no request to drop, "cancel it" may be about the order.
        for name, row in flow.tables.requests.items():
            if row.offer and echoes(message, view.context().text(row.offer)):
                guess = c.AskKnowledge(
                    intent=row.intent, request=name, mode=Mode.UNCLEAR, confidence=CONFIRM_BELOW, question=message.text
                )
                yield maybe(Weight.FITS, "about the order in mind", guess)
                return
