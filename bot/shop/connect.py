"""The shop's operations as tools, beside those that the shop declares."""

from collections.abc import Mapping

from pydantic import JsonValue

from bot.refusal import Refusal
from bot.settings.shop import ShopSettings
from bot.settings.tools import ToolSettings
from bot.shop.actions import ShopTools
from bot.shop.client import HttpShop
from bot.tools.client import HttpTools
from graph.shop import ACTION_TOOL

# Anything less than a plain "done" leaves the outcome in doubt.
_DONE: dict[str, JsonValue] = {
    "type": "object",
    "required": ["status"],
    "properties": {
        "status": {"const": "done"},
        "message": {"type": "string", "maxLength": 1000},
        "amount": {"type": ["string", "number"], "pattern": r"^[0-9]+(\.[0-9]+)?$"},
    },
}


def connect(declared: Mapping[str, ToolSettings], shop: ShopSettings) -> tuple[HttpTools, HttpShop | None]:
    """Closing the tools closes the shop too."""
    if taken := [name for name in declared if name.startswith("shop.")]:
        raise Refusal("bad_settings", f"tools.{taken[0]}: names that start with 'shop.' are Kefu's own")
    if not shop.enabled:
        return HttpTools(declared), None
    tools = ShopTools({**declared, **operations(shop)}, shop)
    return tools, HttpShop(tools, shop)


def operations(shop: ShopSettings) -> dict[str, ToolSettings]:
    found = _standard(shop) if shop.base_url else {}
    mapped = {
        "shop.orders": shop.orders,
        "shop.order": shop.order,
        "shop.tracking": shop.tracking,
        "shop.parcel": shop.parcel,
    }
    found |= {name: tool.model_copy(update={"read_only": True}) for name, tool in mapped.items() if tool}
    if shop.action:
        if not shop.action.writes:
            raise Refusal("bad_settings", 'shop.action must write: give it a method such as "POST"')
        found[ACTION_TOOL] = shop.action
    if action := found.get(ACTION_TOOL):
        found[ACTION_TOOL] = action.model_copy(
            update={
                "error": action.error or "status == 'refused' && (message || 'refused')",
                "result": action.result or "{status: status, message: message, amount: amount}",
                "returns": _DONE,
            }
        )
    return found


def _standard(shop: ShopSettings) -> dict[str, ToolSettings]:
    if not shop.secret.get_secret_value():
        raise Refusal("bad_settings", "shop.secret is needed to sign the requests to shop.base_url")

    def read(path: str) -> ToolSettings:
        url = shop.base_url.rstrip("/") + path
        return ToolSettings(url=url, secret=shop.secret, timeout_s=shop.timeout_s, retry_after_s=shop.retry_after_s)

    writing = {"method": "POST", "idempotent": True, "timeout_s": shop.action_timeout_s}
    return {
        "shop.orders": read("/customers/{customer_id}/orders"),
        "shop.order": read("/orders/{order_id}"),
        "shop.tracking": read("/orders/{order_id}/tracking"),
        "shop.parcel": read("/parcels/{tracking_number}"),
        ACTION_TOOL: read("/orders/{order_id}/actions").model_copy(update=writing),
    }
