"""Canned replies. A change is live at once, and is listed under `/history`."""

from bot.http.routing import Access, Call, Routes
from bot.staff import canned
from bot.wire.base import Count, Payload
from bot.wire.staff import Canned, CannedEdit, CannedList, CannedText

routes = Routes()


class CannedSeen(Payload):
    """With a revision, a reply that has been changed since is not removed."""

    revision: Count | None = None


@routes.add("GET", "/canned", Access.STAFF)
async def list_canned_replies(call: Call) -> CannedList:
    return CannedList(items=await call.context.db.read(canned.every))


@routes.add("POST", "/canned", Access.STAFF)
async def add_canned_reply(call: Call, body: CannedText) -> Canned:
    return await call.context.db.write(canned.add, body, call.staff.name)


@routes.add("PUT", "/canned/{id}", Access.STAFF)
async def edit_canned_reply(call: Call, id: str, body: CannedEdit) -> Canned:
    return await call.context.db.write(canned.edit, id, body, call.staff.name)


@routes.add("DELETE", "/canned/{id}", Access.STAFF)
async def remove_canned_reply(call: Call, id: str, query: CannedSeen) -> None:
    await call.context.db.write(canned.remove, id, query.revision, call.staff.name)
