"""Everything that can start a turn. The server stores these in the conversation's log."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from graph.values import Attachment, AttachmentKind, PauseId, Proposal, TicketId, Value, Verdict


class CustomerMessage(Value):
    type: Literal["message"] = "message"
    text: str
    attachments: tuple[Attachment, ...] = ()
    # A picture, as release 0.1.0 stored it.
    image_id: str | None = None
    # Set when another system already knows what is wanted.
    request: str | None = None
    details: dict[str, str] = {}

    @property
    def image_ids(self) -> tuple[str, ...]:
        pictures = tuple(each.id for each in self.attachments if each.kind is AttachmentKind.IMAGE)
        return (self.image_id,) if self.image_id else pictures

    @property
    def files(self) -> tuple[Attachment, ...]:
        """The attachments that are not pictures."""
        return tuple(each for each in self.attachments if each.kind is not AttachmentKind.IMAGE)


class ButtonPressed(Value):
    """The "talk to a person" button."""

    type: Literal["button"] = "button"


class Decided(Value):
    type: Literal["decided"] = "decided"
    ticket_id: TicketId
    pause_id: PauseId
    verdict: Verdict
    note: str
    by: str
    # What is approved, where that is less than was asked for.
    amount: Decimal | None = None
    # With `escalate`: it was an approval, above this reviewer's limit.
    proposal: Proposal | None = None


class RequestStarted(Value):
    """An agent makes a request for the customer. The run takes `ticket_id`."""

    type: Literal["request"] = "request"
    ticket_id: TicketId
    request: str
    details: dict[str, str]
    text: str = ""
    by: str
    staff_id: str


class TimerFired(Value):
    """A ticket's `wake_at` has come."""

    type: Literal["timer"] = "timer"
    ticket_id: TicketId
    pause_id: PauseId


class EffectFinished(Value):
    """The result of an `Effect`. `unknown` means that the shop may or may not have acted."""

    type: Literal["effect"] = "effect"
    ticket_id: TicketId
    pause_id: PauseId
    outcome: Literal["ok", "failed", "unknown"]
    result: JsonValue = None
    error: str = ""


class Released(Value):
    """The customer is no longer with a person, or waiting for one."""

    type: Literal["released"] = "released"
    how: Literal["released", "closed", "left_queue"]
    # At a close.
    ask_for_rating: bool = True


class Rated(Value):
    type: Literal["rated"] = "rated"
    score: int
    comment: str = ""


Input = Annotated[
    CustomerMessage | ButtonPressed | Decided | RequestStarted | TimerFired | EffectFinished | Released | Rated,
    Field(discriminator="type"),
]
