"""A demo order in a customer's language, in the shapes of the order interface."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

from bot.demo.actions import Declined, apply
from bot.demo.notes import notes_of
from bot.demo.orders import STEP, DemoOrder
from graph.shop import Item, Order, ShopAction, Tracking, TrackingEvent


def catalogue(language: str | None) -> dict[str, Any]:
    """The storefront reads the same files."""
    return _read("en" if language == "en" else "zh")


def describe(order: DemoOrder, language: str | None) -> dict[str, Any]:
    text = catalogue(language)
    items = tuple(Item(title=text["products"][product]["name"], amount=paid) for product, paid in order.lines.items())
    return Order(
        id=order.id,
        customer_id=order.customer_id,
        state=order.state,
        title=text["comma"].join(item.title for item in items),
        amount=order.amount,
        category={"kettle": "appliance", "oolong": "tea"}.get(order.product, "teaware"),
        address=order.address or text["sample_address"],
        placed_at=order.placed_at,
        delivered_at=order.delivered_at,
        items=items,
        notes=notes_of(order, text),
    ).model_dump(mode="json")


def track(order: DemoOrder, language: str | None) -> dict[str, Any] | None:
    if not order.tracking_number:
        return None
    text = catalogue(language)
    events = [
        TrackingEvent(text=step, at=order.placed_at + STEP * number)
        for number, step in enumerate(text["steps"][: order.steps], start=1)
    ]
    tracking = Tracking(carrier=text["carrier"], number=order.tracking_number, events=tuple(reversed(events)))
    return tracking.model_dump(mode="json")


def carry_out(order: DemoOrder, action: ShopAction) -> dict[str, Any]:
    text = catalogue(action.lang)
    try:
        change = apply(order, action, _named(order, action.details.get("items", "")))
    except Declined as declined:
        reason = text["declined"][declined.args[0]]
        return {"status": "refused", "message": reason.format(state=text["states"][order.state])}
    if change.amount is None:
        return {"status": "done", "message": text["done"].get(action.action, "")}
    return {"status": "done", "message": text["paid_back"].format(amount=change.amount), "amount": str(change.amount)}


def _named(order: DemoOrder, items: str) -> list[str]:
    """The lines that a list names, in either language, by their whole title or a part of it."""
    listed = [piece for piece in map(str.strip, re.split(r"[,，、;；\n]", items.casefold())) if len(piece) > 1]

    def is_listed(product: str) -> bool:
        titles = (_read(language)["products"][product]["name"].casefold() for language in ("zh", "en"))
        return any(piece in title or title in piece for title in titles for piece in listed)

    return list(filter(is_listed, order.lines))


@cache
def _read(language: str) -> dict[str, Any]:
    text: dict[str, Any] = json.loads(files(__package__).joinpath("static", f"{language}.json").read_bytes())
    return text
