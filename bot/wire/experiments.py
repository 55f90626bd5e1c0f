"""Splitting live conversations between two flow versions."""

from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Id, Label, Payload
from bot.wire.paging import Paged

ExperimentStatus = Literal["running", "promoted", "stopped", "superseded"]
ExperimentFinding = Literal["too_early", "no_clear_difference", "variant_better", "variant_worse"]


class ExperimentNew(Payload):
    """`variant` is a flow version, such as the draft's. `share` percent of customers get it, and nothing is
    concluded before each side has `sample` customers who asked something."""

    name: Label
    variant: Id
    share: Annotated[int, Field(ge=1, le=99)] = 50
    sample: Annotated[int, Field(ge=30, le=1_000_000)] = 400


class ExperimentView(Payload):
    id: str
    name: str
    control: str
    variant: str
    share: int
    sample: int
    author: str
    started_at: float
    status: ExperimentStatus
    ended_at: float | None
    ended_by: str | None


class ExperimentList(Paged):
    items: list[ExperimentView]


class ExperimentEstimate(Payload):
    """A value and its 95% interval, which holds however often the results are looked at."""

    value: float
    low: float
    high: float


class ExperimentSample(Payload):
    """`count` of `of` for a rate. For the rating, `of` is the number of ratings."""

    count: int | None = None
    of: int
    estimate: ExperimentEstimate | None


class ExperimentMeasure(Payload):
    """The difference is the variant's value less the control's."""

    name: Literal["resolved", "confirmed", "handoffs", "rating"]
    control: ExperimentSample
    variant: ExperimentSample
    difference: ExperimentEstimate | None
    finding: ExperimentFinding


class ExperimentSide(Payload):
    """`counted` is its customers who asked something. Those whom the bot resolved are `confirmed` or `assumed`."""

    conversations: int
    counted: int
    confirmed: int
    assumed: int


class ExperimentResults(Payload):
    experiment: ExperimentView
    control: ExperimentSide
    variant: ExperimentSide
    measures: list[ExperimentMeasure]
