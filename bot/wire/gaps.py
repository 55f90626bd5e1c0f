"""Gaps: questions that the knowledge base did not settle, grouped by meaning. Personal details are masked."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from bot.wire.base import Id, Payload, Text
from bot.wire.paging import Paged, PageQuery


class GapKind(StrEnum):
    MISS = "miss"
    # Choices were offered, and none was picked.
    UNSURE = "unsure"
    PICKED = "picked"
    UNHELPFUL = "unhelpful"
    HANDOFF = "handoff"


class GapState(StrEnum):
    OPEN = "open"
    # The live bot answers it now, and not as it did when the customer turned the answer down.
    FIXED = "fixed"
    # Later questions of the gap are ignored too.
    IGNORED = "ignored"


class GapQuery(PageQuery):
    state: GapState = GapState.OPEN
    kind: GapKind | None = None
    days: Annotated[int, Field(ge=1, le=731)] = 30
    # Words that one of its questions has.
    q: Annotated[Text, Field(max_length=200)] = ""


class GapPhrasing(Payload):
    text: str
    count: int
    # Where it was last asked.
    session_id: str
    position: int
    # The draft has it as a phrasing, and the live knowledge does not.
    drafted: bool = False


class GapEntry(Payload):
    id: str
    question: str
    answer: str
    # How many of the gap's customers picked it, and how many it did not help.
    picked: int
    unhelpful: int


class GapMerged(Payload):
    id: str
    # Its first question.
    text: str


class Gap(Payload):
    id: str
    count: int
    kinds: dict[str, int]
    last_asked_at: float
    # The commonest first.
    phrasings: list[GapPhrasing]
    # The entry that its customers picked, were given, or came closest to.
    entry: GapEntry | None = None
    agent_answers: list[str]
    # The live bot has an answer to some of these questions, good or not.
    answered: bool
    # How many of its questions, of any date or kind, are open.
    still_open: int
    # The gaps that were merged into it.
    merged: list[GapMerged]
    demo: bool


class Gaps(Paged):
    """The most asked first."""

    items: list[Gap]
    total: int


class GapMerge(Payload):
    into: Id


class GapChange(Payload):
    state: GapState
