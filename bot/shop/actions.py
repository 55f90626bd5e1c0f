"""Holding back an action that the shop would take for another. It fails unsent, so a person gets the ticket."""

import re
from collections.abc import Mapping

from pydantic import JsonValue

from bot.shop.settings import ShopSettings
from bot.tools.client import HttpTools
from bot.tools.settings import ToolSettings
from graph.reading import Request
from graph.shop import ACTION_TOOL
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect

# Without its amount, each of these would pay back the whole order.
_WHOLE_BY_DEFAULT = (Request.REFUND, Request.RETURN)


class ShopTools(HttpTools):
    def __init__(self, declared: Mapping[str, ToolSettings], shop: ShopSettings) -> None:
        super().__init__(declared)
        self._shop = shop

    async def perform(self, effect: Effect, again: bool = False) -> EffectFinished:
        if effect.tool != ACTION_TOOL or not (obstacle := _obstacle(self._shop, effect.arguments)):
            return await super().perform(effect, again)
        outcome = "unknown" if again else "failed"
        return EffectFinished(ticket_id=effect.ticket_id, pause_id=effect.pause_id, outcome=outcome, error=obstacle)


def _obstacle(shop: ShopSettings, action: Mapping[str, JsonValue]) -> str | None:
    name = action.get("action")
    if shop.actions is not None and name not in shop.actions:
        return f"{name} is not in shop.actions"
    if name in _WHOLE_BY_DEFAULT and action.get("amount") is not None:
        if not shop.partial_refunds:
            return "this is for part of the order's amount, and shop.partial_refunds is off"
        if shop.action and shop.action.send and not re.search(r"\bamount\b|@", shop.action.send + shop.action.url):
            return "this is for part of the order's amount, and shop.action.send does not pass `amount` on"
    return None
