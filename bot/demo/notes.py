"""A demo order's notes: what has happened to it, in sentences for its customer."""

from collections.abc import Iterator, Mapping
from typing import Any

from bot.demo.orders import DemoOrder
from graph.shop import Notes, OrderState

_AFTER_SALE = ("return", "exchange", "repair", "missing_item", "install")


def notes_of(order: DemoOrder, text: Mapping[str, Any]) -> Notes:
    """`text` is a language's catalogue."""
    said = {"invoice": _invoice, "delivery": _delivery, "refund": _refund, "after_sale": _after_sale}
    return Notes(**{name: text["gap"].join(say(order, text)) or None for name, say in said.items()})


def _facts(details: Mapping[str, str], text: Mapping[str, Any], *names: str) -> Iterator[str]:
    return (text["facts"][name].format(details[name]) for name in names if name in details)


def _invoice(order: DemoOrder, text: Mapping[str, Any]) -> Iterator[str]:
    yield text["notes"]["invoiced" if order.changes_of("invoice") else "not_invoiced"]
    yield from _facts(order.details_of("invoice", "change_invoice"), text, "invoice_title", "tax_id", "email")


def _delivery(order: DemoOrder, text: Mapping[str, Any]) -> Iterator[str]:
    if order.state in (OrderState.PAID, OrderState.SHIPPED):
        yield text["notes"]["hurried" if order.changes_of("hurry") else order.state]
    if order.state in (OrderState.UNPAID, OrderState.PAID, OrderState.SHIPPED):
        yield from _facts(order.details_of("reschedule"), text, "time")
        yield from _facts(order.details_of("change_address", "change_contact"), text, "recipient", "phone")


def _refund(order: DemoOrder, text: Mapping[str, Any]) -> Iterator[str]:
    if order.refunded:
        yield text["paid_back"].format(amount=order.refunded)
    awaited = order.changes_of("return", "refund")[-1:]
    if awaited and awaited[0].due:
        yield text["notes"]["due"].format(amount=awaited[0].due)


def _after_sale(order: DemoOrder, text: Mapping[str, Any]) -> Iterator[str]:
    for change in order.changes_of(*_AFTER_SALE)[-1:] if order.state is not OrderState.REFUNDED else ():
        yield text["notes"][change.action]
        yield from _facts(change.details, text, "items", "problem", "time", "address", "return_tracking")
