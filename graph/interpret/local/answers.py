"""The message may answer the question that is open, or fail to."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.dialogue.view import OpenQuestion
from graph.engine.tables import ORDER, PROOF
from graph.interpret import picks
from graph.interpret.local import changes, free_text, fresh, literal
from graph.interpret.local.choices import chosen
from graph.interpret.local.corrections import CORRECTS
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.parts import clause_spans
from graph.interpret.phrases import PHRASES
from graph.interpret.slots import differing, revision_of
from graph.reading import Act, EntityKind, Mode, Request
from graph.state.ticket import Awaited
from kb.text import phrasing_key

# These neither answer a question nor fail to.
_IN_PASSING = (Act.GREETING, Act.THANKS, Act.ACKNOWLEDGE, Act.GOODBYE, Act.SMALL_TALK, Act.LINK)
_MORE_ORDERS = 3


def propose(situation: Situation) -> Iterator[Hypothesis]:
    question = situation.view.question
    if question is None:
        return
    if question.awaited is Awaited.INFORMATION:
        yield _for_the_reviewer(situation, question)
        return
    details = situation.details_for(question.ticket, question.asked)
    if question.pause.detail == PROOF:
        # The order's phone number must not replace one that was given for the request.
        details.pop("phone", None)
    if question.awaited is Awaited.CONFIRMATION:
        yield from _confirmations(situation, question)
    else:
        yield from _choices(situation, question)
        yield from literal.propose(situation, question, details)
        yield from free_text.propose(situation, question, details)
    yield from _details(situation, question, details)
    yield from _never_mind(situation, question, details)
    if not details.keys() & question.asked:
        yield from _non_answers(situation, question)


def _for_the_reviewer(situation: Situation, question: OpenQuestion) -> Hypothesis:
    """Whatever follows a reviewer's question is its answer. What else the message plainly asks is done too."""
    message, ticket = situation.message, question.ticket
    reading = message.reading
    other_order = reading.mode is Mode.DO and bool(set(message.orders) - {ticket.findings.details.get(ORDER)})
    asks = reading.question and (message.answerable or (reading.sure and reading.mode is Mode.DO))
    besides = fresh.commands(situation) if message.for_a_person or asks or other_order else ()
    besides = tuple(each for each in besides if other_order or getattr(each, "request", "") != ticket.findings.request)
    # "That was the wrong order" must not send it back to review on that order.
    corrections = (each.commands for each in changes.propose(situation) if each.name == CORRECTS)
    besides = next(corrections, besides)
    return maybe(Weight.REVIEWER, "answers the reviewer", c.AnswerReviewer(ticket=ticket.id), *besides)


def _confirmations(situation: Situation, question: OpenQuestion) -> Iterator[Hypothesis]:
    message, ticket = situation.message, question.ticket
    reading, row = message.reading, question.flow.request(ticket.findings.request)
    if not (question.just_asked and question.seen):
        return
    if row and picks.echoes(message, situation.view.context(ticket).text(row.offer or row.title)):
        # A bare "cancel" may mean the order or the request to cancel it.
        doubtful = reading.act is Act.CANCEL and PHRASES["mere_cancel"].fullmatch(phrasing_key(message.text))
        yield maybe(Weight.PICKED, "in its words", (c.CannotAnswer if doubtful else c.Confirm)(ticket=ticket.id))
    if picks.agrees(message):
        yield maybe(Weight.PICKED, "agreed", c.Confirm(ticket=ticket.id))
    elif _agrees_and_adds(situation, question):
        yield maybe(
            Weight.CLEAR + 0.02, "agreed, and said more", c.AddNote(ticket=ticket.id), c.Confirm(ticket=ticket.id)
        )
    if message.says("disputes") and not (reading.question or reading.request or reading.entities):
        # What is likeliest wrong is what was taken on trust, or else what was asked for last.
        held = [name for name in question.flow.needed(ticket.findings.request) if name in ticket.findings.details]
        wrong = ticket.findings.unchecked or tuple(held[-1:])
        yield maybe(Weight.CLEAR, "disputed", c.CorrectDetail(ticket=ticket.id, wrong=wrong))
    elif reading.act is Act.NO and not reading.parts and reading.layer == "rules":
        yield maybe(Weight.CLEAR, "declined", c.Decline(ticket=ticket.id))


def _agrees_and_adds(situation: Situation, question: OpenQuestion) -> bool:
    """A yes and then a reason, with no "but", no question, and nothing that changes a detail."""
    message, reading = situation.message, situation.message.reading
    first, *rest = (message.normalised[start:end] for start, end in clause_spans(message.normalised) or [(0, 0)])
    if (
        not (rest and message.short)
        or not picks.is_agreement(first)
        or reading.question
        or (reading.act is Act.CANCEL and reading.layer == "rules")
    ):
        return False
    changed = differing(question.ticket, situation.details_for(question.ticket))
    return not (changed or reading.entities or any(map(message.says, ("hesitates", "disputes", "takes_back"))))


def _choices(situation: Situation, question: OpenQuestion) -> Iterator[Hypothesis]:
    message, choices = situation.message, question.choices
    if not choices or message.reading.numbered:
        return
    alone = len(choices) == 1 or choices[0].text == situation.view.customer.context_order_id
    agreed = message.reading.act is Act.YES or (message.only_courtesy and picks.agrees(message))
    if alone and ORDER in question.asked and question.just_asked and agreed:
        yield maybe(Weight.PICKED, "agreed", chosen(0, question))
    if (index := picks.by_place(message.text, len(choices))) is not None:
        yield maybe(Weight.PICKED, "by place", chosen(index, question))
    named = [index for index, choice in enumerate(choices) if choice.text.lower() in message.text.lower()]
    if named and not message.reading.question:
        yield maybe(Weight.LIKELY, "named a choice", chosen(named[0], question))


def _details(situation: Situation, question: OpenQuestion, details: dict[str, str]) -> Iterator[Hypothesis]:
    message, ticket = situation.message, question.ticket
    reading, given = message.reading, details.keys() & question.asked
    if differing(ticket, details) or not (given or details.keys() - ticket.findings.details.keys()):
        return
    if given and ticket.input.notes:
        # The city may have come first, and been too little for an address.
        details = details | revision_of(ticket.with_details(details), ticket.input.notes[-1])
    elif not given and question.seen and details.keys() <= {EntityKind.PRODUCT}:
        return
    same = reading.request == ticket.findings.request
    by_goods = situation.named_order is not None and given == {ORDER}
    if reading.bare or not reading.parts or (same and reading.mode is not Mode.ASK):
        weight = Weight.ANSWERED
    elif (
        not given
        or (ORDER in given and _asks_for_another(situation))
        or (reading.question and (by_goods or (message.answerable and not reading.entities)))
    ):
        weight = Weight.FITS
    else:
        # A number may have come with a request of its own. Anything else that was asked for is the answer first.
        weight = Weight.LIKELY if ORDER in question.asked or reading.layer == "rules" else Weight.ANSWERED
    remark = bool(reading.parts) and message.text not in details.values()
    more = [
        fresh.repeated(ticket, ticket.findings.details | details | {ORDER: order}, situation.view)
        for order in (message.orders[1 : 1 + _MORE_ORDERS] if ORDER in given else ())
    ]
    answer = c.SetDetail(ticket=ticket.id, details=details, remark=remark)
    yield maybe(weight, "gives a detail", answer, *more, *_other_matters(situation, question))


def _asks_for_another(situation: Situation) -> bool:
    """A late parcel may be only the reason for the request that is being made, so asking after one does not count."""
    reading = situation.message.reading
    wanted = situation.message.wants and len(reading.parts) == 1
    return bool(wanted) and reading.request not in (
        Request.TRACK,
        Request.HURRY,
        situation.view.questions[0].ticket.findings.request,
    )


def _other_matters(situation: Situation, question: OpenQuestion) -> list[c.Command]:
    """The rest of an answer tells of the same matter, though it may sound like another, unless it stands apart."""
    reading, own = situation.message.reading, question.ticket.findings.request
    if len(reading.parts) == 1 and not (reading.question and situation.asked.match.choices and reading.mode != Mode.DO):
        return []
    others = fresh.commands(situation)
    if len(reading.parts) == 1:
        return list(others) if situation.message.answerable else []
    return [each for each in others if isinstance(each, c.AskKnowledge) or getattr(each, "request", None) != own]


def _never_mind(situation: Situation, question: OpenQuestion, details: dict[str, str]) -> Iterator[Hypothesis]:
    reading, ticket = situation.message.reading, question.ticket
    wants_it_still = reading.sure and reading.request == ticket.findings.request and reading.mode is Mode.DO
    if reading.act is Act.CANCEL and not wants_it_still and not details.keys() & question.asked:
        yield maybe(Weight.SPELT_OUT, "never mind", c.Withdraw(tickets=(ticket.id,)), *fresh.commands(situation))


def _non_answers(situation: Situation, question: OpenQuestion) -> Iterator[Hypothesis]:
    message, view, ticket = situation.message, situation.view, question.ticket
    reading, request = message.reading, ticket.findings.request
    failed = c.CannotAnswer(ticket=ticket.id, remark=bool(reading.parts))
    if not reading.parts and reading.act in _IN_PASSING:
        return
    again = reading.request == request and reading.mode is not Mode.ASK and not reading.also
    again = again and len(reading.parts) == 1 and not (reading.question and reading.follow_up)
    if not question.seen:
        weight = Weight.CLEAR if again else Weight.FITS if reading.fault else Weight.BY_DEFAULT
        yield maybe(weight, "goes on", c.AddNote(ticket=ticket.id))
        return
    gives_a_reason = question.awaited is Awaited.CONFIRMATION and not message.wants and not message.answerable
    if not reading.question and (reading.fault or (gives_a_reason and (reading.parts or reading.layer != "rules"))):
        yield maybe(Weight.FITS, "tells more", c.AddNote(ticket=ticket.id))
    labels = (question.flow.label(name, view.context().language).lower() for name in question.asked)
    names_it = not reading.entities and any(label in message.normalised for label in labels)
    impatient = not view.opened and not reading.question and changes.presses(message.short, in_focus=False)
    if question.just_asked and (impatient or PHRASES["about_the_question"].fullmatch(message.short)):
        yield maybe(Weight.SPELT_OUT, "talks about the question", failed)
    elif again or reading.act is Act.DONT_KNOW or (names_it and (question.just_asked or reading.mode is not Mode.DO)):
        yield maybe(Weight.CLEAR, "cannot answer", failed)
    elif not reading.parts and (reading.bare or reading.act in (Act.FAILED, Act.NO, Act.YES)):
        yield maybe(Weight.FAQ_TOPIC, "cannot answer", failed)
    elif question.just_asked:
        yield maybe(Weight.BY_DEFAULT, "cannot answer", failed)
