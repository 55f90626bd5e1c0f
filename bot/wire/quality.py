"""Quality checks on closed conversations."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from bot.wire.base import Count, Id, Label, Payload, Text
from bot.wire.paging import Paged, PageQuery
from graph.values import Language

Seconds = Annotated[int, Field(ge=1, le=7 * 24 * 3600)]


class FindingKind(StrEnum):
    SLOW_REPLY = "slow_reply"
    FORBIDDEN_WORD = "forbidden_word"
    UNSOURCED_PROMISE = "unsourced_promise"
    REPEATED_ANSWER = "repeated_answer"
    LOW_RATING = "low_rating"
    JUDGEMENT = "judgement"


class FindingState(StrEnum):
    OPEN = "open"
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"


class QualityRules(Payload):
    # What was read before editing. An old one is refused with `conflict`.
    revision: Count
    # The checks that run. `judgement` needs a language model.
    checks: list[FindingKind]
    slow_bot_s: Seconds
    slow_agent_s: Seconds
    slow_queue_s: Seconds
    forbidden_words: Annotated[list[Label], Field(max_length=1000)]
    # This rating and any below it.
    low_rating: Annotated[int, Field(ge=1, le=4)]
    # What the model is to look for, beside accuracy and courtesy.
    judge_guidance: Annotated[Text, Field(max_length=2000)] = ""


class QualitySetup(QualityRules):
    has_model: bool


class FindingQuery(PageQuery):
    state: FindingState = FindingState.OPEN
    kind: FindingKind | None = None
    # An account's id, `bot` or `queue`.
    author: Id | None = None
    language: Language | None = None


class Finding(Payload):
    id: str
    session_id: str
    position: int
    at: float
    kind: FindingKind
    author: str
    author_name: str | None = None
    # The message concerned.
    excerpt: str
    # The word, the promise, the customer's comment or the model's reason.
    found: str
    # Seconds, repeats, or a score from 1 to 5.
    amount: float | None = None
    demo: bool
    state: FindingState
    note: str
    reviewed_by: str | None = None
    reviewed_at: float | None = None


class FindingAuthor(Payload):
    id: str
    name: str | None = None
    count: int


class Findings(Paged):
    """The newest first. The counts are of all findings in this state."""

    items: list[Finding]
    kinds: dict[str, int]
    authors: list[FindingAuthor]


class FindingReview(Payload):
    state: FindingState
    note: Annotated[Text, Field(max_length=2000)] = ""
