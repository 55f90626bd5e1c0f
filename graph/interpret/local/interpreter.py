"""Gathers the hypotheses about a message, best first."""

from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.interpret.local import answers, changes, choices, fresh, verdicts
from graph.interpret.local.evidence import Hypothesis, Situation
from graph.interpret.message import ParsedMessage
from graph.interpret.picks import by_goods
from graph.interpret.thread import Asked, in_context, without_background
from graph.reading import Mode
from kb.match import Decision

# Of equal weights, the earlier leads.
_PROPOSERS = (choices.propose, answers.propose, changes.propose, verdicts.propose, fresh.propose)


async def situation_of(
    message: ParsedMessage, view: View, comprehension: Comprehension, *, alone: bool = False
) -> Situation:
    """`alone` spares the FAQ the tries with earlier messages, each of which costs an embedding."""
    reading = message.reading
    may_ask = len(reading.parts) == 1 and not message.for_a_person and reading.layer != "rules" and not alone
    asked = await in_context(message, view, comprehension) if may_ask else Asked(message.text, message.match)
    questions: tuple[Asked, ...] = (asked,)
    if len(reading.parts) > 1:
        parts = [Asked(part.text, await comprehension.match(part.text)) for part in reading.parts]
        questions = tuple([await without_background(part, comprehension) for part in parts])
    orders = await view.orders() if _may_be_about_an_order(message, view) else ()
    titles = {order.id: " ".join((order.title, *(item.title for item in order.items))) for order in orders}
    named_order = None if reading.numbered or not titles else by_goods(message.text, titles)
    about_goods = bool(asked.match.subjects or named_order)
    if not about_goods and asked.match.decision is not Decision.NONE and not reading.question and message.troubled:
        about_goods = bool((await comprehension.match(asked.match.candidates[0].entry.question)).subjects)
    return Situation(message, view, asked, questions, orders, named_order, about_goods)


def _may_be_about_an_order(message: ParsedMessage, view: View) -> bool:
    """Otherwise the shop is not asked for them."""
    reading = message.reading
    if view.customer.id is None or message.match.exact or message.only_courtesy:
        return False
    if view.tickets or view.dialogue.looked_up or reading.bare or message.troubled or message.says("only"):
        return True
    in_general = reading.mode is Mode.ASK and not view.flow.only_asks(reading.request)
    return not in_general and any(part.request or part.fault or part.rivals for part in reading.parts)


def hypotheses(situation: Situation) -> list[Hypothesis]:
    view = situation.view
    # The commonest message of all has nothing to be weighed against.
    only_exact = situation.message.match.exact and not (view.tickets or view.offers)
    found = [
        hypothesis for propose in (_PROPOSERS[-1:] if only_exact else _PROPOSERS) for hypothesis in propose(situation)
    ]
    return sorted(found, key=lambda hypothesis: -hypothesis.weight)
