"""Limits guessing at an order's proof. A conversation's own limit is not enough, since anybody can start another."""

import time

from sqlalchemy import Connection, delete, func, insert, select

from bot.store.database import Database
from bot.store.tables.flows import order_guesses
from graph.shop import Claim, Order, Shop, Tracking
from graph.values import Language

_DAY_S = 24 * 3600
_c = order_guesses.c


class GuardedShop:
    def __init__(self, shop: Shop, db: Database, guesses_per_day: int) -> None:
        self._shop = shop
        self._db = db
        self._limit = guesses_per_day

    async def recent_orders(self, customer_id: str, language: Language) -> tuple[Order, ...]:
        return await self._shop.recent_orders(customer_id, language)

    async def tracking(self, order: Order, language: Language) -> Tracking | None:
        return await self._shop.tracking(order, language)

    async def order_of_parcel(self, tracking_number: str, language: Language) -> str | None:
        return await self._shop.order_of_parcel(tracking_number, language)

    async def order(self, order_id: str, claim: Claim, language: Language) -> Order | None:
        if claim.proof is None:
            return await self._shop.order(order_id, claim, language)
        # Counted before the shop is asked, so that guesses made all at once cannot pass the limit together.
        guess = await self._db.write(_count, order_id, self._limit, time.time())
        if guess is None:
            return None
        wrong = False
        try:
            order = await self._shop.order(order_id, claim, language)
            wrong = order is None
            return order
        finally:
            if not wrong:
                await self._db.write(_forgive, guess)


def _count(conn: Connection, order_id: str, limit: int, now: float) -> int | None:
    conn.execute(delete(order_guesses).where(_c.at < now - _DAY_S))
    if conn.execute(select(func.count()).where(_c.order_id == order_id)).scalar_one() >= limit:
        return None
    guess: int = conn.execute(insert(order_guesses).values(order_id=order_id, at=now).returning(_c.id)).scalar_one()
    return guess


def _forgive(conn: Connection, guess: int) -> None:
    conn.execute(delete(order_guesses).where(_c.id == guess))
