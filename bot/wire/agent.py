"""The `/agent` namespace, for staff."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field

from bot.wire.base import Content, Count, FileLimits, Id, Label, Nothing, PageSize, Payload, Text
from bot.wire.chat import PageContext, Said
from bot.wire.deadlines import Deadline, DeadlinePassed
from bot.wire.delivery import ReplyDelivery
from bot.wire.staff import Amount, Staff
from graph.values import Attachment, Holder, Language, Proposal, Summary, TicketStatus, Tier, Verdict


class AgentAuth(Payload):
    """Refused with `bad_token`."""

    token: Id


class About(Payload):
    session_id: Id


class WrapUp(Payload):
    """One of the desk's `wrap_up_reasons`, or else it is refused with `unknown_reason`."""

    reason: Label | None = None


class Close(About, WrapUp):
    """The reason may be left out."""


class ConversationIds(Payload):
    session_ids: Annotated[list[Id], Field(max_length=1000)]


class ErasedConversations(Payload):
    """Sent to all staff. Whatever a client holds of them must go."""

    session_ids: list[str]


class Conversation(Payload):
    """A row in a queue. Of two copies, the higher `revision` is the newer.

    Sent to all staff when one changes while waiting or with an agent, and when it enters or leaves those states.
    """

    session_id: str
    revision: int
    status: Holder
    customer_name: str | None = None
    tier: Tier
    channel: str
    thread: str | None = None
    team: str | None = None
    agent_id: str | None = None
    priority: int
    # Why it was handed off.
    reason: str | None = None
    queued_at: float | None = None
    # Since when the customer has waited for a person's word.
    unanswered_since: float | None = None
    left_message: bool
    preview: str
    updated_at: float


class HandoffEvent(Payload):
    """Sent once, to the team."""

    session_id: str
    reason: str
    team: str
    priority: int
    summary: Summary


class RelatedTicket(Payload):
    ticket_id: str
    reference: str
    title: str
    status: TicketStatus
    result: TicketStatus | None = None
    amount: Decimal | None = None
    created_at: float


class Review(Payload):
    """Sent to the team. It replaces any earlier review of the same ticket."""

    session_id: str
    ticket_id: str
    pause_id: str
    reference: str
    title: str
    team: str
    priority: int
    summary: Summary
    amount: Decimal | None = None
    # Whether a decision may name an amount.
    moves_money: bool = False
    proposal: Proposal | None = None
    # The order's other refunds, returns and the like, from any conversation, unless declined or withdrawn.
    same_order: list[RelatedTicket] = []
    assignee_id: str | None = None
    due_at: float | None = None
    snoozed_until: float | None = None
    since: float


class ReviewClosed(Payload):
    session_id: str
    ticket_id: str
    pause_id: str


class TicketChanged(Payload):
    """Sent to all staff, so that a list can be fetched again."""

    ticket_id: str
    # The account that has a reminder of it.
    reminds: str | None = None
    # Its assignee, while it is with a person and not snoozed.
    followed_up_by: str | None = None


class Reminder(Payload):
    """Sent to whoever snoozed a ticket, when its time has come or it has moved on."""

    ticket_id: str
    reference: str
    title: str


class Roster(Payload):
    staff: list[Staff]
    teams: list[str]


class Snapshot(Roster, FileLimits):
    """Everything waiting or with an agent, of every team, and the reviews of this account's teams."""

    me: Staff
    conversations: list[Conversation]
    reviews: list[Review]
    # Those that are running for these conversations, and for any review.
    deadlines: list[Deadline]
    reminders: list[Reminder] = []
    # The ids of the tickets whose `followed_up_by` is this account.
    to_follow_up: list[str] = []
    now: float
    overdue_after_s: float
    # Whether a language model can help with replies.
    assists: bool = False
    wrap_up_reasons: list[str] = []


class StaffMessage(Said):
    """Sent for one's own conversations, those waiting for one's teams, and the one that this socket has open.

    Positions rise but have gaps. A private note has the kind `note` and no `seq`.
    """

    session_id: str
    position: int
    seq: int | None = None
    # Names the trace of the turn that said it.
    turn: int | None = None
    # Of a mail.
    subject: str | None = None
    # The whole of a customer's message that `text` was cut from.
    original: str | None = None
    # Where Kefu sends the reply out through a channel.
    delivery: ReplyDelivery | None = None


class DeliveryChanged(Payload):
    """Sent to those who get the conversation's messages. It replaces the `delivery` of the one at this position."""

    session_id: str
    position: int
    delivery: ReplyDelivery


class StaffTyping(About):
    on: bool


class StaffSend(Content, About):
    """A reply needs the conversation to be one's own (else `not_yours`); a note does not."""

    client_id: Id
    note: bool = False


class StaffSent(Payload):
    position: int
    seq: int | None = None


class Transfer(About):
    """To one agent, or back to a team's queue."""

    agent_id: Id | None = None
    team: Label | None = None
    note: Text = ""


class Decide(Payload):
    ticket_id: Id
    pause_id: Id
    decision: Verdict
    note: Text = ""
    # To approve less than was asked for. More, or nothing, is refused with `bad_amount`.
    amount: Amount | None = None


class DecisionTaken(Payload):
    """`escalate` where an approval was above the account's limit."""

    decision: Verdict


class Presence(Payload):
    away: bool


class Transcript(About):
    """The newest page, the page before a position, or the page after one."""

    before: Count | None = None
    after: Count | None = None
    limit: PageSize = 100


class StaffPage(Payload):
    messages: list[StaffMessage]
    more: bool


class TicketView(Payload):
    ticket_id: str
    # An internal ticket may be about no conversation.
    session_id: str | None = None
    revision: int
    # Set while it awaits a decision.
    pause_id: str | None = None
    reference: str
    title: str
    status: TicketStatus
    intent: str
    request: str | None = None
    team: str
    priority: int
    details: dict[str, str]
    image_ids: list[str]
    # The attachments that are not pictures.
    files: list[Attachment]
    amount: Decimal | None = None
    # What `amount` was, before a reviewer approved less.
    asked_amount: Decimal | None = None
    # Approved, done or rejected. It outlasts `status`, which goes on to closed.
    result: TicketStatus | None = None
    description: str = ""
    # Opened by staff, and never shown to the customer.
    internal: bool = False
    customer_name: str | None = None
    assignee_id: str | None = None
    due_at: float | None = None
    snoozed_until: float | None = None
    tags: list[str] = []
    created_at: float
    updated_at: float
    # Absent while it is open.
    closed_at: float | None = None


class RecordBrief(Payload):
    """Of the customer's record, what an agent should see before replying."""

    id: str
    tags: list[str]
    last_note: str | None = None
    blocked: bool


class Detail(Payload):
    conversation: Conversation
    customer_id: str | None = None
    language: Language
    context: PageContext | None = None
    contact: str | None = None
    summary: Summary | None = None
    rating: int | None = None
    tickets: list[TicketView]
    earlier: list[Conversation]
    record: RecordBrief | None = None
    tags: list[str] = []
    # Why it was last closed.
    wrap_up: str | None = None
    created_at: float


class Browse(Payload):
    """Newest first. Each word of `query` must be in a message, a ticket, a tag, or what is known of the customer."""

    status: Literal["bot", "closed"] | None = None
    query: Annotated[Text, Field(max_length=200)] = ""
    # The `updated_at` of the last row seen.
    before: float | None = None
    limit: PageSize = 50


class Excerpt(Payload):
    before: str
    found: str
    after: str


class ConversationPage(Payload):
    conversations: list[Conversation]
    more: bool
    # By `session_id`, where a message has a word of the query.
    matches: dict[str, Excerpt] = {}


class Suggestion(Payload):
    question: str
    answer: str
    stale: bool


class Suggestions(Payload):
    suggestions: list[Suggestion]


class TrackingLine(Payload):
    at: float | None = None
    text: str


class OrderLine(Payload):
    title: str
    amount: str | None = None


class OrderView(Payload):
    order_id: str
    title: str
    status: str
    amount: str
    address: str | None = None
    carrier: str | None = None
    tracking_number: str | None = None
    tracking: list[TrackingLine]
    delivered_at: float | None = None
    items: list[OrderLine] = []
    # The shop's sentences, by subject: `invoice`, `delivery`, `refund` and `after_sale`.
    notes: dict[str, str] = {}
    # False when this customer has not been shown to own it.
    owned: bool


class Orders(Payload):
    """The orders that it names, or else the customer's latest. Empty with no shop; refused with `shop_unavailable`."""

    orders: list[OrderView]


TO_CLIENT: dict[str, type[Payload]] = {
    "snapshot": Snapshot,
    "conversation": Conversation,
    "erased": ErasedConversations,
    "handoff": HandoffEvent,
    "review": Review,
    # The same pause, with another priority or summary.
    "review_changed": Review,
    "review_closed": ReviewClosed,
    # For the conversation that this socket has open.
    "ticket": TicketView,
    "ticket_changed": TicketChanged,
    "reminder": Reminder,
    "message": StaffMessage,
    "delivery": DeliveryChanged,
    "typing": StaffTyping,
    "roster": Roster,
    # To all staff, when one starts, moves or ends.
    "deadline": Deadline,
    "deadline_passed": DeadlinePassed,
}
# Each event's payload, and what its acknowledgement holds beside `ok`.
TO_SERVER: dict[str, tuple[type[Payload], type[Payload]]] = {
    "sync": (Nothing, Snapshot),
    # Also steps into a bot's or a closed conversation. Refused with `already_claimed`, `wrong_team` or `at_capacity`.
    "claim": (About, Nothing),
    "release": (About, Nothing),
    "close": (Close, Nothing),
    "transfer": (Transfer, Nothing),
    "send": (StaffSend, StaffSent),
    "decide": (Decide, DecisionTaken),
    "typing": (StaffTyping, Nothing),
    "presence": (Presence, Nothing),
    # Follows this conversation's messages and typing, in place of the one opened before.
    "open": (About, Detail),
    "history": (Transcript, StaffPage),
    "browse": (Browse, ConversationPage),
    # Those of these that no longer exist, for a client that was away when they were erased.
    "which_erased": (ConversationIds, ErasedConversations),
    "suggest": (About, Suggestions),
    "orders": (About, Orders),
}
