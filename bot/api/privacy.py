"""Exporting and erasing a customer. A guest has no id, and is named by their conversation."""

from aiohttp import web

from bot import privacy
from bot.http.routing import Access, Call, Routes
from bot.wire.integrations import CustomerData, Erased

routes = Routes()


@routes.add("GET", "/customers/{id}/export", Access.ADMIN, streams=CustomerData)
async def export_customer(call: Call, id: str) -> web.Response:
    found = await call.context.db.read(privacy.export_customer, id)
    return _streamed(call, found)


@routes.add("DELETE", "/customers/{id}", Access.ADMIN)
async def erase_customer(call: Call, id: str) -> Erased:
    """Every conversation of theirs, with its tickets, files and traces. It cannot be undone."""
    return await call.context.committer.commit(id, privacy.erase_customer, id)


@routes.add("GET", "/conversations/{id}/export", Access.ADMIN, streams=CustomerData)
async def export_conversation(call: Call, id: str) -> web.Response:
    return _streamed(call, await call.context.db.read(privacy.export, [id]))


@routes.add("DELETE", "/conversations/{id}", Access.ADMIN)
async def erase_conversation(call: Call, id: str) -> Erased:
    """With its tickets, files and traces. It cannot be undone."""
    return await call.context.committer.commit(id, privacy.erase, [id])


def _streamed(call: Call, found: privacy.Export) -> web.Response:
    body = privacy.as_json(call.context.db, found)
    return web.Response(body=body, content_type="application/json", headers={"Cache-Control": "no-store"})
