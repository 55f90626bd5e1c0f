"""95% confidence intervals for rates, means and their differences."""

from collections.abc import Mapping
from math import hypot, sqrt
from statistics import NormalDist

from bot.wire.experiments import ExperimentEstimate as Estimate

_LEVEL = 0.975
_Z = NormalDist().inv_cdf(_LEVEL)

# How often each score was given.
Scores = Mapping[int, int]


def rate(count: int, of: int) -> Estimate | None:
    """Wilson's score interval, which holds for small counts and near 0 and 1."""
    if not of:
        return None
    centre = (count + _Z**2 / 2) / (of + _Z**2)
    reach = _Z * sqrt(count * (of - count) / of + _Z**2 / 4) / (of + _Z**2)
    return Estimate(value=count / of, low=max(0, centre - reach), high=min(1, centre + reach))


def rate_difference(control: Estimate, variant: Estimate) -> Estimate:
    """Newcombe's interval, made from the two Wilson intervals."""
    value = variant.value - control.value
    return Estimate(
        value=value,
        low=value - hypot(variant.value - variant.low, control.high - control.value),
        high=value + hypot(variant.high - variant.value, control.value - control.low),
    )


def mean(scores: Scores) -> Estimate | None:
    """Student's interval. It needs two scores."""
    if sum(scores.values()) < 2:
        return None
    return _around(*_moments(scores))


def mean_difference(control: Scores, variant: Scores) -> Estimate:
    """Welch's interval."""
    (mean_a, error_a, freedom_a), (mean_b, error_b, freedom_b) = _moments(control), _moments(variant)
    error = hypot(error_a, error_b)
    freedom = error**4 / (error_a**4 / freedom_a + error_b**4 / freedom_b) if error else 1
    return _around(mean_b - mean_a, error, freedom)


def _moments(scores: Scores) -> tuple[float, float, float]:
    """The mean, its standard error, and the degrees of freedom."""
    count = sum(scores.values())
    average = sum(score * times for score, times in scores.items()) / count
    variance = sum((score - average) ** 2 * times for score, times in scores.items()) / (count - 1)
    return average, sqrt(variance / count), count - 1


def _around(value: float, error: float, freedom: float) -> Estimate:
    from scipy.special import stdtrit

    reach = float(stdtrit(freedom, _LEVEL)) * error
    return Estimate(value=value, low=value - reach, high=value + reach)
