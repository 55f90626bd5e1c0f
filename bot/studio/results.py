"""How the two sides of an experiment compare, by the dashboard's definition of resolution."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from sqlalchemy import Connection, func, select

from bot.store.tables.studio import experiment_members
from bot.studio import intervals
from bot.wire.experiments import (
    ExperimentEstimate,
    ExperimentFinding,
    ExperimentMeasure,
    ExperimentResults,
    ExperimentSample,
    ExperimentSide,
    ExperimentView,
)
from bot.wire.reports import RESOLVED, Outcome

LEAST_RATINGS = 30
_members = experiment_members.c


@dataclass
class Side:
    conversations: int = 0
    outcomes: Counter[str] = field(default_factory=Counter)
    ratings: Counter[int] = field(default_factory=Counter)

    def view(self) -> ExperimentSide:
        return ExperimentSide(
            conversations=self.conversations,
            counted=self.outcomes.total(),
            confirmed=self.outcomes[Outcome.CONFIRMED],
            assumed=self.outcomes[Outcome.LEFT],
        )


def results(conn: Connection, experiment: ExperimentView) -> ExperimentResults:
    """A customer counts once, by their first visit with a question: the intervals need independent trials."""
    sides = {experiment.control: Side(), experiment.variant: Side()}
    ours = _members.experiment_id == int(experiment.id)
    for version, count in conn.execute(select(_members.version, func.count()).where(ours).group_by(_members.version)):
        sides[version].conversations = count
    customer = func.coalesce(_members.customer_id, _members.conversation_id)
    place = func.row_number().over(partition_by=customer, order_by=_members.asked_at)
    asked = select(_members.version, _members.outcome, _members.rating, place.label("place"))
    each = asked.where(ours, _members.outcome.is_not(None)).subquery().c
    kinds = (each.version, each.outcome, each.rating)
    for version, outcome, rating, count in conn.execute(
        select(*kinds, func.count()).where(each.place == 1).group_by(*kinds)
    ):
        sides[version].outcomes[outcome] += count
        if rating:
            sides[version].ratings[rating] += count
    return compared(experiment, sides[experiment.control], sides[experiment.variant])


def compared(experiment: ExperimentView, control: Side, variant: Side) -> ExperimentResults:
    planned = experiment.sample
    enough = min(control.outcomes.total(), variant.outcomes.total()) >= planned

    def rates(name: Literal["resolved", "confirmed", "handoffs"], outcomes: Sequence[Outcome]) -> ExperimentMeasure:
        counts = [(sum(side.outcomes[one] for one in outcomes), side.outcomes.total()) for side in (control, variant)]
        a, b = (
            ExperimentSample(count=count, of=of, estimate=intervals.rate(count, of, planned)) for count, of in counts
        )
        difference = intervals.rate_difference(counts[0], counts[1], planned)
        finding = _finding(difference if enough else None, more_is_better=name != "handoffs")
        return ExperimentMeasure(name=name, control=a, variant=b, difference=difference, finding=finding)

    def rating() -> ExperimentMeasure:
        a, b = (ExperimentSample(of=s.ratings.total(), estimate=intervals.mean(s.ratings)) for s in (control, variant))
        difference = intervals.mean_difference(control.ratings, variant.ratings) if a.estimate and b.estimate else None
        finding = _finding(difference if enough and min(a.of, b.of) >= LEAST_RATINGS else None, more_is_better=True)
        return ExperimentMeasure(name="rating", control=a, variant=b, difference=difference, finding=finding)

    return ExperimentResults(
        experiment=experiment,
        control=control.view(),
        variant=variant.view(),
        measures=[
            rates("resolved", RESOLVED),
            rates("confirmed", [Outcome.CONFIRMED]),
            rates("handoffs", [Outcome.HANDED_OFF]),
            rating(),
        ],
    )


def _finding(difference: ExperimentEstimate | None, *, more_is_better: bool) -> ExperimentFinding:
    if difference is None:
        return "too_early"
    if difference.low <= 0 <= difference.high:
        return "no_clear_difference"
    return "variant_better" if (difference.value > 0) == more_is_better else "variant_worse"
