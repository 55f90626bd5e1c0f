"""How the desk runs: hours, assignment and SLA policies. The same models read `[desk]` in kefu.toml."""

import re
from datetime import date, time
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, PositiveFloat, model_validator
from pydantic_core import PydanticCustomError

from bot.wire.base import Count, Label, Payload
from graph.values import Tier

Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]
WEEKDAYS: tuple[Weekday, ...] = get_args(Weekday)
LONGEST_TARGET_S = 90 * 86_400


def _as_weekday(value: object) -> object:
    return value.strip().lower()[:3] if isinstance(value, str) else value


def _as_time(value: object) -> object:
    """People write 9:00, 9：00 and 24:00."""
    if isinstance(value, str) and (typed := re.fullmatch(r"\s*(\d{1,2})[:：](\d\d)\s*", value)):
        clock = int(typed[1]), int(typed[2])
        return time(0) if clock == (24, 0) else time(*clock)
    return value


_Weekday = Annotated[Weekday, BeforeValidator(_as_weekday)]
_Time = Annotated[time, BeforeValidator(_as_time), AfterValidator(lambda clock: clock.replace(tzinfo=None))]
_Target = Annotated[float, Field(gt=0, le=LONGEST_TARGET_S)]


class _Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", json_schema_serialization_defaults_required=True)


class Opening(_Strict):
    """One shift. A shift that ends at or before its start runs past midnight, into the next day."""

    days: tuple[_Weekday, ...] = WEEKDAYS
    start: _Time
    end: _Time


class Holiday(_Strict):
    """No shift starts on these days. Without `last`, it is one day."""

    first: date
    last: date | None = None
    name: Label | None = None

    @model_validator(mode="after")
    def _runs_forwards(self) -> Self:
        if self.last and self.last < self.first:
            raise PydanticCustomError("ends_before_start", "the last day is before the first")
        return self


class Workday(_Strict):
    """A make-up working day (调休), which has another weekday's shifts."""

    day: date
    like: _Weekday = "mon"


class SlaPolicy(_Strict):
    """For each target, work takes the first policy that covers it and sets that target."""

    name: Label
    # With none, every team or tier.
    teams: Annotated[tuple[Label, ...], Field(max_length=100)] = ()
    tiers: Annotated[tuple[Tier, ...], Field(max_length=10)] = ()
    min_priority: Annotated[int, Field(ge=0, le=100)] = 0
    first_reply_s: _Target | None = None
    resolution_s: _Target | None = None
    ticket_s: _Target | None = None
    business_hours: bool = True
    # How much of the time has gone when the deadline is said to be near.
    warn_percent: Annotated[int, Field(ge=1, le=99)] = 80
    # What a missed deadline does.
    escalate_to: Label | None = None
    make_urgent: bool = False

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if not (self.first_reply_s or self.resolution_s or self.ticket_s):
            raise PydanticCustomError("no_target", "give first_reply_s, resolution_s or ticket_s")
        return self


def _named_apart(policies: tuple[SlaPolicy, ...]) -> tuple[SlaPolicy, ...]:
    if len({policy.name for policy in policies}) < len(policies):
        raise PydanticCustomError("same_name", "two policies have the same name")
    return policies


def _each_once(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))


class DeskRules(_Strict):
    auto_assign: bool = False
    grace_s: PositiveFloat = 120
    max_wait_s: PositiveFloat = 180
    overdue_after_s: PositiveFloat = 120
    # With none, the desk is open all day.
    hours: Annotated[tuple[Opening, ...], Field(max_length=200)] = ()
    holidays: Annotated[tuple[Holiday, ...], Field(max_length=200)] = ()
    workdays: Annotated[tuple[Workday, ...], Field(max_length=200)] = ()
    policies: Annotated[tuple[SlaPolicy, ...], Field(max_length=50), AfterValidator(_named_apart)] = ()
    # With any, the console asks for one at each close.
    wrap_up_reasons: Annotated[tuple[Label, ...], Field(max_length=50), AfterValidator(_each_once)] = ()


class DeskChange(DeskRules):
    """`PATCH /api/v1/desk`. Only the keys given change. With a `revision` that is not the latest: `stale_edit`."""

    model_config = ConfigDict(allow_inf_nan=False)

    revision: Count | None = None


class DeskSetup(Payload):
    """`GET /api/v1/desk`. `DELETE` goes back to kefu.toml."""

    rules: DeskRules
    revision: int
    # The keys whose stored value is used instead of kefu.toml's.
    changed: list[str]
    time_zone: str
    open_now: bool
