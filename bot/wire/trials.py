"""Trying the draft: playgrounds, single nodes, saved cases and replays."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from bot.wire.base import Id, Label, PageSize, Payload, Text
from bot.wire.flows import FlowChoice
from bot.wire.paging import Paged, PageQuery
from graph.rehearsal import Move
from graph.state.turn import TraceStep
from graph.values import Kind, Language, TicketStatus, Tier

LONGEST_UTTERANCE = 20_000
LONGEST_WAIT_HOURS = 24 * 366
Utterance = Annotated[Text, Field(max_length=LONGEST_UTTERANCE)]
TrialTarget = Literal["draft", "live"]


class TrialCustomer(Payload):
    """With an `id`, the customer is signed in, and the shop is asked for that customer's real orders."""

    id: Utterance | None = None
    tier: Tier = Tier.STANDARD
    locale: Language = "zh"
    context_order_id: Utterance | None = None
    channel: Utterance = "web"
    # Such as `https://shop.example.com/help`, `shop.example.com` or `/help`.
    page: Utterance = ""
    fields: Annotated[dict[Utterance, Utterance], Field(max_length=20)] = {}


class TrialMove(Payload, Move):
    """Exactly one thing that happens: the customer writes or presses the button, an agent decides or lets the
    customer go, the shop finishes a write, or time passes."""

    say: Annotated[tuple[Utterance, ...], Field(max_length=50)] = ()
    note: Utterance = ""
    wait_hours: Annotated[float, Field(ge=0, le=LONGEST_WAIT_HOURS)] = 0


class TrialReply(Payload):
    kind: Kind
    text: str
    choices: list[str]
    entry_id: str | None = None


class TrialTicket(Payload):
    title: str
    status: TicketStatus
    team: str


class TrialHandoff(Payload):
    reason: str
    team: str


class TrialWrite(Payload):
    """What would have been sent to the shop. `arguments` is JSON."""

    tool: str
    arguments: str


class TrialOutcome(Payload):
    replies: list[TrialReply]
    tickets: list[TrialTicket]
    writes: list[TrialWrite]
    handoff: TrialHandoff | None = None


class TrialTurn(TrialOutcome):
    flow_version: str
    # The side flow that took the turn, if one did.
    flow: str | None = None
    intent: str | None
    trace: list[TraceStep]
    awaits: list[Literal["decision", "write", "release"]]


class TrialStart(Payload):
    target: TrialTarget = "draft"
    customer: TrialCustomer = TrialCustomer()


class TrialStarted(Payload):
    id: str


class TrialNodeRun(TrialStart, FlowChoice):
    """The text is read as a first message is. `intent`, `request` and `details` replace what is found in it."""

    node: Id
    text: Utterance = ""
    intent: Id | None = None
    request: Id | None = None
    details: Annotated[dict[Id, Utterance], Field(max_length=50)] = {}


class CaseStep(Payload):
    move: TrialMove
    replies: list[TrialReply]


class CaseScript(Payload):
    customer: TrialCustomer
    steps: list[CaseStep]


class CaseView(CaseScript):
    id: str
    name: str
    conversation_id: str | None
    author: str
    created_at: float


class CaseList(Paged):
    items: list[CaseView]


class CaseNew(Payload):
    name: Label
    conversation_id: Id | None = None
    playground_id: Id | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.conversation_id is None) == (self.playground_id is None):
            raise ValueError("give either conversation_id or playground_id")
        return self


class ReplayRequest(PageQuery):
    """One page of a replay. A page ends early when it has taken a few seconds."""

    of: Literal["conversations", "cases"]
    limit: PageSize = 20
    with_model: bool = True


class ReplayStep(Payload):
    """`expected` is given where the draft's replies are not what a case has saved."""

    move: TrialMove
    live: TrialOutcome
    draft: TrialOutcome
    changed: bool
    expected: list[TrialReply] | None = None


class ReplayResult(Payload):
    """`id` is the conversation's or the case's. Steps are given only where something changed or failed."""

    id: str
    name: str
    changed: bool
    failed: bool
    steps: list[ReplayStep]


class ReplayPage(Paged):
    draft_revision: str
    items: list[ReplayResult]
