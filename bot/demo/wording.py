"""A demo order in a customer's language, in the shapes of the order interface."""

import json
from datetime import timedelta
from functools import cache
from importlib.resources import files
from typing import Any

from bot.demo.orders import Declined, DemoOrder
from graph.shop import Action, Order, Tracking, TrackingEvent


def catalogue(language: str | None) -> dict[str, Any]:
    """The storefront reads the same files."""
    return _read("en" if language == "en" else "zh")


def describe(order: DemoOrder, language: str | None) -> dict[str, Any]:
    text = catalogue(language)
    return Order(
        id=order.id,
        customer_id=order.customer_id,
        state=order.state,
        title=text["products"][order.product]["name"],
        amount=order.amount,
        category={"kettle": "appliance", "oolong": "tea"}.get(order.product, "teaware"),
        address=order.address or text["sample_address"],
        placed_at=order.placed_at,
    ).model_dump(mode="json")


def track(order: DemoOrder, language: str | None) -> dict[str, Any] | None:
    if not order.steps:
        return None
    text = catalogue(language)
    events = [
        TrackingEvent(text=step, at=order.placed_at + timedelta(hours=11 * number))
        for number, step in enumerate(text["steps"][: order.steps], start=1)
    ]
    tracking = Tracking(carrier=text["carrier"], number=f"YQ73{order.id[2:]}", events=tuple(reversed(events)))
    return tracking.model_dump(mode="json")


def carry_out(order: DemoOrder, action: Action) -> dict[str, Any]:
    text = catalogue(action.lang)
    try:
        change = order.apply(action)
    except Declined as declined:
        reason = text["declined"][declined.args[0]]
        return {"status": "refused", "message": reason.format(state=text["states"][order.state])}
    if change.amount is None:
        return {"status": "done", "message": text["done"].get(action.action, "")}
    return {"status": "done", "message": text["paid_back"].format(amount=change.amount), "amount": str(change.amount)}


@cache
def _read(language: str) -> dict[str, Any]:
    text: dict[str, Any] = json.loads(files(__package__).joinpath("static", f"{language}.json").read_bytes())
    return text
