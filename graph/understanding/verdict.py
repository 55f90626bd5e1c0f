"""From the rules and the classifier's chances to one intent, request and mode."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, TypeVar

from graph.understanding.classifier import Chances
from graph.understanding.cues import without_denials
from graph.understanding.reading import CONFIRM_BELOW, Act, Guess, Intent, Layer, Mode
from graph.understanding.rules import ruled_intent

Key = TypeVar("Key")

_RULE_CONFIDENCE = 0.98
# To do or to explain must outweigh the other readings of the request by this share, or both are offered.
_CLEAR_MODE = 0.6


class Verdict(NamedTuple):
    intent: str
    confidence: float
    layer: Layer = "examples"
    runners_up: tuple[Guess, ...] = ()
    request: str | None = None
    mode: Mode | None = None
    act: Act | None = None


def judge(plain: str, chances: Chances) -> Verdict:
    ranked = _ranked((label.intent, chance) for label, chance in chances.items())
    intent, confidence = ranked[0]
    layer: Layer = "examples"
    ruled = ruled_intent(without_denials(plain))
    if ruled and (ruled is Intent.HIGH_RISK or intent != Intent.HIGH_RISK):
        intent, confidence, layer = ruled.value, _RULE_CONFIDENCE, "rules"
    others = tuple(Guess(intent=other, score=round(score, 3)) for other, score in ranked if other != intent)
    verdict = Verdict(intent, round(confidence, 3), layer, others[:2])

    if intent == Intent.CONSULT:
        acts = _ranked((label.act, chance) for label, chance in chances.items() if label.act)
        if sum(chance for _, chance in acts) >= CONFIRM_BELOW:
            return verdict._replace(act=acts[0][0])
    request = _ranked((label.request, chance) for label, chance in chances.items() if label.intent == intent)[0][0]
    if request is None:
        return verdict
    return verdict._replace(request=request, mode=_mode(chances, intent, request))


def _mode(chances: Chances, intent: str, request: str) -> Mode:
    own = {label: chance for label, chance in chances.items() if label.request == request}
    mode = max((label for label in own if label.intent == intent), key=own.__getitem__).mode
    share = sum(chance for label, chance in own.items() if label.mode is mode) / sum(own.values())
    return mode if mode and share >= _CLEAR_MODE else Mode.UNCLEAR


def _ranked(chances: Iterable[tuple[Key, float]]) -> list[tuple[Key, float]]:
    totals: dict[Key, float] = defaultdict(float)
    for key, chance in chances:
        totals[key] += chance
    return sorted(totals.items(), key=lambda total: -total[1])
