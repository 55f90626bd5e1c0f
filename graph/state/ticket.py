"""A ticket: one run of a flow inside a conversation.

A run is a draft until a step opens it. Only then does it get a reference and reach the staff.
"""

import random
import secrets
from decimal import Decimal
from enum import StrEnum
from typing import Self

from pydantic import Field, JsonValue

from graph.goods import ProductQuery
from graph.reading import CONFIRM_BELOW, Intent, Mode, Urgency
from graph.shop import Order
from graph.values import Attachment, Choice, Kind, PauseId, Proposal, Summary, TicketId, TicketStatus, Value

REFERENCE_PREFIX = "KF-"
# No vowels, so no words, and nothing that is easily misread.
_LETTERS = "BCDFGHJKMNPQRSTVWXYZ"
_SIGNS = _LETTERS + "23456789"
_NOTES_KEPT = 10
_ATTACHMENTS_KEPT = 20


class TicketOutline(Value):
    """What the server indexes and shows to staff."""

    id: TicketId
    reference: str
    title: str
    status: TicketStatus
    intent: str
    request: str | None
    team: str
    priority: int
    details: dict[str, str]
    image_ids: tuple[str, ...]
    files: tuple[Attachment, ...] = ()
    amount: Decimal | None
    flow_version: str
    # False once nothing can resume it.
    live: bool
    # New for every pause.
    pause_id: PauseId | None
    # Set while a person's decision is awaited.
    review: Summary | None
    wake_at: float | None
    # The words of the customer, or of whoever opened it.
    description: str = ""
    result: TicketStatus | None = None
    moves_money: bool = False
    asked_amount: Decimal | None = None
    proposal: Proposal | None = None
    # The last review that nobody decided in time.
    timed_out: PauseId | None = None
    lapsed: bool = False

    @property
    def order_id(self) -> str | None:
        return self.details.get("order")


class Cause(StrEnum):
    """What started a run."""

    MESSAGE = "message"
    PICK = "pick"
    BUTTON = "button"
    NOT_HELPED = "not_helped"
    NONE_OF_THESE = "none_of_these"
    TOO_LATE = "too_late"
    # An agent, for the customer.
    AGENT = "agent"


class Origin(Value):
    """What the customer put in."""

    cause: Cause = Cause.MESSAGE
    text: str = ""
    at: float = 0
    # The agent who started it for them.
    staff_id: str | None = None
    # What they added later.
    notes: tuple[str, ...] = ()
    image_ids: tuple[str, ...] = ()
    # The attachments that are not pictures.
    files: tuple[Attachment, ...] = ()

    def with_attachments(self, later: "Origin") -> Self:
        return self.but(
            image_ids=tuple(dict.fromkeys((*self.image_ids, *later.image_ids)))[-_ATTACHMENTS_KEPT:],
            files=tuple(dict.fromkeys((*self.files, *later.files)))[-_ATTACHMENTS_KEPT:],
        )


class TicketFindings(Value):
    """What has been understood and looked up."""

    intent: str = Intent.CONSULT
    confidence: float = 1
    request: str | None = None
    mode: Mode | None = None
    urgency: Urgency = Urgency.NORMAL
    # What is matched against the knowledge base: the message, or a follow-up made to stand alone.
    question: str = ""
    plain: bool = False
    # It tells something, and does not ask.
    statement: bool = False
    # It tells of faulty goods, and names no remedy.
    fault: bool = False
    # Other requests that it may be, to offer beside `request`.
    rivals: tuple[str, ...] = ()
    # The customer says that a parcel marked as delivered has not come.
    not_received: bool = False
    # "One more", so not about an earlier ticket.
    also: bool = False
    # The entry that the customer picked.
    entry_id: str | None = None
    # What is asked of the catalogue.
    query: ProductQuery | None = None
    category: str = ""
    details: dict[str, str] = Field(default_factory=dict)
    # Details that were taken as free text, and have not been shown back yet.
    unchecked: tuple[str, ...] = ()
    # Orders that the customer has said it is not.
    ruled_out: tuple[str, ...] = ()
    # Set only once the customer has been shown to own it.
    order: Order | None = None
    results: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def sure(self) -> bool:
        return self.confidence >= CONFIRM_BELOW


class Awaited(StrEnum):
    DETAIL = "detail"
    CONFIRMATION = "confirmation"
    # Whatever a reviewer asked for.
    INFORMATION = "information"
    # Solved or not. The customer is free to ignore it.
    FEEDBACK = "feedback"
    REVIEW = "review"
    EFFECT = "effect"
    PERSON = "person"


class PausePrompt(Value):
    kind: Kind
    text: str
    choices: tuple[Choice, ...] = ()


class Pause(Value):
    id: PauseId
    node: str
    awaited: Awaited
    since: float
    wake_at: float | None = None
    prompt: PausePrompt | None = None
    detail: str | None = None
    # How often this has been asked, this time included.
    asks: int = 1
    review: Summary | None = None


class Control(Value):
    flow_version: str = ""
    pause: Pause | None = None
    # Of the nodes that have `max_visits`.
    visits: dict[str, int] = Field(default_factory=dict)
    corrections: int = 0
    # Corrected after it was opened.
    amended: bool = False


class Write(Value):
    tool: str
    arguments: dict[str, JsonValue]


class TicketOutcome(Value):
    reference: str = ""
    title: str = ""
    status: TicketStatus = TicketStatus.ASKING
    # Approved, done or rejected. It outlasts `status`, which goes on to closed.
    result: TicketStatus | None = None
    team: str = ""
    priority: int = 0
    moves_money: bool = False
    amount: Decimal | None = None
    # What `amount` was, before a reviewer approved less.
    asked_amount: Decimal | None = None
    # A reviewer set `amount`, so nothing may pay by what was asked for.
    reduced: bool = False
    proposal: Proposal | None = None
    # The reviewer's or the shop's words for the customer.
    note: str = ""
    decided_by: str | None = None
    # A reviewer has escalated it, asked for more or rejected it, so only a person may approve it.
    questioned: bool = False
    # The last review that nobody decided in time.
    timed_out: PauseId | None = None
    # It left a review by the `timed_out` edge, and has not been in one since.
    lapsed: bool = False
    # Why a look-up or a write failed, for staff.
    error: str = ""
    # What has happened so far, for staff.
    tried: tuple[str, ...] = ()
    # The writes that would undo this ticket's, oldest first.
    undo: tuple[Write, ...] = ()
    undoing: bool = False


class Ticket(Value):
    id: TicketId
    input: Origin = Origin()
    findings: TicketFindings = Field(default_factory=TicketFindings)
    control: Control = Field(default_factory=Control)
    outcome: TicketOutcome = TicketOutcome()

    @property
    def opened(self) -> bool:
        return bool(self.outcome.reference)

    @property
    def awaited(self) -> Awaited | None:
        return self.control.pause.awaited if self.control.pause else None

    @property
    def undecided(self) -> bool:
        """Opened, and still waiting for a reviewer's first word on it."""
        return self.opened and self.outcome.result is None and self.awaited in (Awaited.REVIEW, Awaited.INFORMATION)

    def with_words(self, text: str, sent: Origin | None = None) -> Self:
        """With more of what the customer has said or sent, also in a review under way."""
        origin, pause = self.input, self.control.pause
        fresh = bool(text) and text not in (origin.text, *origin.notes) and len(origin.notes) < _NOTES_KEPT
        if fresh and pause and pause.review:
            pause = pause.but(review=pause.review.but(request=f"{pause.review.request}\n{text}"))
        origin = origin.but(notes=(*origin.notes, text) if fresh else origin.notes)
        origin = origin.with_attachments(sent) if sent else origin
        return self.but(input=origin, control=self.control.but(pause=pause))

    def with_details(self, details: dict[str, str], unchecked: tuple[str, ...] = ()) -> Self:
        pause = self.control.pause
        if pause and pause.review:
            pause = pause.but(review=pause.review.but(entities=pause.review.entities | details))
        unchecked = (*(name for name in self.findings.unchecked if name not in details), *unchecked)
        findings = self.findings.but(details=self.findings.details | details, unchecked=unchecked)
        return self.but(findings=findings, control=self.control.but(pause=pause))

    def outline(self) -> TicketOutline:
        pause, outcome = self.control.pause, self.outcome
        return TicketOutline(
            id=self.id,
            reference=outcome.reference,
            title=outcome.title,
            status=outcome.status,
            intent=self.findings.intent,
            request=self.findings.request,
            team=outcome.team,
            priority=outcome.priority,
            details=self.findings.details,
            image_ids=self.input.image_ids,
            files=self.input.files,
            amount=outcome.amount,
            flow_version=self.control.flow_version,
            live=pause is not None,
            pause_id=pause.id if pause else None,
            review=pause.review if pause else None,
            wake_at=pause.wake_at if pause else None,
            description="\n".join(filter(None, (self.input.text, *self.input.notes))),
            result=outcome.result,
            moves_money=outcome.moves_money,
            asked_amount=outcome.asked_amount,
            proposal=outcome.proposal,
            timed_out=outcome.timed_out,
            lapsed=outcome.lapsed,
        )


_IDS = random.Random()


def new_ticket_id() -> TicketId:
    # Every run takes one, and asking the system would give up the GIL in the middle of each turn.
    return TicketId(_IDS.randbytes(12).hex())


def new_pause_id() -> PauseId:
    return PauseId(secrets.token_hex(12))


def new_reference() -> str:
    """Every other sign is a letter, so that no part of it reads as an order number."""
    return REFERENCE_PREFIX + "".join(secrets.choice(_SIGNS if place % 2 else _LETTERS) for place in range(8))
