"""Flows: the draft's, and every stored version. Intent examples, texts and prompts are parts of a flow."""

from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.studio import draft, flow_edits, releases, wording
from bot.studio.differences import difference
from bot.studio.flow_views import graph_of
from bot.studio.thread import aside
from bot.wire.draft import DiffItem
from bot.wire.flows import (
    FlowCheck,
    FlowChoice,
    FlowDraft,
    FlowEdit,
    FlowGraph,
    FlowTextPreview,
    FlowTexts,
    FlowTypedText,
    FlowView,
)

routes = Routes()


@routes.add("GET", "/flows/draft", Access.ADMIN)
async def get_draft_flow(call: Call, query: FlowChoice) -> FlowDraft:
    """The live flow, until it is edited."""
    return await _as_draft(call, await call.context.db.read(draft.flow_source, query.side), query.side)


@routes.add("PUT", "/flows/draft", Access.ADMIN)
async def edit_draft_flow(call: Call, query: FlowChoice, body: FlowEdit) -> FlowDraft:
    """A flow with faults is refused with `bad_flow`."""
    source, flow = await aside(flow_edits.sound, call.context.dialogues, body.source, body.settings, body.changes)
    await call.context.db.write(flow_edits.save, body, source, flow, call.staff.name, query.side)
    return await _as_draft(call, source, query.side)


@routes.add("POST", "/flows/check", Access.ADMIN)
async def check_flow(call: Call, body: FlowCheck) -> FlowView:
    """Saves nothing."""
    return await aside(flow_edits.examined, call.context.dialogues, body.source, body.settings, body.changes)


@routes.add("POST", "/flows/texts/preview", Access.ADMIN)
async def preview_flow_text(call: Call, body: FlowTypedText) -> FlowTextPreview:
    """Saves nothing."""
    return await aside(wording.preview, body, call.context.settings)


@routes.add("POST", "/flows/compare", Access.ADMIN)
async def compare_flow_texts(call: Call, body: FlowTexts) -> DiffItem:
    return await aside(difference, body.before, body.after)


@routes.add("GET", "/flows/{version}", Access.ADMIN)
async def get_flow(call: Call, version: str) -> FlowView:
    return await aside(
        flow_edits.examined, call.context.dialogues, await call.context.db.read(releases.source_of, version)
    )


@routes.add("GET", "/flows/{version}/graph", Access.STAFF)
async def get_flow_graph(call: Call, version: str) -> FlowGraph:
    await call.context.db.read(releases.source_of, version)
    if (flow := await call.context.dialogues.version(version)) is None:
        raise Refusal("not_found", "this flow version can no longer be loaded")
    return graph_of(flow)


async def _as_draft(call: Call, source: str, side: str | None) -> FlowDraft:
    view = await aside(flow_edits.examined, call.context.dialogues, source)
    version, live = await call.context.db.read(releases.live_text, side)
    return FlowDraft(**dict(view), revision=draft.revision_of(source), live_version=version, drafted=source != live)
