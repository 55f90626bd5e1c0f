"""Why the bot said what it did, and who changed a ticket."""

from pydantic import JsonValue

from bot.wire.base import Payload
from bot.wire.paging import Paged
from graph.state.turn import TraceStep
from graph.values import Kind, Proposal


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


class TurnCommand(Payload):
    """One thing that a message was taken to mean. The `interpret` step has the whole of it."""

    command: str
    intent: str | None = None
    request: str | None = None
    details: dict[str, str] = {}
    question: str | None = None
    choice: str | None = None
    # Details that the customer called wrong.
    wrong: list[str] = []
    solved: bool | None = None
    score: int | None = None
    act: str | None = None


class TurnMeaning(Payload):
    text: str
    commands: list[TurnCommand]
    # Why other commands, or details of these, were dropped.
    refused: list[str] = []


class TurnRun(Payload):
    """A run of a flow. Its steps carry its `ticket_id`."""

    ticket_id: str
    flow_version: str
    request: str | None = None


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
    # One for each message. A turn taken by 0.1.0 has none.
    meanings: list[TurnMeaning]
    runs: list[TurnRun]
    # What the flow calls the commands' and the runs' requests, by language. Only a trace read singly has them.
    request_titles: dict[str, dict[str, str]] = {}
    lookups: list[TurnLookup]
    blocks: list[TurnBlock]
    # What the model wrote, where a guard kept it from the customer.
    blocked_drafts: list[str]
    flags: list[str]
    # That of the first run. A paused ticket finishes on the version that it began with.
    flow_version: str
    # The side flow that took the turn, if one did.
    flow: str | None = None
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
    # What the customer was told.
    note: str | None = None
    # Private.
    comment: str | None = None
    proposal: Proposal | None = None
    # Something that changed nothing, such as a missed deadline.
    event: str | None = None
    changes: list[TimelineChange]


class Timeline(Paged):
    """The oldest first."""

    items: list[TimelineEvent]
