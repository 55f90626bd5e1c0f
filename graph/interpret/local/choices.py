"""The message may pick one of the choices on show."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.dialogue.view import OpenQuestion
from graph.engine.tables import ORDER, TRACKING
from graph.interpret import picks
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.interpret.slots import details_in
from graph.reading import Act, Intent
from graph.state.dialogue import Meaning, Offer
from graph.state.ticket import Awaited


def propose(situation: Situation) -> Iterator[Hypothesis]:
    message, view = situation.message, situation.view
    if (index := picks.by_text(message.text, [offer.text for offer in view.offers])) is not None:
        yield maybe(Weight.TAPPED, "tapped", c.Pick(choice=view.offers[index].text, fault=situation.tells_of_a_fault))
    for question in (*view.questions, *view.follow_ups):
        if (index := picks.by_text(message.text, [choice.text for choice in question.choices])) is not None:
            yield maybe(Weight.TAPPED, "tapped", chosen(index, question))
    # "No, it's not solved" is not a no to whatever else was offered.
    if view.offers and not (view.follow_ups and message.reading.solved is False):
        yield from (_offer_meant if view.dialogue.offers_asked else _aside_taken_up)(situation)
        yield from _by_a_detail(situation)


def _by_a_detail(situation: Situation) -> Iterator[Hypothesis]:
    """After the offer to book an installation, a time takes it up."""
    message, flow = situation.message, situation.view.flow
    if not message.reading.entities or message.reading.question or situation.view.question:
        return
    for offer in situation.view.offers:
        request = offer.findings.request if offer.findings and offer.meaning is Meaning.START else None
        details = details_in(message.text, message.reading.entities, flow.wanted(request), flow)
        if details.keys() & set(flow.needed(request)) - {ORDER, TRACKING} and message.wants in (None, request):
            yield maybe(Weight.CLEAR, "gives what the offer needs", c.Pick(choice=offer.text, details=details))
            return


def chosen(index: int, question: OpenQuestion) -> c.Command:
    ticket = question.ticket.id
    if question.awaited is Awaited.FEEDBACK:
        return c.GiveFeedback(ticket=ticket, solved=index == 0)
    if question.asked:
        return c.SetDetail(ticket=ticket, details={question.asked[0]: question.choices[index].text})
    return c.Decline(ticket=ticket) if index else c.Confirm(ticket=ticket)


def _offer_meant(situation: Situation) -> Iterator[Hypothesis]:
    """The offer that "the second", "yes" or "no" picks."""
    message, offers = situation.message, situation.view.offers
    reading, first, last = message.reading, offers[0], offers[-1]
    if (index := picks.by_place(message.text, len(offers))) is not None:
        yield _pick(offers[index], "by place")
    # Among guesses a yes is to the first. Among remedies it chooses none.
    leads = reading.act is Act.YES and last.meaning is Meaning.NONE_OF_THESE
    if picks.agrees(message) and (len(offers) <= 2 or leads):
        yield _pick(first, "agreed")
    echoed = [offer for offer in offers if picks.echoes(message, offer.text)]
    # An FAQ's question may share the word, but "do it" is said to a request.
    if len(echoed := [offer for offer in echoed if offer.findings and offer.findings.request] or echoed) == 1:
        yield maybe(Weight.PICKED, "in its words", c.Pick(choice=echoed[0].text, fault=situation.tells_of_a_fault))
    requests = [offer for offer in offers if offer.findings and offer.findings.request]
    if reading.bare and message.orders and requests == [first]:
        yield maybe(
            Weight.PICKED, "agreed with an order", c.Pick(choice=first.text, details={ORDER: message.orders[0]})
        )
    if not reading.parts and not reading.entities:
        if first.meaning is Meaning.WITHDRAW and reading.act is Act.CANCEL and len(offers) == 2:
            yield _pick(first, "agreed")
        if reading.act in (Act.NO, Act.FAILED) and last.meaning is not Meaning.START:
            yield _pick(last, "declined")


def _aside_taken_up(situation: Situation) -> Iterator[Hypothesis]:
    """The request offered under an answer. "OK" only acknowledges the answer, so it takes more than that."""
    message, view = situation.message, situation.view
    # A person is offered under many replies, and a yes does not ask for one.
    open_to = [offer for offer in view.offers if offer.findings and offer.findings.intent != Intent.HUMAN]
    if not (picks.agrees(message) and message.says("wishes")):
        open_to = [offer for offer in open_to if picks.echoes(message, offer.text)]
    if len(open_to) == 1 and not view.question:
        yield _pick(open_to[0], "took up the offer")


def _pick(offer: Offer, name: str) -> Hypothesis:
    return maybe(Weight.PICKED, name, c.Pick(choice=offer.text))
