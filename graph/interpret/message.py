"""One message, with all that can be known of it before the conversation is weighed in."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

from graph.engine.ports import Comprehension
from graph.interpret.courtesy import core_of
from graph.interpret.parts import names
from graph.interpret.phrases import PHRASES
from graph.interpret.told import told_in
from graph.reading import Act, Entity, EntityKind, Intent, Mode, Part, Reading
from kb.match import Decision, Match
from kb.text import normalise, squeeze

# A reply that leans on what came before is no longer than this, so looking for one costs little.
_SHORT = 80
_SHORTEST_ORDER = 6


@dataclass(frozen=True)
class ParsedMessage:
    # Without its courtesies, emoji and links, unless that is all it has.
    text: str
    normalised: str
    only_courtesy: bool
    has_attachment: bool
    reading: Reading
    match: Match
    typed: str

    @property
    def short(self) -> str:
        """Empty for a message that is too long to be a mere reply."""
        return self.normalised if len(self.text) <= _SHORT else ""

    def says(self, phrase: str) -> bool:
        return _holds(phrase, self.short)

    def mentions(self, phrase: str) -> bool:
        """As `says`, for a message of any length."""
        return _holds(phrase, self.normalised[: 4 * _SHORT])

    @cached_property
    def entities(self) -> tuple[Entity, ...]:
        return (*self.reading.entities, *_told(self.text, self.reading.entities))

    @cached_property
    def wants(self) -> str | None:
        """The request that it asks for in so many words. One that is only implied yields to the context."""
        reading = self.reading
        named = reading.layer == "rules" or len(reading.parts) > 1 or names(reading.request, self.normalised)
        return reading.request if reading.sure and reading.mode is Mode.DO and named else None

    @property
    def thanks(self) -> bool:
        """Whether a thank-you was among its courtesies."""
        courteous = self.only_courtesy or self.text != self.typed
        return courteous and _holds("act_thanks", normalise(self.typed[: 4 * _SHORT]))

    @property
    def troubled(self) -> bool:
        return any(entity.kind == "trouble" for entity in self.entities)

    @property
    def orders(self) -> list[str]:
        return orders_in(self.reading.entities)

    @property
    def only_names_goods(self) -> bool:
        return squeeze(self.normalised) in squeeze(normalise("".join(self.match.subjects)))

    @property
    def answerable(self) -> bool:
        return self.match.decision is Decision.ANSWER

    @property
    def unplaced(self) -> bool:
        """Neither a request nor anything that the FAQ knows."""
        reading = self.reading
        return self.match.decision is Decision.NONE and reading.intent == Intent.CONSULT and not reading.request

    @property
    def for_a_person(self) -> bool:
        reading = self.reading
        return reading.sure and reading.intent in (Intent.HIGH_RISK, Intent.HUMAN) and bool(reading.parts)


@lru_cache(maxsize=8192)
def _holds(phrase: str, normalised: str) -> bool:
    return PHRASES[phrase].search(normalised) is not None


@lru_cache(maxsize=2048)
def _told(text: str, found: tuple[Entity, ...]) -> tuple[Entity, ...]:
    return tuple(told_in(text, found))


async def read_message(
    typed: str, has_attachment: bool, comprehension: Comprehension, *, at_question: bool, skim: bool = False
) -> ParsedMessage:
    text, only_courtesy, _ = core_of(typed)
    if skim and text:
        reading, match = await comprehension.skim(text)
    else:
        reading, match = await comprehension.read(text or typed), await comprehension.match(text)
    # Doubt about "thanks" or "yes" means that something else was said.
    doubted = not reading.sure and reading.act not in (None, Act.DONT_KNOW, Act.FAILED)
    # "Won't connect" looks like a mere verdict, unless it names goods or the FAQ knows it.
    known = reading.act in (Act.FAILED, Act.NO) and match.decision is not Decision.NONE
    known = known and not _holds("reports_back", normalise(text))
    doubted = doubted or (reading.layer == "examples" and (known or bool(match.subjects)))
    # With no question open, "where is the order number?" is a question of its own.
    asks = reading.act is None or (reading.act is Act.DONT_KNOW and not at_question)
    if not reading.parts and (doubted or (match.exact and asks)):
        part = Part(**{name: getattr(reading, name) for name in Part.model_fields})
        reading = reading.model_copy(update={"act": None, "parts": (part,)})
    return ParsedMessage(text, normalise(text), only_courtesy, has_attachment, reading, match, typed)


def orders_in(entities: tuple[Entity, ...]) -> list[str]:
    long = [entity for entity in entities if entity.kind == EntityKind.NUMBER and len(entity.value) >= _SHORTEST_ORDER]
    return list(dict.fromkeys(e.value for e in entities if e.kind == EntityKind.ORDER or e in long))
