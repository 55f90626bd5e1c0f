"""The library of topics, the entries' links to it, and the topics that the FAQ lacks."""

from typing import Annotated

from pydantic import Field

from bot.wire.base import Id, Payload
from bot.wire.gaps import GapPhrasing
from bot.wire.paging import Paged, PageQuery


class TopicView(Payload):
    id: str
    # By language.
    title: dict[str, str]
    # The number of its phrasings, and the most typical by language.
    phrasings: int
    examples: dict[str, list[str]]


class TopicList(Payload):
    items: list[TopicView]


class TopicLinks(Payload):
    """By entry id, the topics that it borrows from in the draft, whether chosen or automatic."""

    links: dict[str, list[str]]


class TopicLink(Payload):
    topic: Id


class MissingTopicQuery(PageQuery):
    days: Annotated[int, Field(ge=1, le=731)] = 30


class MissingTopic(Payload):
    id: str
    # How often it was asked, and not settled.
    count: int
    # The commonest first, with personal details masked.
    phrasings: list[GapPhrasing]
    # What agents most often answered, masked.
    agent_answer: str | None = None


class MissingTopics(Paged):
    """The most asked first."""

    items: list[MissingTopic]
    total: int
