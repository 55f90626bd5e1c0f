"""From evidence to chances, and from chances to a decision."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from math import exp, log

from pydantic import BaseModel, ConfigDict

from kb.evidence import Evidence
from kb.match import MAX_CHOICES, Decision
from kb.products import Fit

DEFAULT_BOLDNESS = 0.5
# At the default boldness: how likely the best entry must be to be given, and one of three to be offered.
_ANSWER_FROM = 0.84
_OFFER_FROM = 0.38
# How far the ends of the boldness scale move both, in log odds.
_BOLDNESS_REACH = 2.0
# Not fitted, as the scoring sets have few such questions. An entry that asks something else in the same words gets
# nearly all the votes of the right one, and the entries about one kind of goods share the votes for its name.
_ODDS_BY_FIT = {Fit.DIFFERS: 0.05, Fit.AGREES: 10}
# Nor is this, for the same reason. A message of more words than any phrasing has tells its own story, and shares some
# words with many entries by chance. Past this length, the odds of "none of them" grow with this power of it.
_LONG, _LONG_POWER = log(1 + 14), 4


class Weights(BaseModel):
    """A softmax over the candidates and "none of them"."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    candidate: dict[str, float]
    nothing: dict[str, float]

    def chances(self, evidence: Evidence, fits: Sequence[Fit]) -> list[float]:
        """For each candidate, the chance that it is the right entry. What is left of 1 is the chance that none is."""
        odds = [exp(sum(weight * row[name] for name, weight in self.candidate.items())) for row in evidence.candidates]
        odds = [odd * _ODDS_BY_FIT.get(fit, 1) for odd, fit in zip(odds, fits, strict=True)]
        nothing = sum(weight * evidence.nothing[name] for name, weight in self.nothing.items())
        total = sum(odds) + exp(nothing + _LONG_POWER * max(0, evidence.nothing["length"] - _LONG))
        return [odd / total for odd in odds]


class Calibration(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    with_embeddings: Weights
    keywords_only: Weights

    def chances(self, evidence: Evidence, fits: Sequence[Fit]) -> list[float]:
        return (self.with_embeddings if evidence.embedded else self.keywords_only).chances(evidence, fits)


@cache
def shipped_calibration() -> Calibration:
    return Calibration.model_validate_json(files("kb").joinpath("calibration.json").read_bytes())


def decide(chances: Sequence[float], boldness: float) -> Decision:
    """`chances` are best first. `boldness` runs from 0, the most careful, to 1."""
    if chances and chances[0] >= _moved(_ANSWER_FROM, boldness):
        return Decision.ANSWER
    return Decision.CHOICES if sum(chances[:MAX_CHOICES]) >= _moved(_OFFER_FROM, boldness) else Decision.NONE


def _moved(threshold: float, boldness: float) -> float:
    log_odds = log(threshold / (1 - threshold)) - 2 * _BOLDNESS_REACH * (boldness - DEFAULT_BOLDNESS)
    return 1 / (1 + exp(-log_odds))
