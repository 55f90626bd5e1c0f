"""The request form. Each route takes the flow's text as it is being edited, and saves nothing."""

from bot.http.routing import Access, Call, Routes
from bot.studio import flow_edits
from bot.studio.requests import changes, forms, trials
from bot.studio.sandbox import Sandbox, sandboxes
from bot.studio.thread import aside
from bot.wire.flows import FlowChoice
from bot.wire.request_forms import (
    DetailTrial,
    DetailVerdict,
    ExampleFates,
    ExamplesTrial,
    FlowInLanguage,
    RequestChanges,
    RequestEdit,
    RequestForms,
)
from graph.engine.definition import Flow

routes = Routes()


@routes.add("POST", "/flows/requests", Access.ADMIN)
async def read_request_forms(call: Call, body: FlowInLanguage) -> RequestForms:
    return await aside(forms.forms_of, await _flow(call, body), call.context.dialogues.tools.specs, body.language)


@routes.add("POST", "/flows/requests/changes", Access.ADMIN)
async def list_request_changes(call: Call, body: RequestEdit) -> RequestChanges:
    """The changes to check or save the flow with. A form that cannot work is refused with `bad_request_form`."""
    found = await aside(changes.changes_for, await _flow(call, body), body.before, body.after, body.language)
    return RequestChanges(changes=found)


@routes.add("POST", "/flows/requests/examples", Access.ADMIN)
async def try_request_examples(call: Call, query: FlowChoice, body: ExamplesTrial) -> ExampleFates:
    return await trials.fates_of(await _draft(call, query), await _flow(call, body), body)


@routes.add("POST", "/flows/requests/detail", Access.ADMIN)
async def try_request_detail(call: Call, query: FlowChoice, body: DetailTrial) -> DetailVerdict:
    return await trials.verdict_on(await _draft(call, query), await _flow(call, body), body)


async def _draft(call: Call, choice: FlowChoice) -> Sandbox:
    return (await sandboxes(call.context.dialogues)).draft.only(choice.side)


async def _flow(call: Call, body: FlowInLanguage) -> Flow:
    return (await aside(flow_edits.sound, call.context.dialogues, body.source))[1]
