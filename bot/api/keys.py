"""API keys."""

from bot.http.routing import Access, Call, Routes
from bot.staff import keys
from bot.wire.integrations import ApiKey, ApiKeyList, NewKey
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/keys", Access.ADMIN)
async def list_keys(call: Call, query: PageQuery) -> ApiKeyList:
    return await call.context.db.read(keys.page_of, query)


@routes.add("POST", "/keys", Access.ADMIN)
async def add_key(call: Call, body: NewKey) -> ApiKey:
    """The key is in this response only."""
    return await call.context.db.write(keys.add, body, call.staff.name)


@routes.add("DELETE", "/keys/{id}", Access.ADMIN)
async def revoke_key(call: Call, id: str) -> None:
    await call.context.db.write(keys.revoke, id)
