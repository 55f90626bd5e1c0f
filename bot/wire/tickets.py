"""Tickets as staff and other systems list, open and change them."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints

from bot.wire.agent import Review, TicketView
from bot.wire.base import NO_NUL, Error, Id, Label, Payload, Text
from bot.wire.paging import Paged, PageQuery
from bot.wire.staff import Amount
from graph.values import Language, TicketStatus, Verdict

MOST_TAGS = 10
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200, pattern=NO_NUL)]
Tag = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=24, pattern=r"^[^\x00-\x1f]*$")]
Tags = Annotated[list[Tag], Field(max_length=MOST_TAGS)]
Priority = Annotated[int, Field(ge=0, le=100)]
# Up to the year 2100, so that milliseconds are refused.
Moment = Annotated[float, Field(gt=0, lt=4_102_444_800)]
Details = Annotated[dict[Label, Annotated[Text, Field(max_length=500)]], Field(max_length=20)]


class TicketFilter(Payload):
    """A ticket must fit all that is given."""

    # Whether it still needs somebody.
    open: bool | None = None
    status: TicketStatus | None = None
    team: Label | None = None
    # An account's id, `me` or `none`.
    assignee: Id | None = None
    tag: Tag | None = None
    request: Label | None = None
    internal: bool | None = None
    overdue: bool | None = None
    snoozed: bool | None = None
    session_id: Id | None = None
    customer_id: Id | None = None
    order_id: Id | None = None
    reference: Label | None = None
    # Words of its reference, title, tags, customer's name, details or description.
    q: Annotated[Text, Field(max_length=200)] = ""
    # The newest, the latest to change, the soonest due, or the highest priority first.
    sort: Literal["created", "updated", "due", "priority"] = "created"


class TicketQuery(TicketFilter, PageQuery):
    pass


class TicketList(Paged):
    items: list[TicketView]


class TicketDetail(TicketView):
    # While it awaits a decision.
    review: Review | None = None
    # Whether the caller may change and decide it. Anybody may comment.
    may_change: bool
    # Whether the caller has a reminder of it.
    reminded: bool


class NewTicket(Payload):
    """An internal ticket. Sending one `client_id` again gives the same ticket."""

    client_id: Id | None = None
    title: Title
    description: Text = ""
    session_id: Id | None = None
    order_id: Label | None = None
    # By default the assignee's first team, or else the caller's, or else the front line.
    team: Label | None = None
    assignee_id: Id | None = None
    priority: Priority = 50
    due_at: Moment | None = None
    tags: Tags = []


class TicketChange(Payload):
    """Only the keys given change. Null clears `assignee_id`, `due_at` and `snoozed_until`, the last with its reminder.

    An assignee from another team takes the ticket to that team.
    """

    team: Label | None = None
    assignee_id: Id | None = None
    priority: Priority | None = None
    due_at: Moment | None = None
    snoozed_until: Moment | None = None
    tags: Tags | None = None
    add_tags: Tags = []
    remove_tags: Tags = []
    # Closes or reopens it. One that awaits a decision or the shop is refused with `in_progress`.
    open: bool | None = None


class TicketEdit(TicketChange):
    # Refused with `conflict` when it is no longer the latest.
    revision: int | None = None
    # Of an internal ticket.
    title: Title | None = None
    description: Text | None = None
    # For the customer, in their conversation. Not for an internal ticket.
    message: Text = ""


class BulkChange(TicketChange):
    ticket_ids: Annotated[list[Id], Field(min_length=1, max_length=200)]


class BulkResult(Payload):
    """Each ticket changes or is refused by itself."""

    changed: list[str]
    refused: dict[str, Error]


class NewComment(Payload):
    """Private. Sending one `client_id` again is harmless."""

    client_id: Id | None = None
    text: Text


class TicketComment(Payload):
    ticket_id: str
    session_id: str | None = None
    reference: str
    author: str
    text: str


class TicketDecision(Payload):
    pause_id: Id
    decision: Verdict
    note: Text = ""
    # To approve less than was asked for.
    amount: Amount | None = None


class NewRequest(Payload):
    """`request` and the keys of `details` are the flow's names. Sending one `client_id` again starts nothing more."""

    client_id: Id
    request: Label
    details: Details = {}
    # Why. The reviewer reads it, and the shop gets it as the reason.
    text: Text = ""


class RequestResult(Payload):
    # Absent for a request that only looks something up.
    ticket: TicketView | None = None
    # What the customer was told.
    told: str


class RequestForm(Payload):
    name: str
    title: dict[Language, str]
    # One detail of each list is required.
    needs: list[list[str]]
    optional: list[str]


class TicketFormsQuery(Payload):
    session_id: Id | None = None


class TicketForms(Payload):
    """What the live flow can be asked for, and its words for details."""

    requests: list[RequestForm]
    # The titles of the requests that only other flows have.
    others: dict[str, dict[Language, str]] = {}
    labels: dict[str, dict[Language, str]]
    # Whether a guest's order needs the detail `proof`.
    checks_orders: bool


class TagList(Payload):
    """The most used first."""

    items: list[str]


class NewSavedView(Payload):
    name: Label
    filter: TicketFilter
    # For all staff. Only supervisors and admins may share one.
    shared: bool = False


class SavedView(NewSavedView):
    id: str
    owner_id: str


class SavedViewList(Payload):
    items: list[SavedView]
