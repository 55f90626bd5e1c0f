"""What a node returns, and what wakes it after a pause. The runner applies a step and traces it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from pydantic import JsonValue

from graph.goods import ProductEvent
from graph.state.dialogue import Dialogue, Offer
from graph.state.inputs import Decided, EffectFinished, Released, TimerFired
from graph.state.ticket import Awaited, PausePrompt, Ticket, TicketFindings, TicketOutcome, Write
from graph.state.turn import Reply
from graph.values import Summary


class Stuck(Exception):
    """The run cannot go on."""


@dataclass(frozen=True, slots=True)
class TransferRequest:
    """A wish for a person. A turn grants only its most urgent one."""

    reason: str
    team: str
    priority: int
    notice: str
    suggestion: str


@dataclass(frozen=True, kw_only=True)
class Step:
    say: Sequence[Reply] = ()
    # Shown under the last reply.
    offers: Sequence[Offer] = ()
    findings: TicketFindings | None = None
    outcome: TicketOutcome | None = None
    dialogue: Dialogue | None = None
    # The conversation's other tickets, changed.
    others: Sequence[Ticket] = ()
    transfer: TransferRequest | None = None
    # A line for whoever takes over, in the staff's language.
    tried: str = ""
    # For the trace.
    read: Mapping[str, JsonValue] = field(default_factory=dict)
    flags: Sequence[str] = ()
    products: Sequence[ProductEvent] = ()


@dataclass(frozen=True)
class Go(Step):
    """Follow the edge of this name, or else the default one."""

    edge: str = "done"


@dataclass(frozen=True)
class AskCustomer(Step):
    prompt: PausePrompt
    awaited: Awaited = Awaited.DETAIL
    detail: str | None = None
    asks: int = 1
    wake_after_s: float | None = None


@dataclass(frozen=True)
class AwaitReview(Step):
    summary: Summary
    wake_after_s: float | None = None


@dataclass(frozen=True)
class AwaitEffect(Step):
    write: Write
    # The idempotency key, when the write must happen once across tickets.
    key: str = ""


@dataclass(frozen=True)
class AwaitPerson(Step):
    pass


@dataclass(frozen=True, slots=True)
class Answered:
    """The customer gave what was asked. Any details are already in the ticket."""

    text: str = ""
    yes: bool = True


@dataclass(frozen=True, slots=True)
class Unanswered:
    """The customer replied, but not with what was asked."""


@dataclass(frozen=True, slots=True)
class Interrupted:
    """A person has the conversation, so the answer will not come this way."""


Signal = Answered | Unanswered | Interrupted | Decided | TimerFired | EffectFinished | Released
