"""95% intervals for rates, means and their differences, which hold however often they are looked at.

They are confidence sequences: the usual interval, with Robbins' normal-mixture boundary in place of 1.96. Like the
usual ones, they rest on the normal approximation.
"""

from collections.abc import Mapping
from math import erfc, hypot, log, sqrt
from statistics import harmonic_mean

from bot.wire.experiments import ExperimentEstimate as Estimate

_ERROR = 0.05
# At this error, the boundary is tightest at 8.2 times the mixture's own size.
_TIGHTEST_AT = 8.2
_PLANNED_RATINGS = 100
_WORST, _BEST = 1, 5

# How often each score was given.
Scores = Mapping[int, int]
# How many, and of how many.
Count = tuple[int, int]


def boundary(size: float, planned: int) -> float:
    """In standard errors. It is least, at 3.04, when a side has the size that was planned."""
    mixture = planned / _TIGHTEST_AT
    return sqrt((1 + mixture / size) * (log(1 + size / mixture) - 2 * log(_ERROR)))


def rate(count: int, of: int, planned: int) -> Estimate | None:
    return wilson(count, of, boundary(of, planned)) if of else None


def rate_difference(control: Count, variant: Count, planned: int) -> Estimate | None:
    sizes = control[1], variant[1]
    return newcombe(control, variant, boundary(harmonic_mean(sizes), planned)) if all(sizes) else None


def wilson(count: int, of: int, z: float) -> Estimate:
    """The score interval, which holds for small counts and near 0 and 1."""
    centre = (count + z**2 / 2) / (of + z**2)
    reach = z * sqrt(count * (of - count) / of + z**2 / 4) / (of + z**2)
    return Estimate(value=count / of, low=max(0, centre - reach), high=min(1, centre + reach))


def newcombe(control: Count, variant: Count, z: float) -> Estimate:
    """Made from the two Wilson intervals."""
    a, b = wilson(*control, z), wilson(*variant, z)
    value = b.value - a.value
    return Estimate(
        value=value,
        low=value - hypot(b.value - b.low, a.high - a.value),
        high=value + hypot(b.high - b.value, a.value - a.low),
    )


def mean(scores: Scores) -> Estimate | None:
    """Student's interval. It needs two scores."""
    if (size := sum(scores.values())) < 2:
        return None
    return _within(_around(*_moments(scores), boundary(size, _PLANNED_RATINGS)), _WORST, _BEST)


def mean_difference(control: Scores, variant: Scores) -> Estimate:
    size = harmonic_mean([sum(control.values()), sum(variant.values())])
    return _within(welch(control, variant, boundary(size, _PLANNED_RATINGS)), _WORST - _BEST, _BEST - _WORST)


def welch(control: Scores, variant: Scores, z: float) -> Estimate:
    (mean_a, error_a, freedom_a), (mean_b, error_b, freedom_b) = _moments(control), _moments(variant)
    error = hypot(error_a, error_b)
    freedom = error**4 / (error_a**4 / freedom_a + error_b**4 / freedom_b) if error else 1
    return _around(mean_b - mean_a, error, freedom, z)


def _moments(scores: Scores) -> tuple[float, float, float]:
    """The mean, its standard error, and the degrees of freedom."""
    count = sum(scores.values())
    average = sum(score * times for score, times in scores.items()) / count
    variance = sum((score - average) ** 2 * times for score, times in scores.items()) / (count - 1)
    return average, sqrt(variance / count), count - 1


def _around(value: float, error: float, freedom: float, z: float) -> Estimate:
    from scipy.special import stdtrit

    # Student's quantile with the same tail as `z`.
    reach = -float(stdtrit(freedom, erfc(z / sqrt(2)) / 2)) * error
    return Estimate(value=value, low=value - reach, high=value + reach)


def _within(estimate: Estimate, least: float, most: float) -> Estimate:
    return Estimate(value=estimate.value, low=max(estimate.low, least), high=min(estimate.high, most))
