"""The language model's help with an agent's reply."""

from bot.wire.base import Count, Payload, Text
from graph.values import Language


class SummaryWanted(Payload):
    # The server's, unless given.
    language: Language | None = None


class ReplyToTranslate(Payload):
    text: Text
    # The customer's, unless given.
    language: Language | None = None


class MessageToTranslate(Payload):
    position: Count
    # The server's, unless given.
    language: Language | None = None


class GuardFinding(Payload):
    """A guard's name, and the words that it objected to."""

    guard: str
    found: str


class Assistance(Payload):
    """It is neither stored nor sent. With no `text`, either guards blocked it or there was nothing to go on."""

    text: str | None = None
    blocks: list[GuardFinding] = []
    # The knowledge base's question that a draft is closest to.
    source: str | None = None
    stale: bool = False
    # The shop could not be read, so the draft knows no order.
    without_orders: bool = False
