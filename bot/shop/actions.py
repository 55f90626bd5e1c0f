"""Actions in the shop's terms. One that it would take for another fails unsent, so a person gets the ticket."""

import re
from collections.abc import Callable, Mapping

from pydantic import JsonValue

from bot.settings.shop import ShopSettings
from bot.settings.tools import ToolSettings
from bot.shop.amounts import from_fen, to_fen
from bot.tools.client import HttpTools
from graph.goods import COUPON_TOOL
from graph.reading import Request
from graph.shop import ACTION_TOOL
from graph.state.inputs import EffectFinished
from graph.state.turn import Effect

# Without its amount, each of these would pay back the whole order.
_WHOLE_BY_DEFAULT = (Request.REFUND, Request.RETURN, Request.CANCEL)


class ShopTools(HttpTools):
    def __init__(self, declared: Mapping[str, ToolSettings], shop: ShopSettings) -> None:
        super().__init__(declared)
        self._shop = shop

    async def perform(self, effect: Effect, again: bool = False) -> EffectFinished:
        if effect.tool == COUPON_TOOL:
            return await self._issue_coupon(effect, again)
        if effect.tool != ACTION_TOOL:
            return await super().perform(effect, again)
        if obstacle := _obstacle(self._shop, effect.arguments):
            return _unsent(effect, again, obstacle)
        if self._shop.amount_unit == "fen":
            return await self._perform_in_fen(effect, again)
        return await super().perform(effect, again)

    async def _issue_coupon(self, effect: Effect, again: bool) -> EffectFinished:
        # For an API that takes its key in the body.
        arguments = effect.arguments | {"key": effect.idempotency_key}
        try:
            if self._shop.amount_unit == "fen":
                arguments |= {name: to_fen(arguments[name]) for name in ("amount", "min_basket") if name in arguments}
        except ValueError as error:
            return _unsent(effect, again, str(error))
        return await super().perform(effect.model_copy(update={"arguments": arguments}), again)

    async def _perform_in_fen(self, effect: Effect, again: bool) -> EffectFinished:
        try:
            effect = effect.model_copy(update={"arguments": _converted(effect.arguments, to_fen)})
        except ValueError as error:
            return _unsent(effect, again, str(error))
        finished = await super().perform(effect, again)
        if not isinstance(finished.result, dict):
            return finished
        try:
            return finished.model_copy(update={"result": _converted(finished.result, lambda fen: str(from_fen(fen)))})
        except ValueError as error:
            # The shop has acted, and a person has to see for how much.
            return finished.model_copy(update={"outcome": "unknown", "result": None, "error": str(error)})


def _converted(fields: Mapping[str, JsonValue], convert: Callable[[object], JsonValue]) -> dict[str, JsonValue]:
    return {name: convert(value) if name == "amount" and value is not None else value for name, value in fields.items()}


def _unsent(effect: Effect, again: bool, reason: str) -> EffectFinished:
    outcome = "unknown" if again else "failed"
    return EffectFinished(ticket_id=effect.ticket_id, pause_id=effect.pause_id, outcome=outcome, error=reason)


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
