"""The demo shop's orders."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from pydantic import BaseModel

from graph.shop import OrderState
from graph.values import Tier

PRICES = {"kettle": 299, "teapot": 168, "cups": 88, "oolong": 126, "flask": 139, "tray": 109}
CUSTOMERS = {"demo-customer": Tier.STANDARD, "demo-vip": Tier.VIP}
STEP = timedelta(hours=11)
LAST_STEP = 5


class OrderChange(BaseModel):
    action: str
    at: datetime
    # The money that went back to the customer.
    amount: Decimal | None = None
    details: dict[str, str] = {}
    # The lines that it is about. Empty for the whole order.
    products: list[str] = []
    # What a return pays back once the goods are checked.
    due: Decimal | None = None


class DemoOrder(BaseModel):
    id: str
    customer_id: str | None
    phone: str
    product: str
    amount: Decimal
    state: OrderState
    placed_at: datetime
    # What was paid for each line after the first. It is part of `amount`.
    more: dict[str, Decimal] = {}
    # None for the sample address, which is in the catalogue.
    address: str | None = None
    # How many of the catalogue's tracking steps the parcel has passed.
    steps: int = 0
    changes: list[OrderChange] = []

    @property
    def lines(self) -> dict[str, Decimal]:
        return {self.product: self.amount - sum(self.more.values()), **self.more}

    @property
    def refunded(self) -> Decimal:
        return sum((change.amount for change in self.changes if change.amount), Decimal(0))

    @property
    def tracking_number(self) -> str | None:
        return f"YQ73{self.id[2:]}" if self.steps else None

    @property
    def delivered_at(self) -> datetime | None:
        return self.placed_at + STEP * LAST_STEP if self.steps >= LAST_STEP else None

    @property
    def contact_phone(self) -> str:
        return self.details_of("change_address", "change_contact").get("phone", self.phone)

    def changes_of(self, *actions: str) -> list[OrderChange]:
        return [change for change in self.changes if change.action in actions]

    def details_of(self, *actions: str) -> dict[str, str]:
        """A later change overrides an earlier."""
        return {name: value for change in self.changes_of(*actions) for name, value in change.details.items()}


def sample_orders() -> list[DemoOrder]:
    samples = (
        ("880126000101", "demo-customer", {"teapot": 168}, OrderState.PAID, 3, 0),
        ("880126000102", "demo-customer", {"kettle": 329}, OrderState.SHIPPED, 40, 3),
        ("880126000103", "demo-customer", {"cups": 96}, OrderState.DELIVERED, 100, 5),
        ("880126000104", "demo-customer", {"oolong": 126}, OrderState.DELIVERED, 130, 5),
        ("880126000201", "demo-vip", {"tray": 109}, OrderState.UNPAID, 1, 0),
        ("880126000202", "demo-vip", {"kettle": 299}, OrderState.DELIVERED, 90, 5),
        ("880126000203", "demo-vip", {"teapot": 168, "cups": 96, "oolong": 126}, OrderState.DELIVERED, 150, 5),
        ("880126000301", None, {"flask": 139}, OrderState.SHIPPED, 55, 4),
    )
    now = datetime.now(UTC).replace(microsecond=0)
    return [
        DemoOrder(
            id=order_id,
            customer_id=customer_id,
            phone=f"1380000{order_id[-4:-2]}68",
            product=next(iter(lines)),
            amount=Decimal(f"{sum(lines.values())}.00"),
            more={product: Decimal(f"{paid}.00") for product, paid in list(lines.items())[1:]},
            state=state,
            placed_at=now - timedelta(hours=hours),
            steps=steps,
        )
        for order_id, customer_id, lines, state, hours, steps in samples
    ]
