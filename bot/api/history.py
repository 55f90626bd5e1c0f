"""Every change to the knowledge base, the flow and the canned replies. `subject` is knowledge, flow or canned."""

from bot.http.routing import Access, Call, Routes
from bot.store.paging import number_in
from bot.studio import history, publishing
from bot.wire.draft import DiffList, DraftPublished, HistoryList, HistoryQuery
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/history", Access.ADMIN)
async def list_history(call: Call, query: HistoryQuery) -> HistoryList:
    return await call.context.db.read(history.listed, query)


@routes.add("GET", "/history/{subject}/{number}", Access.ADMIN)
async def get_differences(call: Call, subject: str, number: str, query: PageQuery) -> DiffList:
    return await call.context.db.read(history.differences, subject, number_in(number), query)


@routes.add("POST", "/history/{subject}/{number}/undo", Access.ADMIN)
async def undo_change(call: Call, subject: str, number: str) -> DraftPublished:
    """Live at once. Refused with `changed_since` where it would overwrite a later change."""
    await call.context.db.write(history.undo, subject, number_in(number), call.staff.name)
    return await publishing.gone_live(call.context.db, call.context.dialogues)
