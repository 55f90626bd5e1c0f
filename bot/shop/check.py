"""Trying a shop's implementation of the order interface. It only reads."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from pydantic import JsonValue, SecretStr

from bot.refusal import Refusal
from bot.settings.shop import ShopSettings
from bot.shop.client import HttpShop
from bot.shop.connect import operations
from bot.shop.extras import EXTRAS
from bot.shop.quotes import PRODUCTS_TOOL, ShopQuotes
from bot.tools.client import HttpTools
from graph.goods import COUPON_TOOL
from graph.shop import ACTION_TOOL, Claim, Order, OrderState, ShopUnavailable
from graph.tools import ToolFailed
from kb.catalogue.product import Product


@dataclass(frozen=True, slots=True)
class CheckResult:
    verdict: Literal["ok", "fault", "untried", "ignored"]
    subject: str
    detail: str = ""


class _Fault(Exception):
    pass


class _Untried(Exception):
    pass


class _Ignored(Exception):
    """Something optional is there, and Kefu cannot use it."""


async def check_shop(
    settings: ShopSettings,
    customer_id: str | None = None,
    order_id: str | None = None,
    proof: str | None = None,
    product: Product | None = None,
) -> list[CheckResult]:
    """With no sample customer or order, it can try only the connection and the signature."""
    if not settings.enabled:
        raise Refusal("no_shop", "no shop is connected: set shop.base_url and shop.secret in kefu.toml")
    tools = HttpTools({n: t.model_copy(update={"retry_after_s": ()}) for n, t in operations(settings).items()})
    trial = _Trial(tools, settings, customer_id, order_id, proof)
    steps: dict[str, Callable[[], Awaitable[str]]] = {
        "an unknown order is not found": trial.unknown_order,
        "a customer's recent orders": trial.recent_orders,
        "an unknown customer has no orders": trial.unknown_customer,
        "one order": trial.one_order,
        "a wrong signature is refused": trial.wrong_signature,
        "a guest's wrong proof is refused": trial.wrong_proof,
        "a guest's right proof is accepted": trial.right_proof,
        "tracking": trial.tracking,
        "notes, items and the day of delivery (optional)": trial.extras,
        "a tracking number finds its order (optional)": trial.parcel,
        "actions": trial.actions,
    }
    steps = steps if settings.has_orders else {}
    if PRODUCTS_TOOL in tools.declared:
        steps["live price and stock"] = partial(_live_figures, tools, settings, product)
    if COUPON_TOOL in tools.declared:
        steps["coupons"] = partial(trial.actions, COUPON_TOOL)
    try:
        return [await _try(subject, step) for subject, step in steps.items()]
    finally:
        await tools.close()


async def _try(subject: str, step: Callable[[], Awaitable[str]]) -> CheckResult:
    try:
        return CheckResult("ok", subject, await step())
    except _Untried as reason:
        return CheckResult("untried", subject, str(reason))
    except _Ignored as reason:
        return CheckResult("ignored", subject, str(reason))
    except (_Fault, ShopUnavailable) as fault:
        hint = " (is shop.secret the shop's, and is its clock right?)" if "HTTP 401" in str(fault) else ""
        return CheckResult("fault", subject, f"{fault}{hint}")


class _Trial:
    def __init__(
        self, tools: HttpTools, settings: ShopSettings, customer_id: str | None, order_id: str | None, proof: str | None
    ) -> None:
        self._tools = tools
        self._shop = HttpShop(tools, settings)
        self._unit_in_doubt = settings.order is not None and settings.amount_unit is None
        self._customer_id = customer_id
        self._order_id = order_id
        self._proof = proof
        self._nobody = str(10**15 + secrets.randbelow(10**15))
        self._listed: tuple[Order, ...] = ()
        self._order: Order | None = None
        self._parcel: tuple[str, str] | None = None

    async def unknown_order(self) -> str:
        if await self._shop.any_order(self._nobody, "zh"):
            raise _Fault("a made-up order number gave an order; answer 404")
        return ""

    async def recent_orders(self) -> str:
        self._needs("shop.orders")
        if not self._customer_id:
            raise _Untried("give --customer")
        self._listed = await self._shop.recent_orders(self._customer_id, "zh")
        if not self._listed:
            raise _Fault(f"none for {self._customer_id}; is that a customer with orders, and is shop.base_url right?")
        return f"{len(self._listed)} found"

    async def unknown_customer(self) -> str:
        self._needs("shop.orders")
        if await self._shop.recent_orders(self._nobody, "zh"):
            raise _Fault("a made-up customer has orders")
        return ""

    async def one_order(self) -> str:
        order_id = self._order_id or next((order.id for order in self._listed), None)
        if not order_id:
            raise _Untried("give --order, or a --customer with orders")
        self._order = order = await self._shop.any_order(order_id, "zh")
        if order is None:
            raise _Fault(f"{order_id} is not found; does it exist, and is shop.base_url right?")
        if order.id in (listed.id for listed in self._listed) and order.customer_id != self._customer_id:
            raise _Fault(f"{order.id} is listed for {self._customer_id}, but its `customer_id` is {order.customer_id}")
        if self._unit_in_doubt and "." not in str(order.amount):
            raise _Fault(
                f'{order.id} is read as {order.price}. If that is right, set shop.amount_unit = "yuan"; '
                'if the API counts in fen or cents, set it to "fen"'
            )
        return f"{order.id}, {order.state}, {order.price}"

    async def wrong_signature(self) -> str:
        signed = {name: t for name, t in self._tools.declared.items() if t.secret.get_secret_value() and not t.writes}
        if not signed:
            raise _Untried("these requests are not signed")
        wrong = {"secret": SecretStr(secrets.token_hex())}
        forger = HttpTools({name: tool.model_copy(update=wrong) for name, tool in signed.items()})
        order_id = self._order.id if self._order else self._nobody
        arguments: dict[str, dict[str, JsonValue]] = {
            PRODUCTS_TOOL: {"product_ids": [self._nobody], "product_id": self._nobody},
            "shop.orders": {"customer_id": self._customer_id or self._nobody},
            "shop.parcel": {"tracking_number": self._nobody},
        }
        try:
            for name in signed:
                await _expect_refusal(forger, name, arguments.get(name, {"order_id": order_id}))
        finally:
            await forger.close()
        return ""

    async def wrong_proof(self) -> str:
        # Two tries, since either may be the real digits by chance.
        order = self._found()
        if all([await self._shop.order(order.id, Claim(proof=guess), "zh") for guess in ("3071", "8456")]):
            raise _Fault("made-up digits were verified, so a stranger could see this order")
        return ""

    async def right_proof(self) -> str:
        if not (self._proof and self._order_id):
            raise _Untried("give --order and --proof, the last four digits of its phone number")
        if not await self._shop.order(self._found().id, Claim(proof=self._proof), "zh"):
            raise _Fault("the answer has neither `verified: true` nor a `phone` that ends so")
        return ""

    async def tracking(self) -> str:
        self._needs("shop.tracking")
        sent = (OrderState.SHIPPED, OrderState.DELIVERED)
        order = next((order for order in (self._found(), *self._listed) if order.state in sent), None)
        if order is None:
            raise _Untried("give an --order that has shipped")
        tracking = await self._shop.tracking(order, "zh")
        if tracking is None:
            raise _Fault(f"{order.id} is {order.state}, and has no tracking")
        self._parcel = (tracking.number, order.id) if tracking.number else None
        return f"{tracking.carrier} {tracking.number}, {len(tracking.events)} events".strip()

    async def extras(self) -> str:
        order = self._found()
        if unreadable := await self._shop.unreadable_fields(order.id, "zh"):
            raise _Ignored(f"{', '.join(unreadable)}: not in the shape that `kefu shop openapi` gives")
        given = [name for name in EXTRAS if getattr(order, name) != Order.model_fields[name].default]
        if not given:
            raise _Untried(f"{order.id} has none")
        return ", ".join(given)

    async def parcel(self) -> str:
        self._needs("shop.parcel")
        if self._parcel is None:
            raise _Untried("it needs a tracking number")
        number, order_id = self._parcel
        try:
            found = await self._shop.parcel(number, "zh")
        except ShopUnavailable as error:
            raise _Ignored(str(error)) from None
        if found is None:
            raise _Untried(f"the shop does not look up {number}")
        if found.casefold() != order_id.casefold():
            raise _Fault(f"{number} is the parcel of {order_id}, but gave {found}")
        return ""

    async def actions(self, operation: str = ACTION_TOOL) -> str:
        self._needs(operation)
        raise _Untried("this check only reads")

    def _needs(self, operation: str) -> None:
        if operation not in self._tools.declared:
            raise _Untried(f"{operation} is not set")

    def _found(self) -> Order:
        if self._order is None:
            raise _Untried("it needs one order")
        return self._order


async def _live_figures(tools: HttpTools, settings: ShopSettings, product: Product | None) -> str:
    quotes = await ShopQuotes(tools, settings)([product.id if product else secrets.token_hex(8)])
    if product is None:
        raise _Untried("the shop answers; import a catalogue to try a real product")
    if (quote := quotes.get(product.id)) is None:
        raise _Fault(
            f"the answer leaves out {product.id}, so customers are told no price for it; are the ids the sheet's?"
        )
    if unknown := quote.variants and [
        v.id or v.label for v in product.variants if (v.id or v.label) not in quote.variants
    ]:
        raise _Fault(f"{product.id} is answered without its variant {unknown[0]}")
    if settings.amount_unit is None and quote.price and product.price and quote.price > 20 * product.price:
        raise _Fault(
            f'{product.id} costs {quote.price}, and {product.price} in the catalogue; is shop.amount_unit "fen"?'
        )
    figures = quote.model_dump(mode="json", exclude_none=True, exclude={"variants"})
    return ", ".join([product.id, *(f"{name} {value}" for name, value in figures.items())])


async def _expect_refusal(forger: HttpTools, name: str, arguments: dict[str, JsonValue]) -> None:
    try:
        await forger.read(name, arguments)
    except ToolFailed as error:
        # A shop may lack the optional operation, and answer it in any way.
        if name != "shop.parcel" and not error.message.startswith(("HTTP 401", "HTTP 403")):
            raise _Fault(f"{name}: 401 was expected, not: {error.message}") from None
    else:
        raise _Fault(f"{name} answered it, so anybody can read your orders; check Kefu-Signature and answer 401")
