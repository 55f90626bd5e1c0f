"""Replies that are taken for what they are and not for what they mean: a number, or words to engrave or print."""

from collections.abc import Iterator

from graph.dialogue import commands as c
from graph.dialogue.view import OpenQuestion
from graph.engine.tables import ORDER
from graph.interpret import picks
from graph.interpret.local.evidence import Hypothesis, Situation, Weight, maybe
from graph.model.numerals import lone_number
from graph.reading import Act, Intent

_FEW_SIGNS = 12
_MERE_REPLIES = (Act.ACKNOWLEDGE, Act.YES, Act.NO)


def propose(situation: Situation, question: OpenQuestion, details: dict[str, str]) -> Iterator[Hypothesis]:
    message, ticket, name = situation.message, question.ticket, next(iter(question.asked), "")
    reading, row = message.reading, question.flow.tables.details.get(name)
    if not (row and question.seen and (question.just_asked or reading.bare)) or name in details:
        return
    if reading.act in (Act.CANCEL, Act.DONT_KNOW) or (reading.question and reading.parts):
        return
    for_another = message.wants not in (None, ticket.findings.request)
    weight = Weight.FITS if for_another else Weight.ANSWERED + 0.01 if row.number else Weight.CLEAR + 0.02
    if row.number and reading.intent == Intent.HUMAN and reading.layer != "rules":
        # To the examples, "2 people" looks like the wish for a person.
        weight = Weight.URGENT + 0.001 if len(message.text) <= _FEW_SIGNS else weight
    if row.number and not message.orders and (number := lone_number(message.text)):
        # Whatever else the finder made of these digits is wrong.
        others = {key: value for key, value in details.items() if number not in value}
        given = c.SetDetail(ticket=ticket.id, details=others | {name: number})
        yield maybe(weight, "a number", given)
    # A mail has a greeting and a signature around its answer.
    is_more = ORDER in details or situation.view.customer.by_mail
    is_less = picks.agrees(message) or (
        reading.act in _MERE_REPLIES and reading.layer == "rules" and not message.only_courtesy
    )
    if row.verbatim and not is_more and not is_less:
        given = c.SetDetail(ticket=ticket.id, details={name: message.typed}, unchecked=(name,) * row.show_back)
        yield maybe(weight, "word for word", given)
