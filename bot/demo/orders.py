"""The demo shop's orders, and what each action does to one."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from pydantic import BaseModel

from graph.shop import Action, OrderState
from graph.values import Tier

PRICES = {"kettle": 299, "teapot": 168, "cups": 88, "oolong": 126, "flask": 139, "tray": 109}
CUSTOMERS = {"demo-customer": Tier.STANDARD, "demo-vip": Tier.VIP}

_UNSHIPPED = {OrderState.UNPAID, OrderState.PAID}
_BOUGHT = {OrderState.PAID, OrderState.SHIPPED, OrderState.DELIVERED}
_ALLOWED = {
    "hurry": {OrderState.PAID, OrderState.SHIPPED},
    "cancel": _UNSHIPPED,
    "change_address": _UNSHIPPED,
    "refund": _BOUGHT | {OrderState.RETURNING},
    "return": {OrderState.SHIPPED, OrderState.DELIVERED},
    "exchange": {OrderState.DELIVERED},
    "price_protection": _BOUGHT,
    "invoice": _BOUGHT,
}


class Declined(Exception):
    """Its argument is the reason's key in the catalogue."""


class Change(BaseModel):
    action: str
    at: datetime
    # The money that went back to the customer.
    amount: Decimal | None = None


class DemoOrder(BaseModel):
    id: str
    customer_id: str | None
    phone: str
    product: str
    amount: Decimal
    state: OrderState
    placed_at: datetime
    # None for the sample address, which is in the catalogue.
    address: str | None = None
    # How many of the catalogue's tracking steps the parcel has passed.
    steps: int = 0
    changes: list[Change] = []

    @property
    def refunded(self) -> Decimal:
        return sum((change.amount for change in self.changes if change.amount), Decimal(0))

    def apply(self, action: Action) -> Change:
        name = action.action
        if name not in _ALLOWED:
            raise Declined("unknown")
        if self.state not in _ALLOWED[name]:
            raise Declined("state")
        change = Change(action=name, at=datetime.now(UTC))
        kept = self.amount - self.refunded
        match name:
            case "cancel":
                change.amount = kept if self.state is OrderState.PAID else None
                self.state = OrderState.CANCELLED
            case "refund":
                change.amount, self.state = kept, OrderState.REFUNDED
            case "return" | "exchange":
                self.state = OrderState.RETURNING
            case "change_address":
                if not action.details.get("address", "").strip():
                    raise Declined("no_address")
                self.address = action.details["address"].strip()
            case "price_protection":
                if kept <= PRICES[self.product]:
                    raise Declined("no_drop")
                change.amount = kept - PRICES[self.product]
            case "invoice" if any(earlier.action == name for earlier in self.changes):
                raise Declined("invoiced")
        self.changes.append(change)
        return change


def sample_orders() -> list[DemoOrder]:
    samples = (
        ("880126000101", "demo-customer", "teapot", 168, OrderState.PAID, 3, 0),
        ("880126000102", "demo-customer", "kettle", 329, OrderState.SHIPPED, 40, 3),
        ("880126000103", "demo-customer", "cups", 96, OrderState.DELIVERED, 100, 5),
        ("880126000104", "demo-customer", "oolong", 126, OrderState.DELIVERED, 130, 5),
        ("880126000201", "demo-vip", "tray", 109, OrderState.UNPAID, 1, 0),
        ("880126000202", "demo-vip", "kettle", 299, OrderState.DELIVERED, 90, 5),
        ("880126000301", None, "flask", 139, OrderState.SHIPPED, 55, 4),
    )
    now = datetime.now(UTC).replace(microsecond=0)
    return [
        DemoOrder(
            id=order_id,
            customer_id=customer_id,
            phone=f"1380000{order_id[-4:-2]}68",
            product=product,
            amount=Decimal(f"{amount}.00"),
            state=state,
            placed_at=now - timedelta(hours=hours),
            steps=steps,
        )
        for order_id, customer_id, product, amount, state, hours, steps in samples
    ]
