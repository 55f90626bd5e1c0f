"""A shop's own regression conversations: what is done, and what must come of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field, JsonValue, TypeAdapter, ValidationError, model_validator

from graph.engine.tables import Names, Written
from graph.flow.load import field_faults
from graph.flow.source import FlowInvalid, Problem, Source
from graph.rehearsal import NotNow, Rehearsal, TakeTurn
from graph.state.turn import Customer, TurnResult
from graph.values import Kind, Language, TicketStatus, Tier, Verdict

_MOVES = ("say", "button", "decide", "write", "release", "wait_hours")


class ExpectedTicket(Written):
    request: str | None = None
    status: TicketStatus | None = None
    team: str | None = None
    priority: int | None = None
    details: dict[str, str] = Field(default_factory=dict)


class Expected(Written):
    # A reply of this kind comes, and it is the one that `has` and `lacks` look at.
    kind: Kind | None = None
    has: Names = ()
    lacks: Names = ()
    # The reason, or false for no handoff.
    handoff: Literal[False] | str | None = None
    ticket: ExpectedTicket | None = None


class Move(Written):
    say: Names = ()
    button: bool = False
    decide: Verdict | None = None
    note: str = ""
    # How the write that is under way turns out, and what it returns.
    write: Literal["ok", "failed", "unknown"] | None = None
    result: JsonValue = None
    release: Literal["released", "closed", "left_queue"] | None = None
    wait_hours: float = Field(default=0, ge=0)
    expect: Expected = Expected()

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(bool(getattr(self, move)) for move in _MOVES) != 1:
            raise ValueError(f"a step has exactly one of {', '.join(_MOVES)}")
        return self


class Who(Written):
    id: str | None = None
    tier: Tier = Tier.STANDARD
    locale: Language = "zh"
    context_order_id: str | None = None


class Case(Written):
    name: str
    customer: Who = Who()
    steps: tuple[Move, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Cases:
    source: Source
    cases: list[Case]

    @classmethod
    def read(cls, text: str) -> Self:
        source = Source(text)
        if not source.data or not isinstance(source.data, list):
            raise FlowInvalid([Problem(1, "this must be a list of conversations, each with a `name` and `steps`")])
        try:
            return cls(source, TypeAdapter(list[Case]).validate_python(source.data))
        except ValidationError as error:
            raise FlowInvalid([source.problem(*fault) for fault in field_faults(error, ())]) from None

    async def failures(self, take_turn: TakeTurn) -> list[Problem]:
        """The first failing step of each conversation."""
        failures = []
        for index, case in enumerate(self.cases):
            talk = Rehearsal(take_turn, Customer(**case.customer.model_dump()))
            for place, move in enumerate(case.steps):
                try:
                    fault = next(_faults(move.expect, await _make(move, talk)), None)
                except NotNow as error:
                    fault = str(error)
                if fault:
                    failures.append(self.source.problem((index, "steps", place), f"{case.name}: {fault}"))
                    break
        return failures


async def _make(move: Move, talk: Rehearsal) -> TurnResult:
    if move.say:
        return await talk.say(*move.say)
    if move.decide:
        return await talk.decide(move.decide, move.note)
    if move.write:
        return await talk.finish_effect(move.write, move.result, move.note)
    if move.release:
        return await talk.release(move.release)
    return await (talk.press_button() if move.button else talk.wait(move.wait_hours * 3600))


def _faults(expected: Expected, result: TurnResult) -> Iterator[str]:
    got = "; ".join(f"{reply.kind}: {reply.text!r}" for reply in result.replies) or "no reply"
    replies = [reply for reply in result.replies if expected.kind in (None, reply.kind)]
    shown = "\n".join(text for reply in replies for text in (reply.text, *(choice.text for choice in reply.choices)))
    if expected.kind and not replies:
        yield f"expected a reply of kind {expected.kind}, got {got}"
    yield from (f"expected {words!r}, got {got}" for words in expected.has if words not in shown)
    yield from (f"did not expect {words!r}, got {got}" for words in expected.lacks if words in shown)
    reason = result.handoff.reason if result.handoff else False
    if expected.handoff is not None and expected.handoff != reason:
        yield f"expected the handoff {expected.handoff or 'none'}, got {reason or 'none'}"
    if wanted := expected.ticket:
        fields = wanted.model_dump(mode="json", exclude_defaults=True)
        found = [ticket.outline().model_dump(mode="json", include=set(fields)) for ticket in result.tickets]
        for each in found:
            if "details" in each:
                each["details"] = {name: each["details"].get(name) for name in wanted.details}
        if fields not in found:
            yield f"expected a ticket with {fields}, got {found or 'none'}"
