"""From a message and what is open to valid commands: the model's if there is one and it holds up, else our own."""

from typing import NamedTuple

from pydantic import JsonValue

from graph.dialogue import commands as c
from graph.dialogue.runs import findings_of
from graph.dialogue.validate import StatedValues, validate
from graph.dialogue.view import View
from graph.engine.ports import Comprehension
from graph.engine.tables import ITEMS
from graph.interpret.guesses import with_earlier_details
from graph.interpret.items import items_in
from graph.interpret.local.evidence import Hypothesis, Situation, Weight
from graph.interpret.local.interpreter import hypotheses, situation_of
from graph.interpret.model import Unsure, ask_model
from graph.interpret.shopping.propose import read_with_goods
from graph.interpret.slots import revision_of
from graph.interpret.told import RETURN_TRACKING
from graph.model.port import ModelFailed, ModelFailure, ModelTurn
from graph.model.values import Question
from graph.reading import Entity, EntityKind, Layer, Reading, Urgency
from graph.state.inputs import CustomerMessage
from graph.state.ticket import Awaited
from graph.values import Language
from kb.match import Decision

_WEIGHED_SHOWN = 3


class Interpretation(NamedTuple):
    commands: tuple[c.Command, ...]
    reading: Reading
    layer: Layer
    # None when the message does not tell.
    language: Language | None = None
    refused: tuple[str, ...] = ()
    # The local interpreter's best hypotheses.
    weighed: tuple[Hypothesis, ...] = ()
    failure: ModelFailure | None = None

    def summary(self) -> Reading:
        """The reading, with the model's word in place of the examples' where it had the say."""
        run = next((each for each in self.commands if isinstance(each, c.Run)), None)
        if run is None or self.layer != "model":
            return self.reading
        found = findings_of(run)
        said = {name: getattr(found, name) for name in ("intent", "confidence", "request", "mode", "urgency")}
        return self.reading.model_copy(update=said | {"layer": self.layer})

    def traced(self) -> dict[str, JsonValue]:
        commands: list[JsonValue] = [
            {"command": each.command, **each.model_dump(mode="json", exclude_defaults=True)} for each in self.commands
        ]
        weighed: list[JsonValue] = [{"as": each.name, "weight": round(each.weight, 2)} for each in self.weighed]
        more: dict[str, JsonValue] = {"refused": list(self.refused), "weighed": weighed, "failure": self.failure}
        return {"commands": commands, **{name: value for name, value in more.items() if value}}


async def interpret(
    sent: CustomerMessage, view: View, comprehension: Comprehension, model: ModelTurn | None
) -> Interpretation:
    typed, has_attachment = sent.text.strip(), bool(sent.image_ids or sent.files)
    message, goods = await read_with_goods(typed, has_attachment, view, comprehension)
    reading = message.reading
    found = Interpretation((), reading, reading.layer, None if reading.bare else reading.language)
    if sent.request in view.flow.tables.requests:
        return found._replace(commands=(_given(sent, reading, view),))
    if has_attachment and not typed:
        return found._replace(commands=(_attachment_alone(view),))
    situation = await situation_of(message, view, comprehension, alone=goods.stands_alone(message))
    ranked, evidence = goods.among(hypotheses(situation)), _evidence(situation)
    # A choice keeps the language that it was offered in.
    language = None if ranked[0].weight == Weight.TAPPED else found.language
    found = found._replace(language=language, weighed=tuple(ranked[:_WEIGHED_SHOWN]))
    if model and not _is_settled(ranked[0], situation):
        language = language or view.context().language
        question = Question(text=message.text, language=language, history=view.history, image_ids=sent.image_ids)
        found = await _by_the_model(model, question, situation, evidence, comprehension, found)
    for hypothesis in ranked if not found.commands else ():
        checked = await validate(hypothesis.commands, evidence, view)
        found = found._replace(commands=checked.commands, refused=found.refused + checked.refused)
        if checked.commands:
            break
    commands = [await with_earlier_details(command, view, comprehension) for command in found.commands]
    return found._replace(commands=tuple(commands) or (c.Chitchat(),))


def _is_settled(best: Hypothesis, situation: Situation) -> bool:
    """A pick, a danger, a sure match, mere courtesy or the bare detail that was asked for needs no model."""
    message, first = situation.message, best.commands[0]
    if best.weight >= Weight.PICKED or message.only_courtesy or isinstance(first, c.GiveRating):
        return True
    if isinstance(first, c.AskProducts | c.Bargain):
        return best.weight > Weight.CLEAR
    if isinstance(first, c.SetDetail):
        return message.reading.bare and first.ticket is not None
    sure = situation.asked.match.decision is Decision.ANSWER
    return sure and len(best.commands) == 1 and isinstance(first, c.AskKnowledge)


async def _by_the_model(
    model: ModelTurn,
    question: Question,
    situation: Situation,
    evidence: StatedValues,
    comprehension: Comprehension,
    found: Interpretation,
) -> Interpretation:
    view, is_open = situation.view, all(isinstance(each, c.AskKnowledge) for each in found.weighed[0].commands)
    try:
        commands, unread = await ask_model(model, question, situation, comprehension, is_open=is_open)
    except ModelFailed as error:
        return found._replace(failure=error.failure)
    except Unsure:
        return found._replace(refused=("the model was unsure",))
    checked = await validate(commands, evidence, view)
    found = found._replace(commands=checked.commands, refused=(*unread, *checked.refused))
    return found._replace(layer="model") if checked.commands else found._replace(failure=ModelFailure.UNREADABLE)


def _evidence(situation: Situation) -> StatedValues:
    """Besides what the finder found, the values that the message's words make with the orders and the tickets."""
    message, view = situation.message, situation.view
    if message.match.exact and not (message.reading.entities or view.tickets):
        return StatedValues(message.text)
    entities = list(message.entities)
    entities += [
        Entity(kind=ITEMS, value=items) for order in situation.orders if (items := items_in(message.text, order))
    ]
    entities += [
        Entity(kind=RETURN_TRACKING, value=value)
        for value in message.reading.values(EntityKind.TRACKING, EntityKind.NUMBER)
        if view.opened
    ]
    if view.question and message.typed != message.text:
        entities.append(Entity(kind="typed", value=message.typed))
    for ticket in view.tickets.values():
        # A piece of an address may come after the rest of it, or before.
        wholes = (*message.reading.values(EntityKind.ADDRESS), message.text) if ticket.input.notes else ()
        revisions = [revision_of(ticket.with_details({"address": whole}), ticket.input.notes[-1]) for whole in wholes]
        revisions.append(revision_of(ticket, message.text))
        entities += [Entity(kind=kind, value=value) for each in revisions for kind, value in each.items()]
    return StatedValues(message.text, tuple(entities))


def _given(sent: CustomerMessage, reading: Reading, view: View) -> c.Command:
    """Another system has said what is wanted. The words give only the language and the urgency."""
    request = sent.request or ""
    # Words that are only a note read as a question, and a request is never that low.
    urgency = Urgency.NORMAL if reading.urgency is Urgency.LOW else reading.urgency
    intent = view.flow.tables.requests[request].intent
    return c.StartRequest(request=request, intent=intent, urgency=urgency, also=True, details=sent.details)


def _attachment_alone(view: View) -> c.Command:
    if (question := view.question) and question.awaited is Awaited.INFORMATION:
        return c.AnswerReviewer(ticket=question.ticket.id)
    ticket = question.ticket if question else view.focus
    return c.AddNote(ticket=ticket.id if ticket and ticket.control.pause else None)
