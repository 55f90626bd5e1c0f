"""Customers' records, and the tags of conversations."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field, StringConstraints

from bot.wire.agent import Conversation, TicketView
from bot.wire.base import NO_NUL, Id, Payload, Text
from bot.wire.paging import Paged, PageQuery
from bot.wire.tickets import Tag, Tags

MOST_CONTACTS = 10
_Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^[^\x00-\x1f]*$")]


class IdentityKind(StrEnum):
    # Signed in at the shop.
    ACCOUNT = "account"
    # One whom a channel vouches for.
    SENDER = "sender"
    # An address on a mail that anybody may have written.
    UNVERIFIED = "unverified"
    # One conversation, and no more is known.
    GUEST = "guest"


class CustomerIdentity(Payload):
    """One way in which a customer has come. `handle` is the shop's id for them, or the channel's."""

    id: str
    kind: IdentityKind
    channel: str
    handle: str | None = None
    name: str | None = None


class CustomerBlock(Payload):
    at: float
    by: str
    reason: str


class CustomerSummary(Payload):
    id: str
    # What staff have entered, or else the shop's name for them.
    name: str | None = None
    # What staff have entered, and what the customer gave.
    contacts: list[str]
    given_contacts: list[str]
    tags: list[str]
    # The record's own comes first, and then those merged into it.
    identities: list[CustomerIdentity]
    blocked: CustomerBlock | None = None
    created_at: float
    # Their last visit, to within an hour.
    seen_at: float


class CustomerNote(Payload):
    id: str
    at: float
    staff_id: str
    author: str
    text: str


class CustomerRecord(CustomerSummary):
    """The newest note comes first."""

    notes: list[CustomerNote]


class CustomerQuery(PageQuery):
    """Each word of `q` must be in a name, an id, a contact or a tag."""

    q: Annotated[Text, Field(max_length=200)] = ""
    tag: Tag | None = None
    blocked: bool | None = None


class CustomerList(Paged):
    items: list[CustomerSummary]


class CustomerConversations(Paged):
    items: list[Conversation]


class CustomerTickets(Paged):
    items: list[TicketView]


class CustomerChange(Payload):
    """Only the keys given change. An empty name goes back to the shop's."""

    name: _Line | None = None
    contacts: Annotated[list[_Line], Field(max_length=MOST_CONTACTS)] | None = None
    tags: Tags | None = None


class NewCustomerNote(Payload):
    text: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4000, pattern=NO_NUL)]


class NewCustomerBlock(Payload):
    reason: _Line = ""


class CustomerMerge(Payload):
    """The record that is merged into this one."""

    other: Id


class TagChange(Payload):
    add: Tags = []
    remove: Tags = []


class ExportQuery(Payload):
    """With `private=false` it is fit to hand to the customer: it has nothing that staff wrote for one another."""

    private: bool = True
