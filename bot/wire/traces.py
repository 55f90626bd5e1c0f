"""Why the bot said what it did, and who changed a ticket."""

from pydantic import JsonValue

from bot.wire.base import Payload
from bot.wire.paging import Paged
from graph.state.turn import TraceStep
from graph.values import Kind


class TurnCandidate(Payload):
    id: str
    question: str
    score: float


class TurnLookup(Payload):
    question: str
    decision: str
    confidence: float
    candidates: list[TurnCandidate]


class TurnBlock(Payload):
    guard: str
    found: str


class TurnReply(Payload):
    kind: Kind
    text: str
    entry_id: str | None = None


class TurnTrace(Payload):
    session_id: str
    turn: int
    at: float
    # The customer's messages, and the types of any other inputs, such as `button` or `decided`.
    heard: list[str]
    inputs: list[str]
    replies: list[TurnReply]
    intent: str | None = None
    layer: str | None = None
    confidence: float | None = None
    lookups: list[TurnLookup]
    blocks: list[TurnBlock]
    # What the model wrote, where a guard kept it from the customer.
    blocked_drafts: list[str]
    flags: list[str]
    flow_version: str
    knowledge_version: int | None = None
    steps: list[TraceStep]
    ms: float
    tokens: int


class TurnTraces(Paged):
    """The oldest first."""

    items: list[TurnTrace]


class TimelineChange(Payload):
    field: str
    before: JsonValue = None
    after: JsonValue = None


class TimelineEvent(Payload):
    revision: int
    at: float
    # A name. Absent where the flow made the change, on the customer's word or by the clock.
    author: str | None = None
    decision: str | None = None
    note: str | None = None
    changes: list[TimelineChange]


class Timeline(Paged):
    """The oldest first."""

    items: list[TimelineEvent]
