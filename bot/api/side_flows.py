"""The draft's side flows, which run in place of the main flow on some channels, sites or pages.

A side flow's text is edited like the main flow's, at `/flows/draft?flow=NAME`.
"""

from bot.http.routing import Access, Call, Routes
from bot.studio import flow_edits, side_flows
from bot.studio.thread import aside
from bot.wire.draft import DraftSeen
from bot.wire.flows import SideFlowEdit, SideFlowList, SideFlowNew

routes = Routes()


@routes.add("GET", "/side-flows", Access.ADMIN)
async def list_side_flows(call: Call) -> SideFlowList:
    return await call.context.db.read(side_flows.listed)


@routes.add("POST", "/side-flows", Access.ADMIN)
async def add_side_flow(call: Call, body: SideFlowNew) -> SideFlowList:
    """It comes last in the order."""
    source = await call.context.db.read(side_flows.starting_source, body)
    _, flow = await aside(flow_edits.sound, call.context.dialogues, source)
    await call.context.db.write(side_flows.add, body, source, flow, call.staff.name)
    return await list_side_flows(call)


@routes.add("PUT", "/side-flows/{name}", Access.ADMIN)
async def edit_side_flow(call: Call, name: str, body: SideFlowEdit) -> SideFlowList:
    await call.context.db.write(side_flows.edit, name, body, call.staff.name)
    return await list_side_flows(call)


@routes.add("DELETE", "/side-flows/{name}", Access.ADMIN)
async def remove_side_flow(call: Call, name: str, query: DraftSeen) -> SideFlowList:
    """Its paused tickets still finish on it."""
    await call.context.db.write(side_flows.remove, name, query.revision, call.staff.name)
    return await list_side_flows(call)
