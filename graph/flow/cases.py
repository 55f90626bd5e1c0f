"""A shop's own regression conversations: what is done, and what must come of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, Self

from pydantic import Field, JsonValue, TypeAdapter, ValidationError

from graph.engine.tables import Names, Written
from graph.flow.faults import FlowInvalid, Problem
from graph.flow.library_faults import field_faults
from graph.flow.source import Source
from graph.lang.catalogue import FlowNote
from graph.rehearsal import Move, NotNow, Rehearsal, TakeTurn
from graph.state.turn import Customer, TurnResult
from graph.values import Kind, Language, TicketStatus, Tier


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
    # A side flow's name, or `main`.
    flow: str | None = None


class CheckedMove(Written, Move):
    # What the write returns.
    result: JsonValue = None
    # The customer has gone to this page, and stays there.
    page: str | None = None
    expect: Expected = Expected()


class Who(Written):
    id: str | None = None
    tier: Tier = Tier.STANDARD
    locale: Language = "zh"
    context_order_id: str | None = None
    channel: str = "web"
    page: str = ""
    fields: dict[str, str] = {}


class Case(Written):
    name: str
    customer: Who = Who()
    steps: tuple[CheckedMove, ...] = Field(min_length=1)


@dataclass(frozen=True)
class Cases:
    source: Source
    cases: list[Case]

    @classmethod
    def read(cls, text: str) -> Self:
        source = Source(text)
        if not source.data or not isinstance(source.data, list):
            raise FlowInvalid([Problem(1, FlowNote("not_cases"))])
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
                if move.page is not None:
                    talk.customer = talk.customer.but(page=move.page)
                try:
                    fault = next(_faults(move.expect, await talk.make(move, move.result)), None)
                except NotNow as error:
                    fault = str(error)
                if fault:
                    failures.append(self.source.problem((index, "steps", place), f"{case.name}: {fault}"))
                    break
        return failures


def _faults(expected: Expected, result: TurnResult) -> Iterator[str]:
    got = "; ".join(f"{reply.kind}: {reply.text!r}" for reply in result.replies) or "no reply"
    replies = [reply for reply in result.replies if expected.kind in (None, reply.kind)]
    shown = "\n".join(text for reply in replies for text in (reply.text, *(choice.text for choice in reply.choices)))
    if expected.kind and not replies:
        yield f"expected a reply of kind {expected.kind}, got {got}"
    yield from (f"expected {words!r}, got {got}" for words in expected.has if words not in shown)
    yield from (f"did not expect {words!r}, got {got}" for words in expected.lacks if words in shown)
    if expected.flow not in (None, flow := result.trace.flow or "main"):
        yield f"expected the flow {expected.flow}, got {flow}"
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
