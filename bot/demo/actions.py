"""What each action does to a demo order."""

from datetime import UTC, datetime
from decimal import Decimal

from bot.demo.orders import PRICES, DemoOrder, OrderChange
from graph.shop import OrderState, ShopAction

_LONGEST_DETAIL = 300

_UNSHIPPED = {OrderState.UNPAID, OrderState.PAID}
_SENT = {OrderState.SHIPPED, OrderState.DELIVERED}
_BOUGHT = _SENT | {OrderState.PAID}
_ALLOWED = {
    "hurry": {OrderState.PAID, OrderState.SHIPPED},
    "cancel": _UNSHIPPED,
    "change_address": _UNSHIPPED,
    "change_contact": _UNSHIPPED | {OrderState.SHIPPED},
    "reschedule": _UNSHIPPED | {OrderState.SHIPPED},
    "refund": _BOUGHT | {OrderState.RETURNING},
    "return": _SENT,
    "exchange": {OrderState.DELIVERED},
    "repair": _SENT,
    "missing_item": _SENT,
    "install": _BOUGHT,
    "price_protection": _BOUGHT,
    "invoice": _BOUGHT,
    "change_invoice": _BOUGHT | {OrderState.UNPAID},
}
# Any one of an action's details will do.
_NEEDS = {
    "change_address": ("address",),
    "change_contact": ("recipient", "phone"),
    "reschedule": ("time",),
    "repair": ("problem", "reason"),
    "missing_item": ("items",),
    "install": ("time",),
    "change_invoice": ("invoice_title", "tax_id", "email"),
}


class Declined(Exception):
    """Its argument is the reason's key in the catalogue."""


def apply(order: DemoOrder, action: ShopAction, products: list[str]) -> OrderChange:
    """`products` are the order's lines that the action's `items` name."""
    name = action.action
    details = {key: value.strip()[:_LONGEST_DETAIL] for key, value in action.details.items() if value.strip()}
    if name not in _ALLOWED:
        raise Declined("unknown")
    if order.state not in _ALLOWED[name]:
        raise Declined("state")
    if name in _NEEDS and not details.keys() & _NEEDS[name]:
        raise Declined("no_details")
    change = OrderChange(action=name, at=datetime.now(UTC), details=details, products=products)
    kept = order.amount - order.refunded
    match name:
        case "cancel":
            change.amount = _owed(order, change, action.amount) if order.state is OrderState.PAID else None
            order.state = OrderState.CANCELLED
        case "refund":
            change.amount = _owed(order, change, action.amount)
            order.state = OrderState.REFUNDED if change.amount == kept else order.state
        case "return":
            change.due = _owed(order, change, action.amount)
            # The rest of an order that is partly returned stays open to other requests.
            order.state = OrderState.RETURNING if change.due == kept else order.state
        case "exchange":
            order.state = OrderState.RETURNING
        case "change_address":
            order.address = details["address"]
        case "price_protection":
            change.amount = _price_drop(order, products) if action.amount is None else _within(action.amount, kept)
        case "invoice" if order.changes_of(name):
            raise Declined("invoiced")
    order.changes.append(change)
    return change


def _owed(order: DemoOrder, change: OrderChange, asked: Decimal | None) -> Decimal:
    """The amount that was asked for, or else that of the lines named, or else all that is left."""
    kept = order.amount - order.refunded
    if any(set(earlier.products) & set(change.products) for earlier in order.changes_of("refund", change.action)):
        raise Declined("settled")
    if asked is not None:
        return _within(asked, kept)
    if "items" in change.details and not change.products:
        raise Declined("no_item")
    return min(kept, sum((order.lines[product] for product in change.products), Decimal(0)) or kept)


def _within(asked: Decimal, kept: Decimal) -> Decimal:
    if not 0 < asked <= kept:
        raise Declined("amount")
    return asked.quantize(Decimal("0.01"))


def _price_drop(order: DemoOrder, products: list[str]) -> Decimal:
    drops = (order.lines[product] - PRICES[product] for product in products or order.lines)
    drop = sum((each for each in drops if each > 0), Decimal(0))
    if drop <= order.refunded:
        raise Declined("no_drop")
    return drop - order.refunded
