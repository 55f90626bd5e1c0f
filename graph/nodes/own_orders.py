"""A signed-in customer's orders, as evidence of which one a request is about."""

import asyncio
from contextlib import suppress

from graph.engine.context import Context
from graph.engine.tables import ORDER, TRACKING, RequestRow
from graph.shop import Order, OrderState, ShopUnavailable
from graph.state.ticket import Ticket
from graph.values import Choice, OrderCard

_ORDERS_SHOWN = 5
_PARCELS_TRIED = 5
_NO_PARCEL = (OrderState.UNPAID, OrderState.PAID, OrderState.CANCELLED)


def is_too_old(order: Order, row: RequestRow, context: Context) -> bool:
    # The window of goods that have not come yet has not begun, however long ago they were ordered.
    since = order.delivered_at or (order.placed_at if order.state not in _NO_PARCEL else None)
    return bool(row.window_days and since and (context.today - since.date()).days > row.window_days)


def fits(order: Order, request: str | None, context: Context) -> bool:
    row = context.flow.request(request)
    return row is None or ((not row.states or order.state in row.states) and not is_too_old(order, row, context))


async def only_order(ticket: Ticket, context: Context) -> Order | None:
    """The order that the request can only be about. There is none once another has been tried and not found."""
    findings, row = ticket.findings, context.flow.request(ticket.findings.request)
    orders = await _open_to(ticket, context)
    if orders and TRACKING in findings.details:
        number = await order_of_parcel(findings.details[TRACKING], context)
        return next((order for order in orders if order.id == number), None)
    if (
        not row
        or (findings.also and len(await context.orders()) > 1)
        or (ticket.outcome.tried and not findings.ruled_out)
    ):
        return None
    fitting = [order for order in orders if fits(order, findings.request, context)]
    likely = [order for order in fitting if order.state in row.likely]
    found = likely or fitting or (orders if not findings.ruled_out else [])
    on_the_page = context.customer.context_order_id
    return found[0] if len(found) == 1 and on_the_page in (None, found[0].id, *findings.ruled_out) else None


async def order_choices(ticket: Ticket, context: Context) -> tuple[Choice, ...]:
    """The page's order first, then the customer's own, those that allow the request before the rest."""
    findings = ticket.findings
    orders = sorted(await _open_to(ticket, context), key=lambda order: not fits(order, findings.request, context))
    cards = {order.id: _card(order, context) for order in orders}
    earlier = [] if findings.also else [other.findings.details.get(ORDER) for other in reversed(context.tickets)]
    ids = dict.fromkeys((context.customer.context_order_id, *(cards or earlier)))
    offered = [each for each in ids if each and each not in findings.ruled_out]
    return tuple(Choice(text=each, order=cards.get(each)) for each in offered[:_ORDERS_SHOWN])


async def order_of_parcel(number: str | None, context: Context) -> str | None:
    """The id of the order that a tracking number belongs to. Whose it is has yet to be checked."""
    shop = context.ports.shop
    if shop is None or number is None:
        return None
    # A person can still look the parcel up.
    with suppress(ShopUnavailable):
        sent = [order for order in await context.orders() if order.state not in _NO_PARCEL][:_PARCELS_TRIED]
        parcels = await asyncio.gather(*(shop.tracking(order, context.language) for order in sent))
        for order, parcel in zip(sent, parcels, strict=True):
            if parcel and parcel.number.casefold() == number.casefold():
                return order.id
        return await shop.order_of_parcel(number, context.language)
    return None


async def _open_to(ticket: Ticket, context: Context) -> list[Order]:
    return [order for order in await context.orders() if order.id not in ticket.findings.ruled_out]


def _card(order: Order, context: Context) -> OrderCard:
    status = context.text(f"order_state.{order.state}")
    return OrderCard(order_id=order.id, title=order.title, status=status, amount=order.price)
