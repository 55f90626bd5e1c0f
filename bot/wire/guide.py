"""The guide that leads a new shop's admin through the first hour."""

from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Id, Payload

GuideStepName = Literal["faq", "topics", "trial", "publish", "staff", "connect"]


class GuideChoices(Payload):
    """What the admins have said. A new install with no demo begins `open`."""

    open: bool = False
    # The steps that they have gone on from.
    passed: Annotated[list[GuideStepName], Field(max_length=6)] = []
    # The `trades` of `CommonTopics` that the shop is in, and the topics that it has no use for.
    trades: Annotated[list[Id], Field(max_length=20)] = ["goods"]
    not_needed: Annotated[list[Id], Field(max_length=500)] = []
    # How many questions they have tried.
    tried: Annotated[int, Field(ge=0, le=1000)] = 0


class Guide(GuideChoices):
    """`done` is worked out from the shop as it is now."""

    done: list[GuideStepName]
    # In the draft, and how many changes to them are not published.
    entries: int
    unpublished: int
    staff: int
    channels: list[str]


class CommonTopic(Payload):
    id: str
    # The trades whose customers ask about it. With none, every shop's do.
    trades: list[str]
    # An entry in the draft is linked to it.
    covered: bool


class CommonTopics(Payload):
    trades: list[str]
    items: list[CommonTopic]
