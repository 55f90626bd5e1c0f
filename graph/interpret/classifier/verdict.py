"""From the rules and the classifier's chances to one intent, request and mode."""

from collections.abc import Mapping
from typing import NamedTuple

from graph.interpret.classifier.chances import Chances
from graph.interpret.classifier.cues import has_cue, without_denials
from graph.interpret.classifier.examples import Label
from graph.interpret.classifier.features import names_danger
from graph.interpret.classifier.rules import demanded_request, ruled_intent
from graph.reading import CONFIRM_BELOW, Act, Intent, Layer, Mode, Request

_RULE_CONFIDENCE = 0.98
# To do or to explain must outweigh the other readings of the request by this share, or both are offered.
_CLEAR_MODE = 0.6
# From this chance no other intent is sure, so the customer gets a question anyway. It had better be about the danger.
_DANGER_LEADS = 1 - CONFIRM_BELOW
# A request is named from the first chance, and is a rival from the second.
_NAMED, _RIVAL = 0.35, 0.12
# The least that a danger counts for when no word names it.
_UNNAMED_DANGER = 0.2
# Wording alone is decisive from this chance of one outcome, if the chance of an unnoticed danger is below the second.
_DECISIVE, _HINT_OF_DANGER = 0.7, 0.05
_GRAVE = (Intent.COMPLAINT, Intent.ACCOUNT)


class Classification(NamedTuple):
    intent: str
    confidence: float
    """The chance that the request is right, if one is to be done. Otherwise that the act or the intent is."""
    layer: Layer = "examples"
    runners_up: tuple[tuple[str, float], ...] = ()
    request: str | None = None
    mode: Mode | None = None
    act: Act | None = None
    fault: bool = False
    """It tells of goods that are faulty, damaged or wrong, and names no remedy."""
    rivals: tuple[str, ...] = ()
    """Other requests that it may well be, likeliest first."""
    decisive: bool = True
    """So sure that the text's embedding would hardly change it."""
    praise: bool = False
    """Its act is thanks, and not in the usual words for that."""


def judge(normalised: str, chances: Chances) -> Classification:
    totals = chances.by(chances.labels.intents)
    danger = totals.get(Intent.HIGH_RISK, 0)
    if (weight := _danger_weight(totals, danger, named=names_danger(normalised))) != 1:
        values = chances.values / (1 - danger + weight * danger)
        values[chances.labels.is_danger] *= weight
        chances = Chances(chances.labels, values)
        totals = chances.by(chances.labels.intents)
    ranked = sorted(totals, key=totals.__getitem__, reverse=True)
    intent = Intent.HIGH_RISK.value if totals.get(Intent.HIGH_RISK, 0) > _DANGER_LEADS else ranked[0]
    verdict = _overrule(_guess(chances, intent, totals[intent]), without_denials(normalised), chances)
    runners_up = [(other, totals[other]) for other in ranked if other != verdict.intent][:2]
    # A danger that no word names is found by its meaning, so the least hint of one calls for that.
    hinted = danger > _HINT_OF_DANGER and verdict.intent != Intent.HIGH_RISK
    sure = verdict.layer == "rules" or chances.best(chances.labels.outcomes)[1] >= _DECISIVE
    return verdict._replace(runners_up=tuple(runners_up), decisive=sure and not hinted)


def _danger_weight(totals: Mapping[str, float], danger: float, *, named: bool) -> float:
    """Dangers are so varied that any unfamiliar text resembles one, so one that no word names counts for less.

    It counts for more as far as the other readings are grave too: a false alarm then costs little.
    """
    grave = sum([totals.get(intent, 0) for intent in _GRAVE])
    return max(_UNNAMED_DANGER, named + min(grave / (1 - danger), 1)) if danger < 1 else 1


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
    intent = next(label.intent for label in chances.labels.all if label.request == request and label.mode is Mode.DO)
    return Classification(intent, _RULE_CONFIDENCE, "rules", request=request.value, mode=Mode.DO)


def _guess(chances: Chances, intent: str, confidence: float) -> Classification:
    labels = chances.labels
    if intent == Intent.CONSULT and (some_act := sum(chances.by(labels.acts).values())) > 1 / 2:
        praise = bool(chances.values.dot(labels.is_praise) > some_act / 2)
        return Classification(intent, round(some_act, 3), act=chances.best(labels.acts)[0], praise=praise)
    (request, fault), chance = chances.best(labels.requests_within[intent])
    wanted, mode = chances.by(labels.wanted), None
    if request is None or chance < _NAMED:
        request, fault = None, fault and chance >= _NAMED
    else:
        mode, fault = _mode(chances.by(labels.modes_of[request]), intent), False
        confidence = wanted[request] if mode is Mode.DO else confidence
    rivals = [name for name, chance in wanted.items() if chance >= _RIVAL and name != request]
    rivals.sort(key=wanted.__getitem__, reverse=True)
    return Classification(intent, round(confidence, 3), request=request, mode=mode, fault=fault, rivals=tuple(rivals))


def _mode(chances: Mapping[tuple[str, Mode | None], float], intent: str) -> Mode:
    """From one request's chances, by intent and mode."""
    _, mode = max((key for key in chances if key[0] == intent), key=chances.__getitem__)
    share = sum([chance for key, chance in chances.items() if key[1] is mode]) / sum(chances.values())
    return mode if mode and share >= _CLEAR_MODE else Mode.UNCLEAR
