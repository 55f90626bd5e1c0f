"""The `/chat` namespace, for customers."""

from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Content, Count, FileLimits, Id, Image, Nothing, PageSize, Payload, Text
from graph.goods import ComparisonRow, ProductCard
from graph.values import Attachment, Choice, Holder, Kind, Language, Role, TicketCard


class ChatAuth(Payload):
    """Refused with `bad_token`, `bad_identity`, `wrong_identity` (the token is another user's) or `rate_limited`."""

    token: Id | None = None
    after: Count | None = None
    # Replay at most this many of the newest messages; `history` has the rest.
    tail: PageSize | None = None
    # How far this device has read the token's session.
    read: Count | None = None
    identity: Annotated[Text, Field(max_length=4096)] | None = None
    locale: Annotated[Text, Field(max_length=35)] | None = None


class Status(Payload):
    status: Holder
    # The place in the queue, from 1.
    position: int | None = None
    agent_name: str | None = None
    # A message that was left awaits a person's reply, whoever has the conversation meanwhile.
    left_message: bool | None = None


class Session(Status, FileLimits):
    session_id: str
    token: str
    seq: int
    # How far the customer has read, on any device.
    read: int
    max_message_chars: int


class Head(Status):
    seq: int


class Said(Payload):
    role: Role
    kind: Kind
    text: str
    at: float
    client_id: str | None = None
    reply_to: int | None = None
    sender: str | None = None
    choices: tuple[Choice, ...] | None = None
    ticket: TicketCard | None = None
    # `text` says the same as these two, but for the cards' links.
    products: tuple[ProductCard, ...] | None = None
    comparison: tuple[ComparisonRow, ...] | None = None
    attachments: tuple[Attachment, ...] | None = None
    image: Image | None = None
    source: str | None = None
    # On an `offer`: nobody is serving the queue.
    unattended: bool | None = None
    # What the customer said of an `answer`, or gave to a `rating`.
    helpful: bool | None = None
    score: int | None = None


class Message(Said):
    seq: int


class OtherMessage(Message):
    """From any conversation of a signed-in customer. `seq` counts within that conversation."""

    session_id: str
    channel: str
    unread: bool


class Typing(Payload):
    on: bool


class Action(Payload):
    """Sending one `client_id` again is harmless."""

    client_id: Id


class Send(Content, Action):
    """`text` may be empty only beside a file."""


class Sent(Payload):
    seq: int


class Sync(Payload):
    """The missed messages come again as `message` events, before the acknowledgement."""

    after: Count = 0


class History(Payload):
    before: Count | None = None
    limit: PageSize = 50


class Page(Payload):
    messages: list[Message]
    more: bool


class OtherHistory(Payload):
    """Asking also subscribes the socket to `other_message` and `read`. `before` is a message's `at`."""

    before: Annotated[float, Field(allow_inf_nan=False)] | None = None
    limit: PageSize = 50


class OtherPage(Payload):
    messages: list[OtherMessage]
    more: bool


class Read(Payload):
    """`session_id` names another of the customer's conversations."""

    seq: Count
    session_id: Id | None = None


class ReadMark(Payload):
    session_id: str
    seq: int


class SignedIdentity(Payload):
    identity: Annotated[Text, Field(max_length=4096)]


class Unread(Payload):
    count: int


class Feedback(Payload):
    seq: Count
    helpful: bool


class Click(Payload):
    """The customer opened this product from a card in the message with this `seq`."""

    seq: Count
    product_id: Id


class Rate(Payload):
    """Answers the `rating` message with this `seq`."""

    seq: Count
    score: Annotated[int, Field(ge=1, le=5)]
    comment: Annotated[Text, Field(max_length=1000)] = ""


class LeaveMessage(Action):
    """Answers an `offer`. The message waits on the desk, and the customer goes back to the bot."""

    text: Text
    contact: Annotated[Text, Field(max_length=200)] = ""


class PageContext(Payload):
    """What the page says of itself. Never trusted."""

    url: Annotated[Text, Field(max_length=2000)] | None = None
    title: Annotated[Text, Field(max_length=300)] | None = None
    order_id: Id | None = None
    product_id: Id | None = None
    fields: Annotated[dict[Id, Annotated[Text, Field(max_length=500)]], Field(max_length=20)] = {}


class WidgetPage(Payload):
    """The address of the page that asks. Suggestions whose entries are limited to other places are left out."""

    page: Annotated[Text, Field(max_length=2000)] = ""


class WidgetConfig(Payload):
    """`GET /api/v1/widget`."""

    color: str
    position: Literal["left", "right"]
    avatar: str | None = None
    title: dict[Language, str]
    greeting: dict[Language, str]
    suggestions: dict[Language, list[str]]


TO_CLIENT: dict[str, type[Payload]] = {
    "session": Session,
    "message": Message,
    "status": Status,
    "typing": Typing,
    "head": Head,
    "other_message": OtherMessage,
    "read": ReadMark,
}
# Each event's payload, and what its acknowledgement holds beside `ok`.
TO_SERVER: dict[str, tuple[type[Payload], type[Payload]]] = {
    "send": (Send, Sent),
    "handoff": (Action, Nothing),
    "leave_queue": (Action, Nothing),
    "leave_message": (LeaveMessage, Sent),
    "sync": (Sync, Head),
    "history": (History, Page),
    "other_history": (OtherHistory, OtherPage),
    "read": (Read, Nothing),
    "typing": (Typing, Nothing),
    "feedback": (Feedback, Nothing),
    "click": (Click, Nothing),
    "rate": (Rate, Nothing),
    "context": (PageContext, Nothing),
    # Revokes this socket's token.
    "logout": (Nothing, Nothing),
}
