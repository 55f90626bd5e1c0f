"""Read one message: rules first, then the examples."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from threading import Lock

from cachetools import LRUCache

from graph.interpret import acts
from graph.interpret.classifier.cues import has_cue, without_denials, without_pinyin
from graph.interpret.classifier.examples import all_examples
from graph.interpret.classifier.features import names_danger
from graph.interpret.classifier.fitted import load_classifier
from graph.interpret.classifier.verdict import Classification, judge
from graph.interpret.courtesy import core_of
from graph.interpret.details.entities import EntityFinder, Found, half_width, taken_back
from graph.interpret.parts import after_cancelling, clause_spans, part_spans
from graph.interpret.phrases import PHRASES
from graph.interpret.sentiment import sentiment_model, sentiment_of
from graph.interpret.settings import RequestExamples, UnderstandingSettings
from graph.lang.languages import language_of
from graph.reading import CONFIRM_BELOW, Act, Entity, EntityKind, Guess, Intent, Mode, Part, Reading, Urgency
from graph.values import Sentiment
from kb.embedding import Embedder, EmbeddingUnavailable
from kb.text import normalise

log = logging.getLogger(__name__)

_REMEMBERED = 2048
# Under this chance, praise counts only if it also sounds pleased.
_SURE_PRAISE = 0.8
_NOTHING_ASKED = Classification(Intent.CONSULT.value, 1.0, "rules")
_REPAIRS = (Act.CANCEL, Act.FAILED, Act.DONT_KNOW)
_ORDER_KINDS = {EntityKind.ORDER, EntityKind.NUMBER}
_PRECEDENCE: list[str] = list(Intent)


class Reader:
    """Building one blocks: briefly when its weights are on disk, for seconds when the examples are new."""

    def __init__(
        self,
        embedder: Embedder | None,
        settings: UnderstandingSettings | None = None,
        requests: Sequence[RequestExamples] = (),
    ) -> None:
        settings = settings or UnderstandingSettings()
        examples = all_examples(settings, requests)
        self.intents = tuple(dict.fromkeys([*map(str, Intent), *(label.intent for _, label in examples)]))
        try:
            self._classifier = load_classifier(examples, embedder)
        except EmbeddingUnavailable as error:
            log.warning("Until the next start, messages are read by their wording alone: %s", error)
            self._classifier, embedder = load_classifier(examples, None), None
        # Loaded now, so that no turn waits for it.
        sentiment_model()
        self._embedder = embedder
        self._finder = EntityFinder(settings.patterns)
        self._recent: LRUCache[str, Reading] = LRUCache(_REMEMBERED)
        self._lock = Lock()
        # Whole messages seldom come twice, but their openings and endings do.
        self._by_wording = lru_cache(_REMEMBERED)(self._classify)

    def cached(self, text: str) -> Reading | None:
        """The reading of a text that was read lately. Never blocks."""
        with self._lock:
            return self._recent.get(text)

    def read(self, text: str) -> Reading:
        """Blocks while the text is embedded. Safe to call from several threads."""
        if reading := self.cached(text):
            return reading
        try:
            reading = self._read(text, self._embedder)
        except EmbeddingUnavailable as error:
            log.warning("A message was read by its wording alone: %s", error)
            return self._read(text, None)
        with self._lock:
            self._recent[text] = reading
        return reading

    def skim(self, text: str) -> Reading:
        """By wording alone, and so not remembered."""
        return self._read(text, None)

    def read_all(self, texts: Sequence[str]) -> list[Reading]:
        """Cheaper than one at a time: those that need it are embedded together, and found in the embedder's memory."""
        cores = (without_pinyin(normalise(core_of(text).text)) for text in texts if not self.cached(text))
        if self._embedder and len(unsure := [core for core in cores if not self._by_wording(core).decisive]) > 1:
            with suppress(EmbeddingUnavailable):
                self._embedder.embed(unsure)
        return [self.read(text) for text in texts]

    def _read(self, text: str, embedder: Embedder | None) -> Reading:
        text, only_courtesy, had_link = core_of(text)
        typed = half_width(text)
        normalised = without_pinyin(normalise(text))
        found = self._finder.find(typed)
        retracted = taken_back(typed, found)
        given = [_as_typed(one, text) for one in found if one not in retracted and not _is_refused(one, typed)]
        # A time or an amount is part of what is said, where a number or an address only fills a blank.
        blanks = [one for one in found if one.entity.kind not in (EntityKind.AMOUNT, EntityKind.TIME)]
        outline = _outline(typed, blanks)
        kinds = _kinds(blanks)
        bare = bool(kinds - {EntityKind.PRODUCT}) and acts.is_filler(outline)
        corrects = bool(retracted) or acts.corrects(outline, numbers_only=kinds <= _ORDER_KINDS)
        rating = acts.rating_in(text, normalised)

        if only_courtesy:
            verdict = _NOTHING_ASKED._replace(act=Act.LINK if had_link and not text else acts.courtesy_act(text))
        elif bare:
            verdict = _NOTHING_ASKED
        elif act := acts.act_of(normalised):
            verdict = _NOTHING_ASKED._replace(act=act)
        elif rating and len(clause_spans(typed)) == 1:
            verdict = _NOTHING_ASKED
        elif (rest := after_cancelling(typed, self._by_wording)) == "":
            verdict = _NOTHING_ASKED._replace(act=Act.CANCEL)
        else:
            verdict = self._judge(rest or normalised, given, embedder)

        parts: tuple[Part, ...] = ()
        if not verdict.act and verdict is not _NOTHING_ASKED:
            verdict, parts = self._with_parts(text, typed, verdict, given, embedder)
        act = Act.CORRECT if corrects else verdict.act or _repair_beside(typed, normalised)
        return Reading(
            text=text,
            intent=verdict.intent,
            confidence=verdict.confidence,
            layer=verdict.layer,
            runners_up=tuple([Guess(intent=intent, score=round(score, 3)) for intent, score in verdict.runners_up]),
            request=verdict.request,
            mode=verdict.mode,
            fault=verdict.fault,
            rivals=verdict.rivals,
            act=act,
            parts=parts,
            also=PHRASES["also"].search(outline) is not None and not corrects,
            follow_up=bool(parts) and acts.is_follow_up(normalised),
            question=bool(parts) and acts.is_question(normalised),
            solved=acts.says_solved(normalised, act),
            rating=rating,
            entities=_entities(given),
            retracted=_entities(retracted),
            bare=bare,
            urgency=urgency_of(verdict.intent, verdict.mode, normalised),
            language=language_of(without_pinyin(outline)),
        )

    def _classify(self, normalised: str) -> Classification:
        """By wording alone. An embedding costs ten times as much, so a clause never gets one."""
        return judge(normalised, self._classifier.chances(normalised))

    def _judge(self, normalised: str, found: Sequence[Found], embedder: Embedder | None) -> Classification:
        verdict = worded = self._by_wording(normalised)
        if embedder and not verdict.decisive:
            verdict = judge(normalised, self._classifier.chances(normalised, embedder.embed([normalised])[0]))
        # To an embedding, praise of some goods looks like a question about them.
        if worded.praise and verdict.intent == Intent.CONSULT and not (verdict.act or verdict.request or verdict.fault):
            verdict = worded
        if verdict.act and not (
            self._only_praises(normalised, verdict) if verdict.praise else acts.could_be_act(normalised)
        ):
            return verdict._replace(act=None)
        # Whoever names an order and asks "can it be changed?" wants it changed.
        if verdict.mode is Mode.UNCLEAR and verdict.intent != Intent.CONSULT and _kinds(found) & _ORDER_KINDS:
            return verdict._replace(mode=Mode.DO)
        return verdict

    def _only_praises(self, normalised: str, verdict: Classification) -> bool:
        """Praise can be in any words. It may tell of past trouble, but it does not end on a fault or a request."""
        if acts.is_question(normalised):
            return False
        start, end = clause_spans(normalised)[-1]
        last = self._by_wording(normalised[start:end])
        asks = last.confidence >= CONFIRM_BELOW and (last.fault or last.request)
        heard = sentiment_of(normalised)
        sure = heard is Sentiment.NEUTRAL and verdict.confidence >= _SURE_PRAISE
        return not asks and (sure or heard is Sentiment.POSITIVE)

    def _with_parts(
        self, text: str, typed: str, whole: Classification, given: Sequence[Found], embedder: Embedder | None
    ) -> tuple[Classification, tuple[Part, ...]]:
        """The message's parts, and the verdict of the one that leads."""
        spans = part_spans(text, self._by_wording)
        pieces = []
        for start, end in spans if len(spans) > 1 else ():
            own = [one for one in given if start <= one.start < end]
            piece = typed[start:end].strip(" ,;")
            verdict = self._judge(normalise(piece), own, embedder)
            if not verdict.act and (verdict.confidence >= CONFIRM_BELOW or verdict.intent == Intent.CONSULT):
                pieces.append((piece, verdict, own))
        # Several grievances together sound grave, so the parts yield only to a danger that is named.
        grave = whole.intent == Intent.HIGH_RISK and whole.confidence >= CONFIRM_BELOW
        at_risk = grave and names_danger(normalise(typed))
        if len(pieces) < 2 or (at_risk and all(verdict.intent != whole.intent for _, verdict, _ in pieces)):
            pieces = [(text, whole, list(given))]
        parts = tuple(
            Part(
                text=piece,
                intent=verdict.intent,
                confidence=verdict.confidence,
                request=verdict.request,
                mode=verdict.mode,
                fault=verdict.fault,
                rivals=verdict.rivals,
                entities=_entities(own),
            )
            for piece, verdict, own in pieces
        )
        return min((verdict for _, verdict, _ in pieces), key=_precedence), parts


def urgency_of(intent: str, mode: Mode | None, normalised: str) -> Urgency:
    if intent == Intent.HIGH_RISK:
        return Urgency.CRITICAL
    if intent == Intent.CONSULT and mode is not Mode.DO:
        return Urgency.LOW
    affirmed = without_denials(normalised)
    if intent == Intent.COMPLAINT or any(has_cue(cue, affirmed) for cue in ("hurry", "anger", "complain")):
        return Urgency.HIGH
    return Urgency.NORMAL


def _precedence(verdict: Classification) -> tuple[float, bool]:
    """A shop's own intents come just before consult."""
    rank = _PRECEDENCE.index(verdict.intent) if verdict.intent in _PRECEDENCE else len(_PRECEDENCE) - 1.5
    return rank, verdict.mode is not Mode.DO


def _repair_beside(typed: str, normalised: str) -> Act | None:
    """A clause such as "never mind" in a message that goes on to ask for something."""
    if PHRASES["in_vain"].search(normalised):
        return Act.FAILED
    acts_found = (acts.act_of(normalise(typed[start:end])) for start, end in clause_spans(typed))
    return next((act for act in acts_found if act in _REPAIRS), None)


def _is_refused(found: Found, typed: str) -> bool:
    """A time that does not suit is not the one that is asked for."""
    if found.entity.kind != EntityKind.TIME:
        return False
    clause = next(typed[start:end] for start, end in clause_spans(typed) if start <= found.start < end)
    before, _, after = clause.partition(found.entity.value)
    return bool(PHRASES["refused_time"].match(after) or PHRASES["before_refused_time"].search(before))


def _as_typed(found: Found, text: str) -> Found:
    """A company's name must match the register, down to the width of its brackets."""
    wide = found.entity.value.replace("(", "（").replace(")", "）")
    if found.entity.kind != EntityKind.COMPANY or wide not in text:
        return found
    return found._replace(entity=Entity(kind=found.entity.kind, value=wide))


def _kinds(found: Sequence[Found]) -> set[str]:
    return {one.entity.kind for one in found}


def _outline(typed: str, found: Sequence[Found]) -> str:
    edges = [0, *(edge for one in found for edge in (one.start, one.end)), len(typed)]
    between = (normalise(typed[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True))
    return acts.DETAIL.join(between)


def _entities(found: Sequence[Found]) -> tuple[Entity, ...]:
    return tuple(dict.fromkeys(one.entity for one in found))
