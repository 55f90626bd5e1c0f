"""Ids and small values that the graph shares with the server."""

from decimal import Decimal
from enum import StrEnum
from typing import Any, Literal, NewType, Self, get_args

from pydantic import BaseModel, ConfigDict

ConversationId = NewType("ConversationId", str)
TicketId = NewType("TicketId", str)
PauseId = NewType("PauseId", str)
Language = Literal["zh", "en"]
LANGUAGES: tuple[Language, ...] = get_args(Language)
_set = object.__setattr__


class Value(BaseModel):
    model_config = ConfigDict(frozen=True)

    def but(self, **changes: Any) -> Self:
        """A copy with these fields changed."""
        if self.__pydantic_private__ or self.__pydantic_extra__:
            return self.model_copy(update=changes)
        return self.trusted(self.__dict__ | changes, self.__pydantic_fields_set__.union(changes))

    @classmethod
    def trusted(cls, fields: dict[str, Any], given: set[str] | None = None) -> Self:
        """From all its fields, unchecked. A turn makes a dozen, and `model_construct` takes five times as long."""
        made = cls.__new__(cls)
        _set(made, "__dict__", fields)
        _set(made, "__pydantic_fields_set__", set(fields) if given is None else given)
        _set(made, "__pydantic_extra__", None)
        _set(made, "__pydantic_private__", None)
        return made


class Holder(StrEnum):
    BOT = "bot"
    QUEUED = "queued"
    AGENT = "agent"
    CLOSED = "closed"


class Role(StrEnum):
    CUSTOMER = "customer"
    BOT = "bot"
    AGENT = "agent"
    SYSTEM = "system"


class Kind(StrEnum):
    TEXT = "text"
    ANSWER = "answer"
    CHOICES = "choices"
    ASK = "ask"
    TICKET = "ticket"
    HANDOFF = "handoff"
    MISS = "miss"
    RATING = "rating"
    # An offer to leave a message or go back to the bot, made by the desk when nobody comes.
    OFFER = "offer"
    # Seen by staff only.
    NOTE = "note"


class Tier(StrEnum):
    STANDARD = "standard"
    VIP = "vip"
    ENTERPRISE = "enterprise"


class Verdict(StrEnum):
    APPROVE = "approve"
    REJECT = "reject"
    ESCALATE = "escalate"
    REQUEST_INFO = "request_info"


class TicketStatus(StrEnum):
    ASKING = "asking"
    REVIEW = "review"
    WORKING = "working"
    WITH_PERSON = "with_person"
    APPROVED = "approved"
    DONE = "done"
    REJECTED = "rejected"
    CANCELLED = "cancelled"
    CLOSED = "closed"


# The rest have an outcome, and need nobody.
OPEN_STATUSES = (TicketStatus.ASKING, TicketStatus.REVIEW, TicketStatus.WORKING, TicketStatus.WITH_PERSON)


class Proposal(Value):
    """An approval that was above its reviewer's limit. Its note waits until the same amount is approved."""

    by: str
    amount: Decimal | None = None
    note: str = ""


class Sentiment(StrEnum):
    POSITIVE = "positive"
    NEUTRAL = "neutral"
    NEGATIVE = "negative"
    ANGRY = "angry"


class Summary(Value):
    """What a person needs to take over, in the staff's language."""

    request: str
    entities: dict[str, str]
    tried: tuple[str, ...]
    suggested_action: str
    # None in a summary that the graph did not make, or made before it read sentiment.
    sentiment: Sentiment | None = None


class OrderCard(Value):
    order_id: str
    title: str
    status: str = ""
    amount: str = ""


class Choice(Value):
    """Picking a choice sends its text."""

    text: str
    order: OrderCard | None = None


class TicketCard(Value):
    """A ticket as its customer sees it, in the customer's language."""

    reference: str
    title: str
    status: TicketStatus
    details: dict[str, str]


class AttachmentKind(StrEnum):
    IMAGE = "image"
    VIDEO = "video"
    AUDIO = "audio"
    DOCUMENT = "document"


class Attachment(Value):
    """A file in a message. `url` is relative to the server's base, and needs its conversation's token or staff's."""

    id: str
    kind: AttachmentKind
    name: str
    media_type: str
    size: int
    url: str
    # Of an image.
    width: int | None = None
    height: int | None = None
