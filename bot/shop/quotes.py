"""Asking a shop what its products cost now, and how many are left."""

import asyncio
import logging
from collections.abc import Sequence
from decimal import Decimal

from pydantic import BaseModel, Field, JsonValue

from bot.settings.shop import ShopSettings
from bot.shop.amounts import from_fen
from bot.shop.client import parse_answer
from bot.tools.client import HttpTools
from bot.tools.shapes import without_nulls
from graph.goods import Quote
from graph.shop import ShopUnavailable
from graph.tools import ToolFailed
from kb.catalogue.product import Priced

log = logging.getLogger(__name__)

PRODUCTS_TOOL = "shop.products"


class _Figures(BaseModel, coerce_numbers_to_str=True):
    id: str
    price: Decimal | None = Field(None, ge=0, lt=10**11)
    member_price: Decimal | None = Field(None, ge=0, lt=10**11)
    stock: int | None = None
    in_stock: bool | None = None


class _Listing(_Figures):
    promotion: str | None = Field(None, max_length=500)
    variants: list[_Figures] = []


class _Listings(BaseModel):
    products: list[_Listing]


class ShopQuotes:
    def __init__(self, tools: HttpTools, settings: ShopSettings) -> None:
        self._tools = tools
        self._settings = settings

    async def __call__(self, product_ids: Sequence[str]) -> dict[str, Quote]:
        try:
            async with asyncio.timeout(self._settings.deadline_s):
                found = await self._listings(product_ids)
            return {each.id: self._quote(each) for each in found if each.id in product_ids}
        except (TimeoutError, ToolFailed, ValueError) as error:
            cause = str(error) or f"no answer in {self._settings.deadline_s:g} s"
            log.warning("Prices and stock were not confirmed: %s", cause)
            raise ShopUnavailable(f"{PRODUCTS_TOOL}: {cause}") from None

    async def _listings(self, product_ids: Sequence[str]) -> list[_Listing]:
        tool = self._tools.declared[PRODUCTS_TOOL]
        if "{product_id}" in tool.url or "product_id" in (tool.send or "").replace("product_ids", ""):
            answers = await asyncio.gather(*map(self._one, product_ids))
            return [parse_answer(PRODUCTS_TOOL, _Listing, answer) for answer in answers if answer is not None]
        answer = await self._tools.read(PRODUCTS_TOOL, {"product_ids": list(product_ids)})
        return parse_answer(PRODUCTS_TOOL, _Listings, without_nulls(answer)).products

    async def _one(self, product_id: str) -> JsonValue:
        try:
            return without_nulls(await self._tools.read(PRODUCTS_TOOL, {"product_id": product_id}))
        except ToolFailed as error:
            if error.code in ("not_found", "bad_arguments"):
                return None
            raise

    def _quote(self, listing: _Listing) -> Quote:
        variants = {each.id: self._priced(each) for each in listing.variants}
        return Quote(**dict(self._priced(listing)), promotion=listing.promotion, variants=variants)

    def _priced(self, figures: _Figures) -> Priced:
        # Systems write 0 for a member price that does not exist.
        price, member_price = (
            (from_fen(amount) if self._settings.amount_unit == "fen" else amount) if amount else None
            for amount in (figures.price, figures.member_price)
        )
        stock = figures.stock and max(figures.stock, 0)
        return Priced(price=price, member_price=member_price, stock=stock, in_stock=figures.in_stock)
