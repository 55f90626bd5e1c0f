"""A/B experiments between the live flow and another version."""

from bot.http.routing import Access, Call, Routes
from bot.refusal import Refusal
from bot.store.paging import number_in
from bot.studio import draft, experiments, flow_edits, publishing, releases
from bot.studio.results import results
from bot.studio.thread import aside
from bot.wire.draft import DiffItem
from bot.wire.experiments import ExperimentList, ExperimentNew, ExperimentResults, ExperimentView
from bot.wire.paging import PageQuery

routes = Routes()


@routes.add("GET", "/experiments", Access.ADMIN)
async def list_experiments(call: Call, query: PageQuery) -> ExperimentList:
    return await call.context.db.read(experiments.listed, query)


@routes.add("POST", "/experiments", Access.ADMIN)
async def start_experiment(call: Call, body: ExperimentNew) -> ExperimentView:
    db, dialogues = call.context.db, call.context.dialogues
    source = await db.read(releases.source_of, body.variant)
    if await dialogues.version(body.variant) is None:
        raise Refusal("bad_flow", "this flow version can no longer be loaded")
    drafted = await aside(flow_edits.examined, dialogues, str(await db.read(draft.current, draft.FLOW)))
    if drafted.graph and drafted.graph.version == body.variant:
        # With its latest comments.
        source = drafted.source
    started = await db.write(experiments.start, body, source, call.staff.name)
    await publishing.came_true(lambda: dialogues.experiment == started)
    return started


@routes.add("GET", "/experiments/{id}", Access.ADMIN)
async def get_experiment_results(call: Call, id: str) -> ExperimentResults:
    return await call.context.db.read(results, await call.context.db.read(experiments.get, number_in(id)))


@routes.add("GET", "/experiments/{id}/difference", Access.ADMIN)
async def get_experiment_difference(call: Call, id: str) -> DiffItem:
    """From the control's text to the variant's."""
    return await call.context.db.read(experiments.compared_texts, number_in(id))


@routes.add("POST", "/experiments/{id}/promote", Access.ADMIN)
async def promote_experiment(call: Call, id: str) -> ExperimentView:
    """The variant becomes the live flow."""
    ended = await call.context.db.write(experiments.promote, number_in(id), call.staff.name)
    await publishing.gone_live(call.context.db, call.context.dialogues)
    return ended


@routes.add("POST", "/experiments/{id}/stop", Access.ADMIN)
async def stop_experiment(call: Call, id: str) -> ExperimentView:
    """Everybody gets the live flow again. Tickets that began on the variant finish on it."""
    dialogues = call.context.dialogues
    ended = await call.context.db.write(experiments.stop, number_in(id), call.staff.name)
    await publishing.came_true(lambda: dialogues.experiment is None or dialogues.experiment.id != ended.id)
    return ended
