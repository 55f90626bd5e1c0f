"""From the rules and the classifier's chances to one intent, request and mode."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import itemgetter
from typing import NamedTuple, TypeVar

from graph.interpret.classifier.cues import has_cue, without_denials
from graph.interpret.classifier.examples import Label
from graph.interpret.classifier.features import names_danger
from graph.interpret.classifier.regression import Chances
from graph.interpret.classifier.rules import demanded_request, ruled_intent
from graph.reading import CONFIRM_BELOW, Act, Guess, Intent, Layer, Mode, Request

Key = TypeVar("Key")

_RULE_CONFIDENCE = 0.98
# To do or to explain must outweigh the other readings of the request by this share, or both are offered.
_CLEAR_MODE = 0.6
# From this chance no other intent is sure, so the customer gets a question anyway. It had better be about the danger.
_DANGER_LEADS = 1 - CONFIRM_BELOW
# A request is named from the first chance, and is a rival from the second.
_NAMED, _RIVAL = 0.35, 0.12
# The least that a danger counts for when no word names it.
_UNNAMED_DANGER = 0.2
_NEGLIGIBLE = 5e-5
_GRAVE = (Intent.COMPLAINT, Intent.ACCOUNT)


class Classification(NamedTuple):
    intent: str
    confidence: float
    """The chance that the request is right, if one is to be done. Otherwise that the act or the intent is."""
    layer: Layer = "examples"
    runners_up: tuple[Guess, ...] = ()
    request: str | None = None
    mode: Mode | None = None
    act: Act | None = None
    fault: bool = False
    """It tells of goods that are faulty, damaged or wrong, and names no remedy."""
    rivals: tuple[str, ...] = ()
    """Other requests that it may well be, likeliest first."""


def judge(normalised: str, chances: Chances) -> Classification:
    totals: dict[str, float] = defaultdict(float)
    for label, chance in chances.items():
        totals[label.intent] += chance
    factors = _danger_weighed(totals, named=names_danger(normalised))
    ranked = _ranked((intent, total * factors[intent]) for intent, total in totals.items())
    # Nearly all labels have next to no chance, and what follows would walk them several times.
    likely = {label: chance * factors[label.intent] for label, chance in chances.items() if chance > _NEGLIGIBLE}
    feared = (total for total in ranked if total[1] > _DANGER_LEADS and total[0] == Intent.HIGH_RISK)
    guess = _guess(likely, *next(feared, ranked[0]))
    verdict = _overrule(guess, without_denials(normalised), chances)
    others = [other for other in ranked if other[0] != verdict.intent][:2]
    return verdict._replace(runners_up=tuple([Guess(intent=name, score=round(score, 3)) for name, score in others]))


def _danger_weighed(totals: Mapping[str, float], *, named: bool) -> dict[str, float]:
    """What to multiply each intent's chances by.

    Dangers are so varied that any unfamiliar text resembles one, so one that no word names counts for less. It counts
    for more as far as the other readings are grave too: a false alarm then costs little.
    """
    danger: str = Intent.HIGH_RISK
    others = sum([total for intent, total in totals.items() if intent != danger])
    grave = sum([totals.get(intent, 0) for intent in _GRAVE])
    weight = max(_UNNAMED_DANGER, named + grave / others) if others else 1
    total = others + weight * (1 - others)
    return dict.fromkeys(totals, 1 / total) | {danger: weight / total}


def _overrule(guess: Classification, affirmed: str, chances: Chances) -> Classification:
    """A rule never talks a message down from danger or from a person."""
    ruled = ruled_intent(affirmed)
    if ruled is not Intent.HIGH_RISK and guess.intent == Intent.HIGH_RISK and guess.confidence >= CONFIRM_BELOW:
        return guess
    if ruled:
        return Classification(ruled.value, _RULE_CONFIDENCE, "rules")
    request = demanded_request(affirmed)
    # A shop's own labels, and chasing, are finer than what the rule can see.
    own = Label(guess.intent, guess.request).is_own
    chasing = guess.request == Request.STATUS and (has_cue("earlier", affirmed) or has_cue("progress", affirmed))
    if request is None or own or chasing or guess.intent == Intent.HUMAN:
        return guess
    intent = next(label.intent for label in chances if label.request == request and label.mode is Mode.DO)
    return Classification(intent, _RULE_CONFIDENCE, "rules", request=request.value, mode=Mode.DO)


def _guess(chances: Chances, intent: str, confidence: float) -> Classification:
    verdict = Classification(intent, round(confidence, 3))
    if intent == Intent.CONSULT:
        acts = [(label.act, chance) for label, chance in chances.items() if label.act]
        if (some_act := sum(map(itemgetter(1), acts))) > 1 / 2:
            return verdict._replace(act=_ranked(acts)[0][0], confidence=round(some_act, 3))
    within = [((label.request, label.fault), chance) for label, chance in chances.items() if label.intent == intent]
    (request, fault), chance = _ranked(within)[0]
    wanted = _ranked(
        [(label.request, chance) for label, chance in chances.items() if label.request and label.mode is not Mode.ASK]
    )
    if request is None or chance < _NAMED:
        request = None
        verdict = verdict._replace(fault=fault and chance >= _NAMED)
    else:
        verdict = verdict._replace(request=request, mode=_mode(chances, intent, request))
    if verdict.mode is Mode.DO:
        verdict = verdict._replace(confidence=round(dict(wanted)[request or ""], 3))
    return verdict._replace(rivals=tuple(name for name, chance in wanted if name != request and chance >= _RIVAL))


def _mode(chances: Chances, intent: str, request: str) -> Mode:
    own = {label: chance for label, chance in chances.items() if label.request == request}
    mode = max((label for label in own if label.intent == intent), key=own.__getitem__).mode
    share = sum(chance for label, chance in own.items() if label.mode is mode) / sum(own.values())
    return mode if mode and share >= _CLEAR_MODE else Mode.UNCLEAR


def _ranked(chances: Iterable[tuple[Key, float]]) -> list[tuple[Key, float]]:
    totals: dict[Key, float] = defaultdict(float)
    for key, chance in chances:
        totals[key] += chance
    return sorted(totals.items(), key=itemgetter(1), reverse=True)
