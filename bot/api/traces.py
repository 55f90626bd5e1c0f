"""Why the bot said what it did, and who changed a ticket."""

from bot.http.routing import Access, Call, Routes
from bot.insight import why
from bot.insight.timeline import timeline
from bot.store.paging import number_in
from bot.wire.paging import PageQuery
from bot.wire.traces import Timeline, TurnTrace, TurnTraces

routes = Routes()


@routes.add("GET", "/conversations/{id}/traces", Access.STAFF)
async def list_traces(call: Call, id: str, query: PageQuery) -> TurnTraces:
    return await call.context.db.read(why.traces_of, id, query)


@routes.add("GET", "/conversations/{id}/traces/{turn}", Access.STAFF)
async def read_trace(call: Call, id: str, turn: str) -> TurnTrace:
    """Each of the bot's messages names its `turn`."""
    trace = await call.context.db.read(why.one_trace, id, number_in(turn))
    dialogues = call.context.dialogues
    versions = dict.fromkeys((trace.flow_version, *(run.flow_version for run in trace.runs)))
    flows = filter(None, [await dialogues.version(version) for version in versions])
    trace = why.with_request_titles(trace, *flows, *dialogues.flows_in_use)
    return why.in_customers_language(trace, dialogues.knowledge)


@routes.add("GET", "/tickets/{id}/timeline", Access.STAFF)
async def read_ticket_timeline(call: Call, id: str, query: PageQuery) -> Timeline:
    return await call.context.db.read(timeline, id, query, call.context.settings.language)
