"""The demo shop as the history's customers met it. Their orders are their own, so the storefront's stay untouched."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

from bot.demo.orders import PRICES, DemoOrder
from bot.demo.wording import carry_out, describe, track
from graph.shop import Claim, Order, OrderState, ShopAction, Tracking
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect
from graph.values import Language

_STEPS = {OrderState.SHIPPED: 3, OrderState.DELIVERED: 5}
_FIRST_ID = 880126100001


class PastShop:
    def __init__(self) -> None:
        self._orders: dict[str, DemoOrder] = {}

    def sell(self, customer_id: str, product: str, state: OrderState, now: float) -> str:
        order_id, steps = str(_FIRST_ID + len(self._orders)), _STEPS.get(state, 0)
        self._orders[order_id] = DemoOrder(
            id=order_id,
            customer_id=customer_id,
            phone="",
            product=product,
            amount=Decimal(f"{PRICES[product]}.00"),
            state=state,
            placed_at=datetime.fromtimestamp(int(now), UTC) - timedelta(hours=12 * steps + 3),
            steps=steps,
        )
        return order_id

    async def recent_orders(self, customer_id: str, language: Language) -> tuple[Order, ...]:
        theirs = (order for order in self._orders.values() if order.customer_id == customer_id)
        return tuple(Order.model_validate(describe(order, language)) for order in theirs)

    async def order(self, order_id: str, claim: Claim, language: Language) -> Order | None:
        theirs = await self.recent_orders(claim.customer_id or "", language)
        return next((order for order in theirs if order.id == order_id), None)

    async def tracking(self, order: Order, language: Language) -> Tracking | None:
        found = track(self._orders[order.id], language)
        return Tracking.model_validate(found) if found else None

    async def order_of_parcel(self, tracking_number: str, language: Language) -> str | None:
        return next((order.id for order in self._orders.values() if order.tracking_number == tracking_number), None)

    def perform(self, effect: Effect) -> EffectFinished:
        action = ShopAction.model_validate(effect.arguments)
        answer = carry_out(self._orders[action.order_id], action)
        finished = EffectFinished(ticket_id=effect.ticket_id, pause_id=effect.pause_id, outcome="ok", result=answer)
        return finished if answer["status"] == "done" else finished.but(outcome="failed", error=answer["message"])
