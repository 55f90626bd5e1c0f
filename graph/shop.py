"""What a shop's orders look like to the graph."""

from datetime import datetime
from decimal import Decimal
from enum import StrEnum
from typing import Protocol

from pydantic import ConfigDict, Field

from graph.values import Language, Value

ACTION_TOOL = "shop.action"
"""The `Effect.tool` that changes an order. Its arguments are a `ShopAction`, dumped with `mode="json"`."""
TRACKING_TOOL, ORDER_TOOL = "shop.tracking", "shop.order"
"""A request with one of these only reads: where the parcel is, or what the order says."""


class OrderState(StrEnum):
    UNPAID = "unpaid"
    PAID = "paid"
    SHIPPED = "shipped"
    DELIVERED = "delivered"
    # A return or an exchange is under way.
    RETURNING = "returning"
    CANCELLED = "cancelled"
    REFUNDED = "refunded"


class _FromShop(Value):
    # Shops often send ids as JSON numbers. They keep every digit.
    model_config = ConfigDict(coerce_numbers_to_str=True)


class Item(_FromShop):
    title: str
    # What was paid for the whole line.
    amount: Decimal | None = None


class Notes(_FromShop):
    """Each is a sentence for the order's customer."""

    invoice: str | None = None
    delivery: str | None = None
    refund: str | None = None
    after_sale: str | None = None


class Order(_FromShop):
    id: str = Field(min_length=1)
    state: OrderState
    title: str
    amount: Decimal
    currency: str = "CNY"
    # None when a guest placed it.
    customer_id: str | None = None
    # The product category, for dispatch.
    category: str = ""
    address: str | None = None
    placed_at: datetime | None = None
    delivered_at: datetime | None = None
    items: tuple[Item, ...] = ()
    notes: Notes = Notes()

    def items_named(self, words: str) -> list[Item]:
        """The lines that the words list, or else the one line whose title holds the words."""
        words = words.casefold().strip()
        listed = words.split(", ")
        whole = [item for item in self.items if item.title.casefold() in listed]
        holding = [item for item in self.items if words and words in item.title.casefold()]
        return whole or (holding if len(holding) == 1 else [])

    @property
    def price(self) -> str:
        """The amount as people write it."""
        sign = {"CNY": "¥", "USD": "$", "EUR": "€", "GBP": "£"}.get(self.currency, f"{self.currency} ")
        return f"{sign}{self.amount:,.2f}"


class TrackingEvent(_FromShop):
    text: str
    at: datetime | None = None


class Tracking(_FromShop):
    carrier: str = ""
    number: str = ""
    # Newest first.
    events: tuple[TrackingEvent, ...] = ()


class Claim(Value):
    """Why someone says that an order is theirs. Either part is enough, if it holds."""

    # From the signed identity.
    customer_id: str | None = None
    # What a guest typed: the order's phone number, or its last four digits. The shop verifies it.
    proof: str | None = None


class ShopAction(Value):
    order_id: str
    # The request's name in the flow.
    action: str
    # What the request collected, such as `address`, `reason` or `invoice_title`.
    details: dict[str, str] = {}
    # Set when the request is for less than the order's amount.
    amount: Decimal | None = None
    customer_id: str | None = None
    ticket: str = ""
    # None when the rules needed no approval.
    approved_by: str | None = None
    # What the reviewer wrote to the customer.
    note: str | None = None
    lang: Language = "zh"


class ActionResult(Value):
    """The `EffectFinished.result` of an action that was done. When the shop refuses, its reason is the `error`."""

    # The shop's own words for the customer, in the action's language. May be empty.
    message: str = ""
    # The money that moved, if any.
    amount: Decimal | None = None


class ShopUnavailable(Exception):
    """The shop is slow, down or answers nonsense. The message is for staff."""


class Shop(Protocol):
    """Every method may raise `ShopUnavailable`."""

    async def recent_orders(self, customer_id: str, language: Language) -> tuple[Order, ...]:
        """Newest first."""

    async def order(self, order_id: str, claim: Claim, language: Language) -> Order | None:
        """None alike for an order that does not exist and for one that the claim does not prove."""

    async def tracking(self, order: Order, language: Language) -> Tracking | None:
        """None until there is a parcel."""

    async def order_of_parcel(self, tracking_number: str, language: Language) -> str | None:
        """The id of a parcel's order, which proves nothing about who asks. None if the shop cannot tell."""
