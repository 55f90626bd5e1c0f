"""Canned replies."""

from bot.http.routing import Access, Call, Routes
from bot.staff import canned
from bot.wire.staff import Canned, CannedEdit, CannedList, CannedText

routes = Routes()


@routes.add("GET", "/canned", Access.STAFF)
async def list_canned_replies(call: Call) -> CannedList:
    return CannedList(items=await call.hub.db.read(canned.every))


@routes.add("POST", "/canned", Access.STAFF)
async def add_canned_reply(call: Call, body: CannedText) -> Canned:
    return await call.hub.db.write(canned.add, body)


@routes.add("PUT", "/canned/{id}", Access.STAFF)
async def edit_canned_reply(call: Call, id: str, body: CannedEdit) -> Canned:
    return await call.hub.db.write(canned.edit, id, body)


@routes.add("DELETE", "/canned/{id}", Access.STAFF)
async def remove_canned_reply(call: Call, id: str) -> None:
    await call.hub.db.write(canned.remove, id)
