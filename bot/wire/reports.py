"""The dashboard. Everything in a conversation counts on the day when it began, in the shop's time zone."""

from datetime import date
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Label, Payload, Text
from bot.wire.paging import Paged, PageQuery
from graph.values import Language

Day = Annotated[date, Field(ge=date(2000, 1, 1), le=date(2999, 12, 31))]


class Outcome(StrEnum):
    # The bot had it alone, and the customer said that it helped or the shop carried their request out.
    CONFIRMED = "confirmed"
    # The bot answered, and the customer left without saying. That it was resolved is assumed.
    LEFT = "left"
    UNRESOLVED = "unresolved"
    # The bot talked, and a person decided a ticket.
    REVIEWED = "reviewed"
    HANDED_OFF = "handed_off"
    NO_QUESTION = "no_question"


RESOLVED = (Outcome.CONFIRMED, Outcome.LEFT)


class ReportQuery(Payload):
    """Both days count. Without `start`, the period is the `days` that finish with `end`, which defaults to today."""

    start: Day | None = None
    end: Day | None = None
    days: Annotated[int, Field(ge=1, le=731)] = 7
    channel: Label | None = None


class ReportExportQuery(ReportQuery):
    language: Language | None = None


class FigureQuery(ReportExportQuery):
    """The conversations behind a figure, such as `outcome:confirmed`, `reason:misses` or `wait`."""

    figure: Annotated[Text, Field(max_length=200)] = ""


class FigurePageQuery(FigureQuery, PageQuery):
    pass


class OutcomeCounts(Payload):
    conversations: int
    confirmed: int
    left: int
    unresolved: int
    reviewed: int
    handed_off: int
    no_question: int
    # Shares of those that had a question. Absent when none had.
    resolution_rate: float | None = None
    confirmed_rate: float | None = None
    handoff_rate: float | None = None
    # The part of `resolution_rate` that is not confirmed: the share of `left`.
    assumed_rate: float | None = None


class ReportDay(OutcomeCounts):
    day: date
    tokens: int


class ReportIntent(OutcomeCounts):
    intent: str


class ReportRequest(OutcomeCounts):
    request: str
    # What the flow calls it, or its name once no live flow has it.
    title: str


class ReportReason(Payload):
    reason: str
    conversations: int


class Durations(Payload):
    """In seconds, to two significant figures."""

    count: int
    median: float | None = None
    # Nine in ten took no longer.
    p90: float | None = None


class ReportRatings(Payload):
    count: int
    mean: float | None = None
    # How many gave 1, 2, 3, 4 and 5.
    scores: list[int]


class ReportEntry(Payload):
    id: str
    # Absent for an entry that has been removed, whose last question is then `removed_question`.
    question: str | None = None
    removed_question: str | None = None
    uses: int
    unhelpful: int


class ReportEntryQuery(ReportExportQuery, PageQuery):
    use: Literal["most", "never"] = "most"


class ReportEntries(Paged):
    items: list[ReportEntry]
    total: int


class ReportAgent(Payload):
    id: str
    name: str
    conversations: int
    messages: int
    decisions: int
    held_s: float
    mean_reply_s: float | None = None
    ratings: int
    mean_rating: float | None = None


class ReportModel(Payload):
    tokens: int
    # Of each turn that called the model.
    latency: Durations
    failures: int
    blocked: int


class ReportLabel(Payload):
    name: str
    conversations: int


class Report(Payload):
    start: date
    end: date
    time_zone: str
    # The conversations of the period on each channel, whichever was asked for.
    channels: dict[str, int]
    totals: OutcomeCounts
    # For as many days just before.
    previous: OutcomeCounts
    still_open: int
    messages: dict[str, int]
    days: list[ReportDay]
    # Conversations by the hour in which they began, from 0 to 23.
    hours: list[int]
    reasons: list[ReportReason]
    # Given by staff. The commonest comes first.
    tags: list[ReportLabel]
    wrap_ups: list[ReportLabel]
    first_response: Durations
    wait: Durations
    # Entered the queue, and have had no word from a person.
    unanswered: int
    ratings: ReportRatings
    # Conversations by the strongest feeling that their customer showed.
    sentiments: dict[str, int]
    intents: list[ReportIntent]
    # A conversation counts for each request that it made.
    requests: list[ReportRequest]
    most_used: ReportEntries
    never_used: ReportEntries
    agents: list[ReportAgent]
    model: ReportModel


class ReportVisit(Payload):
    session_id: str
    started_at: float
    closed_at: float | None = None
    # The rows of the conversation's log that it covers.
    first_position: int
    last_position: int
    channel: str
    # The customer's first request.
    opening: str
    intent: str | None = None
    # By title.
    requests: list[str]
    outcome: Outcome
    reason: str | None = None
    rating: int | None = None
    first_response_s: float | None = None
    wait_s: float | None = None


class ReportVisits(Paged):
    items: list[ReportVisit]
    time_zone: str
