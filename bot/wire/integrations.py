"""The REST API for other systems."""

from typing import Annotated, Literal

from pydantic import Field, JsonValue

from bot.wire.agent import Conversation, StaffMessage
from bot.wire.base import Count, Id, Label, PageSize, Payload, Text
from bot.wire.chat import Message
from bot.wire.paging import Paged, PageQuery
from bot.wire.staff import StaffRole
from bot.wire.tickets import Details
from graph.values import Holder, Language, Tier

WebhookEvent = Literal["message.created", "handoff.requested", "ticket.created", "ticket.updated", "ticket.commented"]
Url = Annotated[Text, Field(max_length=2000)]
FieldValue = Annotated[Text, Field(coerce_numbers_to_str=True)]
WaitSeconds = Annotated[float, Field(ge=0, le=60)]


class NewKey(Payload):
    name: Label
    role: StaffRole = StaffRole.AGENT


class ApiKey(NewKey):
    id: str
    created_by: str
    created_at: float
    revoked_at: float | None = None
    # Only in the response that makes it.
    key: str | None = None


class ApiKeyList(Paged):
    items: list[ApiKey]


class WebhookSetup(Payload):
    url: Url
    events: Annotated[list[WebhookEvent], Field(min_length=1, max_length=20)]
    enabled: bool = True


class Webhook(WebhookSetup):
    id: str
    created_at: float
    # Only in the response that makes it.
    secret: str | None = None


class WebhookList(Paged):
    items: list[Webhook]


class WebhookMessage(StaffMessage):
    """The `data` of `message.created`."""

    channel: str
    thread: str | None = None


class Delivery(Payload):
    id: str
    event: WebhookEvent
    body: str
    state: Literal["pending", "delivered", "failed"]
    attempts: int
    # The last try's HTTP status, or why there was none.
    result: str | None = None
    created_at: float
    tried_at: float | None = None


class DeliveryList(Paged):
    items: list[Delivery]


class ConversationQuery(PageQuery):
    status: Holder | None = None
    channel: Label | None = None
    customer_id: Id | None = None
    tag: Label | None = None
    wrap_up: Label | None = None


class ConversationList(Paged):
    items: list[Conversation]


class MessageList(Paged):
    items: list[StaffMessage]


class ChannelCustomer(Payload):
    """Believed as a signed identity is."""

    id: Id
    name: Label | None = None
    tier: Tier = Tier.STANDARD


class ChannelFile(Payload):
    """Kefu fetches it, from a public address or one in `webhooks.private_networks`."""

    url: Url
    name: Text | None = None


class ChannelUpload(Payload):
    name: Text = ""
    language: Language | None = None


class ChannelMessage(Payload):
    """`text` may be empty only beside a file. The ids are those of files uploaded to this thread."""

    client_id: Id
    text: Text = ""
    attachment_ids: Annotated[list[Id], Field(max_length=100)] = []
    attachments: Annotated[list[ChannelFile], Field(max_length=100)] = []
    image_id: Id | None = None
    image_url: Url | None = None
    # For the flow, as `fields.NAME`, and for agents. They stay with the thread.
    fields: Annotated[dict[Id, Annotated[FieldValue, Field(max_length=500)]], Field(max_length=20)] = {}
    customer: ChannelCustomer | None = None
    language: Language | None = None
    # How long to wait for the bot's replies.
    wait_s: WaitSeconds = 30


class ChannelTicket(ChannelMessage):
    """`request` and the keys of `details` are the flow's names."""

    request: Label
    details: Details = {}


class ChannelPoll(Payload):
    after: Count = 0
    limit: PageSize = 50
    # How long to wait for a message while there is none.
    wait_s: WaitSeconds = 0


class ChannelMessages(Payload):
    session_id: str
    status: Holder
    messages: list[Message]


class ChannelReplies(ChannelMessages):
    """`messages` are those after the posted one, whose seq this is."""

    seq: int


class CustomerData(Payload):
    """The stored rows about them, by table. A file's bytes are its row's `content`, in base64."""

    # Where it has what staff wrote for one another, and so is not fit to hand to the customer.
    warning: str | None = None
    tables: dict[str, list[dict[str, JsonValue]]]


class Erased(Payload):
    conversations: int
