"""Exporting and erasing a customer, by the shop's id for them or by that of their record, or one conversation."""

from aiohttp import web

from bot import privacy
from bot.http.routing import Access, Call, Routes
from bot.texts import text
from bot.wire.customers import ExportQuery
from bot.wire.integrations import CustomerData, Erased

routes = Routes()


@routes.add("GET", "/customers/{id}/export", Access.ADMIN, streams=CustomerData)
async def export_customer(call: Call, id: str, query: ExportQuery) -> web.Response:
    """Their record, with all that was merged into it."""
    found = await call.context.db.read(privacy.export_customer, id)
    return _streamed(call, found, query)


@routes.add("DELETE", "/customers/{id}", Access.ADMIN)
async def erase_customer(call: Call, id: str) -> Erased:
    """Their record, all merged into it, and each conversation with its tickets and files. It cannot be undone."""
    return await call.context.committer.commit(id, privacy.erase_customer, id)


@routes.add("GET", "/conversations/{id}/export", Access.ADMIN, streams=CustomerData)
async def export_conversation(call: Call, id: str, query: ExportQuery) -> web.Response:
    return _streamed(call, await call.context.db.read(privacy.export, [id]), query)


@routes.add("DELETE", "/conversations/{id}", Access.ADMIN)
async def erase_conversation(call: Call, id: str) -> Erased:
    """With its tickets, files and traces. It cannot be undone."""
    return await call.context.committer.commit(id, privacy.erase, [id])


def _streamed(call: Call, found: privacy.Export, query: ExportQuery) -> web.Response:
    warning = text(call.context.settings.language, "export_warning") if query.private else None
    body = privacy.as_json(call.context.db, found if query.private else privacy.for_the_customer(found), warning)
    return web.Response(body=body, content_type="application/json", headers={"Cache-Control": "no-store"})
