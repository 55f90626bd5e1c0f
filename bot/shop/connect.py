"""The shop's operations as tools, beside those that the shop declares."""

from collections.abc import Mapping

from pydantic import JsonValue

from bot.refusal import Refusal
from bot.settings.shop import ShopSettings
from bot.settings.tools import ToolSettings
from bot.shop.actions import ShopTools
from bot.shop.client import HttpShop
from bot.shop.quotes import PRODUCTS_TOOL
from bot.tools.client import HttpTools
from graph.goods import COUPON_TOOL
from graph.shop import ACTION_TOOL

# Anything less than a plain "done" leaves the outcome in doubt.
_DONE: dict[str, JsonValue] = {
    "type": "object",
    "required": ["status"],
    "properties": {
        "status": {"const": "done"},
        "message": {"type": "string", "maxLength": 1000},
        "code": {"type": "string", "maxLength": 100},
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
    return tools, HttpShop(tools, shop) if shop.has_orders else None


def operations(shop: ShopSettings) -> dict[str, ToolSettings]:
    found = _standard(shop) if shop.base_url else {}
    mapped = {
        "shop.orders": shop.orders,
        "shop.order": shop.order,
        "shop.tracking": shop.tracking,
        "shop.parcel": shop.parcel,
        PRODUCTS_TOOL: shop.products,
    }
    found |= {name: tool.model_copy(update={"read_only": True}) for name, tool in mapped.items() if tool}
    if shop.coupon and not shop.coupon.idempotent:
        cause = "shop.coupon must issue one coupon for each key, however often it is asked; then set idempotent = true"
        raise Refusal("bad_settings", cause)
    for name, own, extra in ((ACTION_TOOL, shop.action, "amount"), (COUPON_TOOL, shop.coupon, "code")):
        if own and not own.writes:
            raise Refusal("bad_settings", f'{name} must write: give it a method such as "POST"')
        if write := own or found.get(name):
            found[name] = write.model_copy(
                update={
                    "error": write.error or "status == 'refused' && (message || 'refused')",
                    "result": write.result or f"{{status: status, message: message, {extra}: {extra}}}",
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
    found = {
        "shop.orders": read("/customers/{customer_id}/orders"),
        "shop.order": read("/orders/{order_id}"),
        "shop.tracking": read("/orders/{order_id}/tracking"),
        "shop.parcel": read("/parcels/{tracking_number}"),
        ACTION_TOOL: read("/orders/{order_id}/actions").model_copy(update=writing),
    }
    if shop.live_products:
        # One try: a customer would rather hear that a price is not confirmed than wait for it.
        found[PRODUCTS_TOOL] = read("/products").model_copy(
            update={"method": "POST", "read_only": True, "retry_after_s": ()}
        )
    if shop.coupons:
        found[COUPON_TOOL] = read("/coupons").model_copy(update=writing)
    return found
