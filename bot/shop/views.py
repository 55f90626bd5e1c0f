"""Orders as the console shows them beside a conversation."""

import asyncio
from collections.abc import Collection, Iterable

from bot.refusal import Refusal
from bot.shop.client import HttpShop
from bot.wire.agent import OrderLine, OrderView, TrackingLine
from graph.shop import ShopUnavailable, Tracking
from graph.values import Language

MAX_VIEWS = 5


async def order_views(
    shop: HttpShop | None,
    order_ids: Iterable[str],
    customer_id: str | None,
    language: Language = "zh",
    verified: Collection[str] = (),
) -> list[OrderView]:
    """The first few of these orders that exist. `verified` are those that a guest has proved to be theirs."""
    if shop is None:
        return []

    async def view(order_id: str) -> OrderView | None:
        order = await shop.any_order(order_id, language)
        if order is None:
            return None
        tracking = await shop.tracking(order, language) or Tracking()
        return OrderView(
            order_id=order.id,
            title=order.title,
            status=order.state,
            amount=order.price,
            address=order.address,
            carrier=tracking.carrier or None,
            tracking_number=tracking.number or None,
            tracking=[TrackingLine(at=e.at.timestamp() if e.at else None, text=e.text) for e in tracking.events],
            delivered_at=order.delivered_at.timestamp() if order.delivered_at else None,
            items=[
                OrderLine(title=item.title, amount=None if item.amount is None else order.but(amount=item.amount).price)
                for item in order.items
            ],
            notes=order.notes.model_dump(exclude_none=True),
            owned=order.id in verified or (customer_id is not None and order.customer_id == customer_id),
        )

    try:
        views = await asyncio.gather(*map(view, list(dict.fromkeys(order_ids))[:MAX_VIEWS]))
    except ShopUnavailable as error:
        raise Refusal("shop_unavailable", str(error)) from None
    return [found for found in views if found]
