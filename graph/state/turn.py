"""One turn as values: what the server hands to the graph, and what it commits afterwards.

A turn changes nothing outside, so the server may throw its result away and run it again.
"""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import JsonValue

from graph.goods import ComparisonRow, ProductCard, ProductEvent
from graph.state.dialogue import Dialogue
from graph.state.inputs import Input
from graph.state.ticket import Awaited, Ticket
from graph.values import (
    Choice,
    ConversationId,
    Holder,
    Kind,
    Language,
    PauseId,
    Role,
    Summary,
    TicketCard,
    TicketId,
    Tier,
    Value,
)
from kb.where import Location


class Customer(Value):
    # `id`, `name` and `tier` come only from the signed identity.
    id: str | None = None
    name: str | None = None
    tier: Tier = Tier.STANDARD
    locale: Language = "zh"
    # From the page's `setContext()`: a hint, never proof.
    context_order_id: str | None = None
    # The product on that page, by its id or its link.
    context_product: str | None = None
    channel: str = "web"
    # The address of the page that the widget is on, as the browser gives it.
    page: str = ""
    # From the page or the channel, and no proof either.
    fields: dict[str, str] = {}

    @property
    def location(self) -> Location:
        return Location(self.channel, self.page)

    @property
    def by_mail(self) -> bool:
        """Then nobody is waiting, and each question back costs hours."""
        return self.channel == "email"


class HistoryLine(NamedTuple):
    role: Role
    kind: Kind
    text: str


@dataclass(frozen=True, slots=True)
class Turn:
    conversation_id: ConversationId
    now: float
    holder: Holder
    customer: Customer
    dialogue: Dialogue
    # Every live ticket of this conversation, and its latest ended ones, oldest first.
    tickets: tuple[Ticket, ...]
    # The last five turns before `inputs`, oldest first.
    history: tuple[HistoryLine, ...]
    # In the log's order. Messages written to a person are never among them.
    inputs: tuple[Input, ...]
    # The position of the last input in the log, which a rehearsal does not have.
    through: int = 0


class Reply(Value):
    kind: Kind
    text: str
    choices: tuple[Choice, ...] = ()
    ticket: TicketCard | None = None
    # `text` says the same as these, for a channel that shows neither.
    products: tuple[ProductCard, ...] = ()
    comparison: tuple[ComparisonRow, ...] = ()
    entry_id: str | None = None
    source: str | None = None
    # A ticket's news reaches the customer even after a takeover; other replies are dropped.
    lasting: bool = False


class Handoff(Value):
    reason: str
    team: str
    priority: int
    summary: Summary


class Effect(Value):
    """A write to the shop. The server performs it after the commit and reports back with `EffectFinished`."""

    ticket_id: TicketId
    pause_id: PauseId
    tool: str
    arguments: dict[str, JsonValue]
    idempotency_key: str


class TraceStep(Value):
    node: str
    type: str
    ticket_id: TicketId | None = None
    read: dict[str, JsonValue] = {}
    # The edge that a node took, or a few words for people.
    decided: str = ""
    awaits: Awaited | None = None
    changed: dict[str, JsonValue] = {}
    ms: float = 0
    tokens: int = 0


class TraceRun(Value):
    """A run of a flow that the turn began or went on with."""

    ticket_id: TicketId
    # A paused run finishes on the version that it began with, which may not be the turn's.
    flow_version: str
    # Only where the customer wanted it done, and did not merely ask about it.
    request: str | None = None


class Trace(Value):
    """Why the turn went as it did."""

    steps: tuple[TraceStep, ...] = ()
    flow_version: str = ""
    # The side flow that took the turn. None for the main flow.
    flow: str | None = None
    knowledge_version: int | None = None
    intent: str | None = None
    layer: str | None = None
    # Such as `model_failed` or `guard_blocked`.
    flags: tuple[str, ...] = ()
    # The customer's word on an outcome, when this turn carried one.
    solved: bool | None = None
    products: tuple[ProductEvent, ...] = ()
    runs: tuple[TraceRun, ...] = ()


@dataclass(frozen=True, slots=True)
class TurnResult:
    dialogue: Dialogue
    # The language to address the customer in from now on.
    language: Language
    trace: Trace
    replies: tuple[Reply, ...] = ()
    # Only those that changed. A run that ended without opening a ticket leaves none.
    tickets: tuple[Ticket, ...] = ()
    # Ignored when a person already has the conversation.
    handoff: Handoff | None = None
    effects: tuple[Effect, ...] = ()
    rating: int | None = None
