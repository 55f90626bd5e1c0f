"""What one customer message says, taken alone. The dialogue decides what to do about it."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict

from graph.values import Language

CONFIRM_BELOW = 0.6
"""Under this confidence an intent is a guess, to be confirmed with the customer."""

Layer = Literal["rules", "examples", "model"]


class Intent(StrEnum):
    """The built-in intents. Where several apply, the earlier leads. A shop's own are plain strings."""

    HIGH_RISK = "high_risk"
    HUMAN = "human"
    REFUND = "refund"
    COMPLAINT = "complaint"
    LOGISTICS = "logistics"
    ACCOUNT = "account"
    CONSULT = "consult"


PERSON_FOR = (Intent.HIGH_RISK, Intent.HUMAN, Intent.COMPLAINT)
"""These go to a person, whatever else they ask."""


class Request(StrEnum):
    """The built-in requests about the customer's own order. A shop's own are plain strings."""

    TRACK = "track"
    HURRY = "hurry"
    CANCEL = "cancel"
    CHANGE_ADDRESS = "change_address"
    REFUND = "refund"
    RETURN = "return"
    EXCHANGE = "exchange"
    PRICE_PROTECTION = "price_protection"
    INVOICE = "invoice"
    STATUS = "status"
    REPAIR = "repair"
    MISSING_ITEM = "missing_item"
    INSTALL = "install"
    RESCHEDULE = "reschedule"
    CHANGE_CONTACT = "change_contact"
    CHANGE_INVOICE = "change_invoice"
    INVOICE_STATUS = "invoice_status"
    ORDER_DETAILS = "order_details"


class Mode(StrEnum):
    """Whether the customer wants a request carried out or explained."""

    DO = "do"
    ASK = "ask"
    UNCLEAR = "unclear"


class Act(StrEnum):
    """A move in the conversation itself."""

    GREETING = "greeting"
    THANKS = "thanks"
    ACKNOWLEDGE = "acknowledge"
    GOODBYE = "goodbye"
    SMALL_TALK = "small_talk"
    YES = "yes"
    NO = "no"
    CANCEL = "cancel"  # Drop the current request. Cancelling an order is `Request.CANCEL`.
    CORRECT = "correct"
    FAILED = "failed"
    DONT_KNOW = "dont_know"
    LINK = "link"  # A link, and nothing to read beside it.


class EntityKind(StrEnum):
    """The built-in kinds of detail. A shop's own patterns add kinds that are plain strings."""

    ORDER = "order"
    TRACKING = "tracking"
    PHONE = "phone"
    PRODUCT = "product"
    ADDRESS = "address"
    RECIPIENT = "recipient"
    COMPANY = "company"
    TAX_ID = "tax_id"
    EMAIL = "email"
    AMOUNT = "amount"
    TIME = "time"
    NUMBER = "number"  # Nothing in the message says what it numbers, so the prompt decides.


class Urgency(StrEnum):
    CRITICAL = "critical"
    HIGH = "high"
    NORMAL = "normal"
    LOW = "low"


class _Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Entity(_Frozen):
    kind: str
    value: str


class Guess(_Frozen):
    intent: str
    score: float


class Part(_Frozen):
    """One of the separate things that a message asks for."""

    text: str
    intent: str
    confidence: float
    request: str | None = None
    mode: Mode | None = None
    fault: bool = False
    """It tells of goods that are faulty, damaged or wrong, and names no remedy."""
    rivals: tuple[str, ...] = ()
    """Other requests that it may well be, likeliest first."""
    entities: tuple[Entity, ...] = ()


class Reading(_Frozen):
    text: str
    intent: str
    confidence: float
    layer: Layer
    runners_up: tuple[Guess, ...] = ()
    parts: tuple[Part, ...] = ()
    """In the order written. One for an ordinary message; none when it is only an act or only details."""
    request: str | None = None
    mode: Mode | None = None
    """Set whenever `request` is. A question about a request has the request, `Mode.ASK` and the intent consult."""
    fault: bool = False
    rivals: tuple[str, ...] = ()
    act: Act | None = None
    """With no `parts` the act is the whole message; with some, it comes with a request ("never mind, where is it?")."""
    also: bool = False
    """One more order or request, as opposed to a correction."""
    follow_up: bool = False
    """Elliptical: it leans on earlier messages."""
    question: bool = False
    solved: bool | None = None
    """Whether the customer says that their problem is solved, if they say."""
    rating: int | None = None
    entities: tuple[Entity, ...] = ()
    """In the order written. A value that the customer takes back ("not A but B") is in `retracted` instead."""
    retracted: tuple[Entity, ...] = ()
    bare: bool = False
    """Nothing but details and filler."""
    urgency: Urgency = Urgency.NORMAL
    language: Language | None = None

    @property
    def sure(self) -> bool:
        return self.confidence >= CONFIRM_BELOW

    @property
    def numbered(self) -> bool:
        """Whether it holds the number of an order or a parcel."""
        return bool(self.values(EntityKind.ORDER, EntityKind.TRACKING, EntityKind.NUMBER))

    def values(self, *kinds: str) -> tuple[str, ...]:
        """The values of the entities of these kinds, in the order written."""
        return tuple(entity.value for entity in self.entities if entity.kind in kinds)
