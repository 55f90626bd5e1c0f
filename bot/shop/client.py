"""Reading a shop's orders. Whatever the shop sends, an order leaves here only for its owner or for staff."""

import asyncio
import logging
import re
import unicodedata
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel, Field, JsonValue, StrictBool, ValidationError

from bot.settings.shop import ShopSettings
from bot.shop.amounts import order_from_fen
from bot.shop.extras import sifted
from bot.tools.client import HttpTools
from bot.tools.shapes import without_nulls
from graph.shop import Claim, Order, ShopUnavailable, Tracking
from graph.tools import ToolFailed
from graph.values import Language

log = logging.getLogger(__name__)

MAX_ORDERS = 10
MIN_PROOF_DIGITS = 4

Shape = TypeVar("Shape", bound=BaseModel)


class _Verdict(BaseModel, coerce_numbers_to_str=True):
    """A shop verifies a guest's proof itself, or gives the order's phone number to compare it with."""

    verified: StrictBool | None = None
    phone: str = ""

    def accepts(self, proof: str) -> bool:
        return _digits(self.phone).endswith(proof) if self.verified is None else self.verified


class _Parcel(BaseModel, coerce_numbers_to_str=True):
    order_id: str = Field(min_length=1)


class HttpShop:
    def __init__(self, tools: HttpTools, settings: ShopSettings) -> None:
        self._tools = tools
        self._settings = settings

    async def recent_orders(self, customer_id: str, language: Language) -> tuple[Order, ...]:
        answer = await self._read("shop.orders", customer_id=customer_id, lang=language)
        if answer is None:
            return ()
        listed = answer.get("orders") if isinstance(answer, dict) else None
        if not isinstance(listed, list):
            raise ShopUnavailable("shop.orders: the answer has no list named `orders`")
        orders = [self._order("shop.orders", item) for item in listed]
        if any(order.customer_id != customer_id for order in orders):
            raise ShopUnavailable("shop.orders: an order's `customer_id` is not the customer who was asked for")
        return tuple(sorted(orders, key=lambda order: _age(order.placed_at))[:MAX_ORDERS])

    async def order(self, order_id: str, claim: Claim, language: Language) -> Order | None:
        proof = _digits(claim.proof or "")[-11:]
        proof = proof if len(proof) >= MIN_PROOF_DIGITS else ""
        if not (claim.customer_id or proof):
            return None
        answer = await self._read("shop.order", order_id=order_id, proof=proof or None, lang=language)
        if answer is None:
            return None
        order = self._order("shop.order", answer, order_id)
        signed = bool(claim.customer_id) and order.customer_id == claim.customer_id
        return order if signed or (proof and parse_answer("shop.order", _Verdict, answer).accepts(proof)) else None

    async def any_order(self, order_id: str, language: Language) -> Order | None:
        """With no check of who asks: for staff."""
        answer = await self._read("shop.order", order_id=order_id, lang=language)
        return None if answer is None else self._order("shop.order", answer, order_id)

    async def unreadable_fields(self, order_id: str, language: Language) -> list[str]:
        """The optional fields that are left out of this order, for `kefu shop check`."""
        answer = await self._read("shop.order", order_id=order_id, lang=language)
        return sifted(answer)[1] if isinstance(answer, dict) else []

    async def tracking(self, order: Order, language: Language) -> Tracking | None:
        answer = await self._read("shop.tracking", order_id=order.id, lang=language)
        if answer is None:
            return None
        tracking = parse_answer("shop.tracking", Tracking, answer)
        if answer and not tracking.model_fields_set:
            raise ShopUnavailable("shop.tracking: the answer has no `carrier`, `number` or `events`")
        events = tuple(sorted(tracking.events, key=lambda event: _age(event.at)))
        return tracking.model_copy(update={"events": events}) if tracking.number or events else None

    async def order_of_parcel(self, tracking_number: str, language: Language) -> str | None:
        # The operation is optional, and a shop that lacks it may answer anything.
        try:
            return await self.parcel(tracking_number, language)
        except ShopUnavailable as error:
            log.info("A tracking number was not looked up: %s", error)
            return None

    async def parcel(self, tracking_number: str, language: Language) -> str | None:
        """Like `order_of_parcel`, but says what went wrong."""
        answer = await self._read("shop.parcel", tracking_number=tracking_number, lang=language)
        return None if answer is None else parse_answer("shop.parcel", _Parcel, answer).order_id

    async def _read(self, name: str, **arguments: JsonValue) -> JsonValue:
        """None for what does not exist, an operation that the shop left out included."""
        try:
            async with asyncio.timeout(self._settings.deadline_s):
                return without_nulls(await self._tools.read(name, arguments))
        except TimeoutError:
            raise ShopUnavailable(f"{name}: no answer in {self._settings.deadline_s:g} s") from None
        except ToolFailed as error:
            if error.code in ("not_found", "unknown_tool", "bad_arguments"):
                return None
            raise ShopUnavailable(f"{name}: {error.message}") from None

    def _order(self, name: str, answer: JsonValue, wanted: str | None = None) -> Order:
        if isinstance(answer, dict) and (state := self._settings.states.get(str(answer.get("state")))):
            answer = answer | {"state": state.value}
        order = parse_answer(name, Order, sifted(answer)[0] if isinstance(answer, dict) else answer)
        if wanted is not None and order.id.casefold() != wanted.casefold():
            raise ShopUnavailable(f"{name}: the answer's `id` is not the order that was asked for")
        try:
            return order_from_fen(order) if self._settings.amount_unit == "fen" else order
        except ValueError as error:
            raise ShopUnavailable(f"{name}: {error}") from None


def parse_answer(name: str, shape: type[Shape], answer: JsonValue) -> Shape:
    try:
        return shape.model_validate(answer)
    except ValidationError as error:
        faults = (f"`{'.'.join(map(str, e['loc'])) or 'answer'}`: {e['msg']}" for e in error.errors()[:4])
        raise ShopUnavailable(f"{name}: {'; '.join(faults)}") from None


def _age(moment: datetime | None) -> float:
    """Sorts newest first. What has no time keeps the shop's order, at the end."""
    return -moment.timestamp() if moment and moment.year > 1970 else 0


def _digits(text: str) -> str:
    return re.sub(r"[^0-9]", "", unicodedata.normalize("NFKC", text))
