"""The sites that may embed the widget."""

from bot.http.routing import Access, Call, Routes
from bot.wire.sites import SiteAddress, SiteList

routes = Routes()


@routes.add("GET", "/sites", Access.ADMIN)
async def list_sites(call: Call) -> SiteList:
    await call.context.sites.refresh()
    return SiteList(items=call.context.sites.listed)


@routes.add("POST", "/sites", Access.ADMIN)
async def add_site(call: Call, body: SiteAddress) -> SiteList:
    """It is allowed with and without `www`, on every worker within seconds."""
    await call.context.sites.add(body.address)
    return SiteList(items=call.context.sites.listed)


@routes.add("DELETE", "/sites", Access.ADMIN)
async def remove_site(call: Call, query: SiteAddress) -> None:
    """Chats that are open there go on until they reconnect."""
    await call.context.sites.remove(query.address)
