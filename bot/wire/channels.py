"""Setting channels up."""

from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Label, Payload, Text
from bot.wire.delivery import DeliveryReason
from graph.values import Language

Wording = dict[Language, str]
ChannelActivity = Literal["callback", "pull", "fetch", "send", "report", "test"]


class ChannelField(Payload):
    name: str
    label: Wording
    help: Wording | None = None
    kind: Literal["text", "secret", "number", "switch", "choice"]
    required: bool
    options: list[str]
    # What is set, or else the default. Never given for a secret. A switch is `true` or `false`.
    value: str | None = None
    is_set: bool


class ChannelFault(Payload):
    reason: DeliveryReason
    # The service's own words.
    detail: str
    advice: Wording | None = None
    during: ChannelActivity
    at: float


class ChannelView(Payload):
    name: str
    title: Wording
    help: Wording | None = None
    # Left out while it is not set up. One from the settings cannot be changed through the API.
    source: Literal["settings", "page"] | None = None
    # What the service must call, after Kefu's address. `callback_url` is all of it, when `public_url` is set.
    callback_path: str | None = None
    callback_url: str | None = None
    fields: list[ChannelField]
    # The last one, until the same thing works again.
    error: ChannelFault | None = None
    received_at: float | None = None


class ChannelList(Payload):
    items: list[ChannelView]


class ChannelSetup(Payload):
    """A secret that is left out or empty is kept. Any other field then has its default."""

    values: Annotated[dict[Label, Annotated[Text, Field(max_length=4000)]], Field(max_length=50)]
