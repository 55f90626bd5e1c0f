"""A message is searched only for its likeliest request's details. Picking another guess searches it again."""

from graph.dialogue import commands as c
from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.engine.tables import ORDER, TRACKING
from graph.interpret.message import read_message
from graph.interpret.slots import details_in
from graph.state.dialogue import Meaning


async def with_earlier_details(command: c.Command, view: View, comprehension: Comprehension) -> c.Command:
    """A pick among guesses, with what the message that led to them gives its request."""
    if not isinstance(command, c.Pick) or view.offers[-1].meaning is not Meaning.NONE_OF_THESE:
        return command
    offer, flow = next(offer for offer in view.offers if offer.text == command.choice), view.flow
    if not (offer.findings and offer.findings.request and offer.words):
        return command
    first = await read_message(offer.words, False, comprehension, at_question=False, skim=True)
    wanted = flow.wanted(offer.findings.request)
    # The order was looked for whatever the request.
    blank = set(wanted) - {ORDER, TRACKING, *offer.findings.details}
    found = details_in(first.text, first.entities, wanted, flow)
    given = {name: value for name, value in found.items() if name in blank and flow.tables.details[name].admits(value)}
    return command.but(details=given | command.details)
