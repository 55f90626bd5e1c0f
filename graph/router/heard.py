"""One message, understood as far as rules, examples and the model can take it."""

import re
from dataclasses import dataclass
from time import perf_counter

from graph import leanings
from graph.engine.context import Context
from graph.engine.definition import Flow
from graph.engine.scene import Scene
from graph.interpret.reader import reread
from graph.model.understand import understand
from graph.model.values import Question
from graph.reading import CONFIRM_BELOW, Act, EntityKind, Intent, Mode, Part, Reading
from graph.state.ticket import Ticket
from graph.values import Role
from kb.match import Decision, Match

_EARLIER_MESSAGES = 3
# A follow-up with no more than this beside a product's code has no question of its own.
_ELLIPSIS_LENGTH = {"zh": 6, "en": 20}
_STRENGTH = {Decision.NONE: 0, Decision.CHOICES: 1, Decision.ANSWER: 2}


@dataclass(frozen=True, slots=True)
class Heard:
    text: str
    image_ids: tuple[str, ...]
    reading: Reading
    # What to look up, which for a follow-up is more than the text, and what that finds.
    question: str
    match: Match

    @property
    def for_a_person(self) -> bool:
        return (
            self.reading.sure and self.reading.intent in (Intent.HIGH_RISK, Intent.HUMAN) and bool(self.reading.parts)
        )

    @property
    def answerable(self) -> bool:
        return self.match.decision is Decision.ANSWER

    @property
    def unplaced(self) -> bool:
        """Neither a request nor anything that the FAQ knows."""
        reading = self.reading
        return self.match.decision is Decision.NONE and reading.intent == Intent.CONSULT and not reading.request


async def hear(text: str, image_ids: tuple[str, ...], scene: Scene) -> Heard:
    began = perf_counter()
    reading = await scene.ports.comprehension.read(text)
    question, match = text, await scene.match(text)
    if reading.language and not reading.bare:
        scene.language = reading.language
    # Doubt about "thanks" or "yes" means that something else was said.
    doubted = not reading.sure and reading.act not in (None, Act.DONT_KNOW, Act.FAILED)
    # With no question open, "where is the order number?" is a question of its own.
    asks = reading.act is None or (reading.act is Act.DONT_KNOW and not scene.waiting)
    if not reading.parts and (doubted or (match.plain and asks)):
        reading = _as_one_part(reading.model_copy(update={"act": None}))
    in_hand = scene.in_hand
    # "Who pays the postage?" is about the return that is being made.
    beside = in_hand and reading.question and not reading.request and match.decision is not Decision.ANSWER
    if (reading.follow_up or beside) and not match.plain:
        question, match = await _with_history(reading, match, scene)
    if in_hand and switches(reading, in_hand, scene.flow):
        found = {"intent": in_hand.findings.intent, "confidence": 1.0, "mode": Mode.DO}
        reading = _as_one_part(reading.model_copy(update=found))
    heard = Heard(text, image_ids, reading, question, match)
    read = {"text": text, "question": question} if question != text else {"text": text}
    changed = reading.model_dump(mode="json", exclude_defaults=True, exclude={"text"})
    scene.trace("understand", "understand", reading.intent, began, read=read, changed=changed)
    scene.intent, scene.layer = reading.intent if reading.parts else scene.intent, reading.layer
    return heard


async def ask_the_model(heard: Heard, scene: Scene) -> Heard:
    """The third layer, for what is still unclear. A sure FAQ match never gets here."""
    reading = heard.reading
    if heard.answerable or len(reading.parts) != 1 or (reading.sure and not reading.follow_up):
        return heard
    if (model := scene.model) is None:
        return heard
    began, tables = perf_counter(), scene.flow.tables
    understood = await understand(
        model,
        tables.prompts.understand,
        Question(text=heard.text, language=scene.language, history=scene.turn.history, image_ids=heard.image_ids),
        intents=dict.fromkeys(map(str, Intent), "") | {name: row.description for name, row in tables.intents.items()},
        requests={name: row.description for name, row in tables.requests.items()},
    )
    changed = understood.model_dump(mode="json", exclude_defaults=True)
    scene.trace("understand", "model", understood.intent or "unclear", began, changed=changed, tokens=understood.tokens)
    if understood.failure:
        scene.flags.append("model_failed")
    if understood.intent and understood.confidence >= CONFIRM_BELOW and not reading.sure:
        reading = reread(reading, understood.intent, understood.confidence, understood.request)
        found = {"mode": Mode.DO if understood.request else None, "entities": reading.entities or understood.entities}
        reading = _as_one_part(reading.model_copy(update=found))
        scene.intent, scene.layer = reading.intent, reading.layer
    question, match = heard.question, heard.match
    if understood.question and understood.confidence >= CONFIRM_BELOW:
        rewritten = await scene.match(understood.question)
        # No guard sees a sure match, so a rewrite may only settle what the customer's own words point to.
        own = {candidate.entry.id for candidate in (match.candidates if reading.follow_up else match.choices)}
        if _STRENGTH[rewritten.decision] > _STRENGTH[match.decision] and rewritten.candidates[0].entry.id in own:
            question, match = understood.question, rewritten
    return Heard(heard.text, heard.image_ids, reading, question, match)


def switches(reading: Reading, in_hand: Ticket, flow: Flow) -> bool:
    """Whether it names another way to settle the matter in hand: "not a return, an exchange"."""
    row = flow.request(reading.request)
    if not row or len(reading.parts) != 1 or reading.request in (in_hand.findings.request, flow.chasing):
        return False
    return row.intent == in_hand.findings.intent == Intent.REFUND and leanings.prefers_another(reading.text)


async def _with_history(reading: Reading, alone: Match, scene: Scene) -> tuple[str, Match]:
    """The best way to complete a follow-up from earlier messages. A new topic is not dragged back to an old one."""
    text, products = reading.text, reading.values(EntityKind.PRODUCT)
    said = [said.text for said in scene.turn.history if said.role is Role.CUSTOMER] + scene.heard[:-1]
    earlier = [await scene.ports.comprehension.read(each) for each in said[: -_EARLIER_MESSAGES - 1 : -1] if each]
    topic = next((each for each in earlier if each.parts and not each.follow_up), None)
    named = next((codes[0] for each in earlier if (codes := each.values(EntityKind.PRODUCT))), None)
    if (in_hand := scene.in_hand) and not products and in_hand.findings.request:
        topic = await scene.ports.comprehension.read(Context(scene, scene.flow).text("{ticket.title}", in_hand))
    if topic is None:
        return text, alone
    rest = topic.text
    for code in topic.values(EntityKind.PRODUCT):
        rest = re.sub(re.escape(code), "", rest, flags=re.IGNORECASE)
    if products and len(text) <= len(products[0]) + _ELLIPSIS_LENGTH[scene.language]:
        # "And the X-2?" asks the last question of another product.
        swapped = f"{products[0]} {rest}"
        return max((swapped, await scene.match(swapped)), (text, alone), key=_strength)
    # What came before only settles which of the follow-up's own best candidates is meant.
    own = {candidate.entry.id for candidate in alone.choices}
    ways = [(text, alone)]
    for before in [named, rest] if named and not products else [rest]:
        match = await scene.match(joined := f"{before} {text}")
        if match.candidates and match.candidates[0].entry.id in own:
            ways.append((joined, match))
    return max(ways, key=_strength)


def _strength(way: tuple[str, Match]) -> int:
    return _STRENGTH[way[1].decision]


def _as_one_part(reading: Reading) -> Reading:
    part = Part(**{name: getattr(reading, name) for name in Part.model_fields})
    return reading.model_copy(update={"parts": (part,)})
