"""Webhooks and their deliveries."""

from bot.http.routing import Access, Call, Routes
from bot.reach import checked_url
from bot.webhooks import subscriptions
from bot.wire.integrations import DeliveryList, Webhook, WebhookList, WebhookSetup
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/webhooks", Access.ADMIN)
async def list_webhooks(call: Call, query: PageQuery) -> WebhookList:
    return await call.context.db.read(subscriptions.page_of, query)


@routes.add("POST", "/webhooks", Access.ADMIN)
async def add_webhook(call: Call, body: WebhookSetup) -> Webhook:
    """The signing secret is in this response only."""
    checked_url(body.url, call.context.settings.webhooks)
    made = await call.context.db.write(subscriptions.add, body)
    await call.context.webhooks.refresh()
    return made


@routes.add("PUT", "/webhooks/{id}", Access.ADMIN)
async def change_webhook(call: Call, id: str, body: WebhookSetup) -> Webhook:
    if body.enabled:
        checked_url(body.url, call.context.settings.webhooks)
    changed = await call.context.db.write(subscriptions.change, id, body)
    await call.context.webhooks.refresh()
    return changed


@routes.add("DELETE", "/webhooks/{id}", Access.ADMIN)
async def remove_webhook(call: Call, id: str) -> None:
    await call.context.db.write(subscriptions.remove, id)
    await call.context.webhooks.refresh()


@routes.add("GET", "/webhooks/{id}/deliveries", Access.ADMIN)
async def list_deliveries(call: Call, id: str, query: PageQuery) -> DeliveryList:
    return await call.context.db.read(subscriptions.deliveries_of, id, query)


@routes.add("POST", "/deliveries/{id}/resend", Access.ADMIN)
async def resend_delivery(call: Call, id: str) -> None:
    await call.context.db.write(subscriptions.resend, id)
    call.context.committer.outbox_waiting.set()
