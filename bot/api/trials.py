"""Trying the draft. Look-ups and model calls are real; nothing is written to the shop or seen by anybody else."""

from aiohttp import web

from bot.http.routing import Access, Call, Routes
from bot.knowledge.edits import rules_or_refuse
from bot.store.paging import number_in
from bot.studio import cases, playground, replay
from bot.studio.sandbox import sandboxes
from bot.studio.single_node import run_node
from bot.wire.paging import PageQuery
from bot.wire.trials import (
    CaseList,
    CaseNew,
    CaseView,
    ReplayPage,
    ReplayRequest,
    TrialMove,
    TrialNodeRun,
    TrialStart,
    TrialStarted,
    TrialTurn,
)

routes = Routes()


@routes.add("POST", "/playgrounds", Access.ADMIN)
async def start_playground(call: Call, body: TrialStart) -> TrialStarted:
    """It is kept for a day after its last move."""
    if body.customer.page:
        rules_or_refuse(body.customer.page)
    return TrialStarted(id=await call.context.db.write(playground.begin, body))


@routes.add("POST", "/playgrounds/{id}/moves", Access.ADMIN)
async def move_in_playground(call: Call, id: str, body: TrialMove) -> TrialTurn:
    return await playground.move(call.context.dialogues, id, body)


@routes.add("POST", "/playgrounds/node", Access.ADMIN)
async def run_one_node(call: Call, body: TrialNodeRun) -> TrialTurn:
    return await run_node((await sandboxes(call.context.dialogues)).of(body.target).only(body.side), body)


@routes.add("POST", "/replays", Access.ADMIN)
async def replay_on_draft(call: Call, body: ReplayRequest) -> ReplayPage:
    """The latest first. Ask again with the `next` of each page for as long as you like."""
    return await replay.replay(call.context.dialogues, body)


@routes.add("GET", "/cases", Access.ADMIN)
async def list_cases(call: Call, query: PageQuery) -> CaseList:
    return await call.context.db.read(cases.listed, query)


@routes.add("POST", "/cases", Access.ADMIN)
async def save_case(call: Call, body: CaseNew) -> CaseView:
    return await call.context.db.write(cases.add, body, call.staff.name)


@routes.add("GET", "/cases/export", Access.ADMIN)
async def export_cases(call: Call) -> web.Response:
    """YAML for `kefu flow test`."""
    headers = {"Content-Disposition": 'attachment; filename="cases.yaml"', "Cache-Control": "no-store"}
    return web.Response(
        text=await call.context.db.read(cases.as_yaml), content_type="application/yaml", headers=headers
    )


@routes.add("POST", "/cases/{id}/accept", Access.ADMIN)
async def accept_draft_replies(call: Call, id: str) -> CaseView:
    """From now on the case expects what the draft replies."""
    db, case_id = call.context.db, number_in(id)
    script = await replay.as_the_draft_replies(call.context.dialogues, await db.read(cases.get, case_id))
    return await db.write(cases.expect, case_id, script, call.staff.name)


@routes.add("DELETE", "/cases/{id}", Access.ADMIN)
async def remove_case(call: Call, id: str) -> None:
    await call.context.db.write(cases.remove, number_in(id))
