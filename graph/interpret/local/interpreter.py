"""Gathers the hypotheses about a message, best first."""

from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.interpret.local import answers, changes, choices, fresh, verdicts
from graph.interpret.local.evidence import Hypothesis, Situation
from graph.interpret.message import Message
from graph.interpret.picks import by_goods
from graph.interpret.thread import Asked, in_context
from graph.reading import Mode
from kb.match import Match

# Of equal weights, the earlier leads.
_PROPOSERS = (choices.propose, answers.propose, changes.propose, verdicts.propose, fresh.propose)


async def situation_of(message: Message, view: View, comprehension: Comprehension) -> Situation:
    reading = message.reading
    may_ask = len(reading.parts) == 1 and not message.for_a_person and reading.layer != "rules"
    asked = await in_context(message, view, comprehension) if may_ask else Asked(message.text, message.match)
    matches: tuple[Match, ...] = (asked.match,)
    if len(reading.parts) > 1:
        matches = tuple([await comprehension.match(part.text) for part in reading.parts])
    about_an_order = reading.bare or any(part.request or part.fault or part.rivals for part in reading.parts)
    in_talk = bool(view.tickets or view.dialogue.looked_up or message.says("trouble") or message.says("only"))
    general = message.match.plain or (
        reading.mode is Mode.ASK and not in_talk and not view.flow.only_asks(reading.request)
    )
    orders = await view.orders() if (about_an_order or in_talk) and not general and not message.only_courtesy else ()
    titles = {order.id: " ".join((order.title, *(item.title for item in order.items))) for order in orders}
    return Situation(
        message, view, asked, matches, orders, None if reading.numbered else by_goods(message.text, titles)
    )


def hypotheses(situation: Situation) -> list[Hypothesis]:
    view = situation.view
    # The commonest message of all has nothing to be weighed against.
    is_plain = situation.message.match.plain and not (view.tickets or view.offers)
    found = [
        hypothesis for propose in (_PROPOSERS[-1:] if is_plain else _PROPOSERS) for hypothesis in propose(situation)
    ]
    return sorted(found, key=lambda hypothesis: -hypothesis.weight)
