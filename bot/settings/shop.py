"""The `[shop]` settings."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, SecretStr

from bot.settings.tools import RETRY_AFTER_S, ToolSettings
from graph.shop import OrderState


class ShopSettings(BaseModel):
    """Where the shop implements the order interface, or how its own API maps to it."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    base_url: str = Field("", pattern=r"^(https?://[^\s?#{}]+)?$")
    secret: SecretStr = SecretStr("")
    timeout_s: float = Field(3, gt=0)
    action_timeout_s: float = Field(10, gt=0)
    retry_after_s: tuple[NonNegativeFloat, ...] = RETRY_AFTER_S
    # How long a customer waits for one read, its retries included.
    deadline_s: float = Field(8, gt=0)

    # The optional operations that the shop has under `base_url`.
    live_products: bool = False
    coupons: bool = False

    # Each replaces one operation with a call to an existing API.
    orders: ToolSettings | None = None
    order: ToolSettings | None = None
    tracking: ToolSettings | None = None
    parcel: ToolSettings | None = None
    action: ToolSettings | None = None
    products: ToolSettings | None = None
    coupon: ToolSettings | None = None
    # The actions that the shop carries out, or None for all. Any other goes to a person, unsent.
    actions: tuple[str, ...] | None = None
    # Off for a shop that ignores an action's `amount`, and would pay back the whole order.
    partial_refunds: bool = True
    # Fen are hundredths of any currency. Left out it is yuan, and `kefu shop check` asks where there is doubt.
    amount_unit: Literal["yuan", "fen"] | None = None
    # The shop's own names for order states.
    states: dict[str, OrderState] = {}

    @property
    def has_orders(self) -> bool:
        return bool(self.base_url or self.order)

    @property
    def enabled(self) -> bool:
        return self.has_orders or bool(self.products or self.coupon)
