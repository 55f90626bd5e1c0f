"""Webhooks and their deliveries."""

from bot.http.routing import Access, Call, Routes
from bot.integrations import webhooks
from bot.integrations.reach import checked_url
from bot.wire.integrations import DeliveryList, Webhook, WebhookList, WebhookSetup
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/webhooks", Access.ADMIN)
async def list_webhooks(call: Call, query: PageQuery) -> WebhookList:
    return await call.hub.db.read(webhooks.page_of, query)


@routes.add("POST", "/webhooks", Access.ADMIN)
async def add_webhook(call: Call, body: WebhookSetup) -> Webhook:
    """The signing secret is in this response only."""
    checked_url(body.url, call.hub.settings.webhooks)
    made = await call.hub.db.write(webhooks.add, body)
    await call.hub.webhooks.refresh()
    return made


@routes.add("PUT", "/webhooks/{id}", Access.ADMIN)
async def change_webhook(call: Call, id: str, body: WebhookSetup) -> Webhook:
    if body.enabled:
        checked_url(body.url, call.hub.settings.webhooks)
    changed = await call.hub.db.write(webhooks.change, id, body)
    await call.hub.webhooks.refresh()
    return changed


@routes.add("DELETE", "/webhooks/{id}", Access.ADMIN)
async def remove_webhook(call: Call, id: str) -> None:
    await call.hub.db.write(webhooks.remove, id)
    await call.hub.webhooks.refresh()


@routes.add("GET", "/webhooks/{id}/deliveries", Access.ADMIN)
async def list_deliveries(call: Call, id: str, query: PageQuery) -> DeliveryList:
    return await call.hub.db.read(webhooks.deliveries_of, id, query)


@routes.add("POST", "/deliveries/{id}/resend", Access.ADMIN)
async def resend_delivery(call: Call, id: str) -> None:
    await call.hub.db.write(webhooks.resend, id)
    call.hub.committer.parcels_waiting.set()
