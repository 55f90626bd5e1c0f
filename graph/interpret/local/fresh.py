"""The message may be a new matter, whatever is open: a request, a question, a bare number or small talk."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.dialogue.view import View
from graph.engine.tables import ORDER, PROOF, TRACKING, Rules
from graph.interpret.classifier.cues import has_cue
from graph.interpret.classifier.features import names_danger
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.message import orders_in
from graph.interpret.phrases import PHRASES
from graph.interpret.picks import by_goods, echoes
from graph.interpret.slots import details_in
from graph.lang.languages import traits
from graph.reading import CONFIRM_BELOW, Act, EntityKind, Intent, Mode, Part, Urgency
from graph.shop import TRACKING_TOOL
from graph.state.ticket import Ticket
from kb.match import Decision, Match

PERSON_FOR = (Intent.HIGH_RISK, Intent.HUMAN, Intent.COMPLAINT)

_MOST_RUNS = 5
_OUTWEIGHS_THE_FAQ = 0.75
_A_GUESS = 0.5
_BUILT_IN = frozenset(Intent)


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
        named = names_danger(message.plain) or has_cue("person", message.plain) or reading.layer == "rules"
        return Weight.URGENT if named or not reading.entities else Weight.CLEAR - 0.01
    if message.match.plain:
        return Weight.FAQ_PHRASING
    if reading.sure and reading.mode is Mode.DO:
        return Weight.REQUEST + (reading.confidence - CONFIRM_BELOW) / 5
    if reading.sure and reading.intent in (Intent.COMPLAINT, Intent.ACCOUNT):
        return Weight.GRIEVANCE
    if reading.question:
        return Weight.FAQ_QUESTION if decision is Decision.ANSWER else Weight.QUESTION
    return {Decision.ANSWER: Weight.FAQ_TOPIC, Decision.CHOICES: Weight.FAQ_GUESS}.get(decision, Weight.UNKNOWN)


def commands(situation: Situation) -> tuple[c.Command, ...]:
    """One for each part, and for each order that a request names."""
    found: list[c.Command] = []
    guessing = False
    for part, match in zip(situation.message.reading.parts, situation.matches, strict=False):
        command = _command(part, match, situation)
        unsure = isinstance(command, c.AskKnowledge) and match.decision is not Decision.ANSWER
        # Only one set of choices can be on show, so of the parts that are unsure only the first gets any.
        found += [] if unsure and guessing else [command]
        guessing |= unsure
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


def request_of(part: Part, flow: Rules) -> tuple[str | None, Mode | None]:
    """The flow's request that a part is about. A shop's own intent may stand for one, and so may a missing one's."""
    if part.intent in PERSON_FOR:
        return None, None
    if part.request in flow.tables.requests:
        return part.request, part.mode
    row = flow.tables.intents.get(part.intent)
    stands_for = row.request if row and (part.request or part.intent not in _BUILT_IN) else None
    return (stands_for, part.mode or Mode.DO) if stands_for else (None, None)


def _command(part: Part, match: Match, situation: Situation) -> c.Command:
    message, flow = situation.message, situation.view.flow
    reading, whole = message.reading, len(message.reading.parts) == 1
    name, mode, confidence = _weighed(part, match, situation)
    run = c.Run(
        intent=part.intent,
        confidence=confidence,
        urgency=reading.urgency,
        details=_details(name, part, situation) if name or part.fault or reading.entities else {},
        question=situation.asked.question if whole else part.text,
        plain=message.match.plain if whole else match.plain,
    )
    if part.intent in PERSON_FOR and confidence >= CONFIRM_BELOW:
        return c.Handoff(**dict(run))
    if name and mode is Mode.DO and confidence >= CONFIRM_BELOW and not run.plain:
        urgency = Urgency.NORMAL if run.urgency is Urgency.LOW else run.urgency
        run = run.but(intent=flow.tables.requests[name].intent, urgency=urgency, question=part.text)
        if flow.only_asks(name):
            return c.AskStatus(
                **dict(run), request=name, also=reading.also, not_received=message.mentions("not_received")
            )
        return c.StartRequest(**dict(run), request=name, also=reading.also)
    return c.AskKnowledge(
        **dict(run),
        request=name,
        mode=mode,
        rivals=tuple(rival for rival in _rivals(part, flow) if rival != name),
        fault=part.fault and not message.only_names_goods,
        statement=not reading.question,
        continues=whole and situation.asked.continues,
    )


def _rivals(part: Part, flow: Rules) -> list[str]:
    """A fault has its own choice of remedies, after the FAQ."""
    return [] if part.fault else [name for name in part.rivals if name in flow.tables.requests]


def _weighed(part: Part, match: Match, situation: Situation) -> tuple[str | None, Mode | None, float]:
    """The examples' reading of a part, with the FAQ, the customer's orders and the open ticket as further evidence."""
    message, view, flow = situation.message, situation.view, situation.view.flow
    reading, (name, mode), confidence = message.reading, request_of(part, flow), part.confidence
    answerable, row = match.decision is Decision.ANSWER, flow.request(name)
    if tracking := _about_their_parcel(part, name, situation):
        return tracking, Mode.DO, max(confidence, CONFIRM_BELOW)
    if not (reading.sure and mode is Mode.DO) and not reading.question and (partly := _for_a_part(situation)):
        return partly, Mode.DO, max(confidence, CONFIRM_BELOW)
    if row is None or _goes_on_about_the_answer(match, situation):
        return None, None, confidence
    topic_length = traits()[reading.language or view.customer.locale].topic_length
    told = not reading.question and len(part.text) > topic_length
    general = reading.question and not reading.numbered and not message.mentions("own")
    if mode is Mode.UNCLEAR and (told or match.decision is Decision.NONE):
        # There is no explanation to offer, or none was asked for.
        mode = Mode.DO
    elif mode is Mode.UNCLEAR and reading.question and answerable:
        # The answer comes with the offer to do it.
        mode = Mode.ASK
    elif general and answerable and (confidence < _OUTWEIGHS_THE_FAQ or not flow.only_asks(name)):
        # A question that the FAQ answers, and that names neither the customer nor an order, asks for no change to one.
        mode = Mode.ASK
    elif general and (_asks_before_buying(name, match, situation) or _is_about_the_ticket(name, situation)):
        mode = Mode.ASK
    if name == flow.chasing and match.decision is Decision.NONE and view.focus:
        # A doubtful "any news?" is plain enough while a ticket is being talked about.
        confidence = max(confidence, CONFIRM_BELOW)
    return name, mode, confidence


def _for_a_part(situation: Situation) -> str | None:
    """In "only return the X", X may be any goods at all, and draws the examples' attention away."""
    names = (name for name in situation.view.flow.tables.requests if f"part_{name}" in PHRASES.names)
    return next((name for name in names if situation.message.says(f"part_{name}")), None)


def _goes_on_about_the_answer(match: Match, situation: Situation) -> bool:
    """ "I've changed it and the light is still red" tells how the fix went, and asks for no exchange."""
    message = situation.message
    if not situation.view.dialogue.answered or message.reading.layer == "rules" or has_cue("want", message.plain):
        return False
    return message.says("stuck") and situation.asked.continues and match.decision is not Decision.NONE


def _asks_before_buying(name: str | None, match: Match, situation: Situation) -> bool:
    """With no order to go by, "when do you ship?" asks what the shop usually does."""
    plain, flow = situation.message.plain, situation.view.flow
    if name != flow.with_tool(TRACKING_TOOL) or match.decision is Decision.NONE:
        return False
    if has_cue("still", plain) or has_cue("bought", plain):
        return False
    return has_cue("shopping", plain) or (
        has_cue("when", plain) and not situation.orders and situation.message.answerable
    )


def _is_about_the_ticket(name: str | None, situation: Situation) -> bool:
    """ "Where do I send it, then?" asks about the return that is being made, and not for something else."""
    view, ticket = situation.view, situation.view.in_hand
    if ticket is None or situation.message.reading.also or name == view.flow.chasing:
        return False
    if view.flow.only_asks(ticket.findings.request):
        return False
    return situation.asked.continues or (situation.message.reading.follow_up and name == ticket.findings.request)


def _about_their_parcel(part: Part, name: str | None, situation: Situation) -> str | None:
    """With a parcel on its way, "when will it come?" is about that parcel."""
    message, flow = situation.message, situation.view.flow
    tracking = flow.with_tool(TRACKING_TOOL)
    row = flow.request(tracking)
    if not row or not any(order.state in row.likely for order in situation.orders) or part.intent in PERSON_FOR:
        return None
    in_general = any(has_cue(cue, message.plain) for cue in ("policy", "shopping", "suppose", "how", "carrier"))
    times_it = has_cue("when", message.plain) or part.mode is not Mode.ASK
    likely = name == tracking or (name is None and part.rivals[:1] == (tracking,) and has_cue("when", message.plain))
    return (
        tracking
        if likely and times_it and not in_general and (part.confidence >= _A_GUESS or part.mode is not Mode.DO)
        else None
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
    about_it = part is None or part.fault or part.mode is not Mode.ASK
    return {ORDER: named} | details if named and about_it and TRACKING not in details else details


def _changed_by(situation: Situation) -> str | None:
    """In "change it to X", what X is names the request. So does an address beside an order."""
    message, flow = situation.message, situation.view.flow
    if message.orders and message.reading.values(EntityKind.ADDRESS):
        return flow.needing(EntityKind.ADDRESS)
    changes = [name for name, row in flow.tables.requests.items() if row.repeatable and message.mentions("redirects")]
    for name in changes:
        needed = set(flow.needed(name)) - {ORDER, TRACKING}
        if needed & _details(name, None, situation).keys():
            return name
    return None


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
    if reading.request or view.question:
        return
    if (name := dialogue.looked_up) and flow.request(name) and (situation.named_order or message.orders):
        # After a look-up, "and the teapot?" asks the same of another order.
        asks_more = message.answerable or (reading.question and not reading.follow_up) or message.mentions("trouble")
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
